package physical

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
)

// Window adds a column for each of the WindowExpressions. It reads one group of rows with equal
// PartitionSpec at a time, sorted by OrderSpec.
type Window struct {
	Preserving
	WindowExpressions []expressions.NamedExpression
	PartitionSpec     []expressions.Expression
	OrderSpec         []*expressions.SortOrder
	Child             SparkPlan
}

// Output is the child's, then the new columns.
func (w *Window) Output() []*attribute {
	return plans.CachedOutput(w, func() []*attribute {
		return slices.Concat(w.Child.Output(), expressions.ToAttributes(w.WindowExpressions))
	})
}

// Requirements asks for each group in one piece and in order.
func (w *Window) Requirements() []Requirement {
	return []Requirement{{ClusteredOn(w.PartitionSpec), append(Ascending(w.PartitionSpec), w.OrderSpec...)}}
}

// StringArgs are the fields but for the child.
func (w *Window) StringArgs() []any { return []any{w.WindowExpressions, w.PartitionSpec, w.OrderSpec} }

// WindowGroupLimit drops the rows of each group whose rank is above Limit. It runs twice: before the
// exchange on whatever part of a group is at hand, so that fewer rows move, and Final after it.
type WindowGroupLimit struct {
	Preserving
	PartitionSpec    []expressions.Expression
	OrderSpec        []*expressions.SortOrder
	RankLikeFunction expressions.Expression
	Limit            int
	Final            bool
	Child            SparkPlan
}

// Output is the child's.
func (w *WindowGroupLimit) Output() []*attribute { return w.Child.Output() }

// Requirements asks for each group in order, and if Final in one piece.
func (w *WindowGroupLimit) Requirements() []Requirement {
	need := Requirement{Ordering: append(Ascending(w.PartitionSpec), w.OrderSpec...)}
	if w.Final {
		need.Distribution = ClusteredOn(w.PartitionSpec)
	}
	return []Requirement{need}
}

// StringArgs ends with Partial or Final.
func (w *WindowGroupLimit) StringArgs() []any {
	mode := "Partial"
	if w.Final {
		mode = "Final"
	}
	return []any{w.PartitionSpec, w.OrderSpec, w.RankLikeFunction, w.Limit, mode}
}
