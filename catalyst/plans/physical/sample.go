package physical

import (
	"github.com/treekit/treekit/catalyst/expressions"
)

// Sample draws a random number for each row, and keeps the row if that is below Fraction.
type Sample struct {
	Node
	fused
	Fraction float64
	Seed     int64
	Child    SparkPlan
}

// Output is the child's.
func (s *Sample) Output() []*attribute { return s.Child.Output() }

// Partitioning is the child's.
func (s *Sample) Partitioning() Partitioning { return OutputPartitioning(s.Child) }

// StringArgs include Spark's lower bound and withReplacement, which SQL cannot set.
func (s *Sample) StringArgs() []any { return []any{"0.0", expressions.Lit(s.Fraction), false, s.Seed} }
