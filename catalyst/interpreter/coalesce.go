package interpreter

// coalesce reads runs of neighbouring partitions as one, so that there are at most the given number.
func coalesce(input Dataset, most int) Dataset {
	merged := max(min(most, input.NumPartitions), 1)
	start := func(partition int) int { return int(int64(partition) * int64(input.NumPartitions) / int64(merged)) }
	return Dataset{NumPartitions: merged, Read: func(partition int, emit Emit) error {
		for part := start(partition); part < start(partition+1); part++ {
			if err := input.Read(part, emit); err != nil {
				return err
			}
		}
		return nil
	}}
}
