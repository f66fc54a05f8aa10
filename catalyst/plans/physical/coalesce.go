package physical

// Coalesce merges neighbouring partitions until there are at most NumPartitions. No row is shuffled.
type Coalesce struct {
	Node
	NumPartitions int
	Child         SparkPlan
}

// Output is the child's.
func (c *Coalesce) Output() []*attribute { return c.Child.Output() }

// Partitioning is known only if there is one partition.
func (c *Coalesce) Partitioning() Partitioning {
	if c.NumPartitions == 1 {
		return &SinglePartition{}
	}
	return &UnknownPartitioning{Partitions: c.NumPartitions}
}
