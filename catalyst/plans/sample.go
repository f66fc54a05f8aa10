package plans

import "github.com/treekit/treekit/catalyst/expressions"

// Sample keeps each row with a chance of Part in Whole, such as 5 in 100. The same Seed keeps the same rows
// of the same partitions.
type Sample struct {
	Node
	Part, Whole float64
	Seed        int64
	Child       LogicalPlan
}

// Fraction is the chance that a row is kept.
func (s *Sample) Fraction() float64 { return s.Part / s.Whole }

// Output is the child's.
func (s *Sample) Output() []*expressions.AttributeReference { return s.Child.Output() }

// Traits are those of a limit, but for correlation: the rows kept would depend on the outer row.
func (*Sample) Traits() Traits { return DropsRows &^ PassesCorrelation }

// MaxRows is the child's.
func (s *Sample) MaxRows() (int64, bool) { return MaxRows(s.Child) }

// MaxRowsPerPartition is the child's.
func (s *Sample) MaxRowsPerPartition() (int64, bool) { return MaxRowsPerPartition(s.Child) }

// StringArgs include Spark's lower bound and withReplacement, which SQL cannot set.
func (s *Sample) StringArgs() []any {
	return []any{"0.0", expressions.Lit(s.Fraction()), false, s.Seed}
}
