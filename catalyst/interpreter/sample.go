package interpreter

import (
	"github.com/treekit/treekit/catalyst/internal/random"
	"github.com/treekit/treekit/catalyst/plans/physical"
)

// sample draws as Spark does, so that a seed keeps the rows that it keeps there.
func sample(s *physical.Sample, input Dataset) Dataset {
	return Dataset{NumPartitions: input.NumPartitions, Read: func(partition int, emit Emit) error {
		generator := random.NewXORShift(s.Seed + int64(partition))
		return input.Read(partition, func(row Row) error {
			if generator.Float64() < s.Fraction {
				return emit(row)
			}
			return nil
		})
	}}
}
