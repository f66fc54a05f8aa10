package physical

import (
	"fmt"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
)

// NoLimit is the Limit of an operator that has only an offset.
const NoLimit = -1

// LocalLimit keeps the first rows of each partition.
type LocalLimit struct {
	Preserving
	fused
	Limit int
	Child SparkPlan
}

// Output is the child's.
func (l *LocalLimit) Output() []*attribute { return l.Child.Output() }

// StringArgs is the limit.
func (l *LocalLimit) StringArgs() []any { return []any{l.Limit} }

// GlobalLimit keeps the first Limit rows of a single partition, and then drops the first Offset of those.
type GlobalLimit struct {
	Preserving
	fused
	Limit, Offset int
	Child         SparkPlan
}

// Output is the child's.
func (l *GlobalLimit) Output() []*attribute { return l.Child.Output() }

// Requirements asks for a single partition.
func (*GlobalLimit) Requirements() []Requirement { return []Requirement{{Distribution: AllTuples{}}} }

// StringArgs are the limit and the offset.
func (l *GlobalLimit) StringArgs() []any { return []any{l.Limit, l.Offset} }

// CollectLimit is a GlobalLimit at the root of a query. It needs no exchange, since it reads the
// partitions in turn until it has enough.
type CollectLimit struct {
	Preserving
	Limit, Offset int
	Child         SparkPlan
}

// Output is the child's.
func (l *CollectLimit) Output() []*attribute { return l.Child.Output() }

// Partitioning is a single partition.
func (*CollectLimit) Partitioning() Partitioning { return &SinglePartition{} }

// StringArgs leaves out an offset of zero.
func (l *CollectLimit) StringArgs() []any {
	if l.Offset == 0 {
		return []any{l.Limit}
	}
	return []any{l.Limit, l.Offset}
}

// TakeOrderedAndProject is ORDER BY with LIMIT. It holds only the best Limit rows seen so far, where a
// Sort would hold all, and at the end drops the first Offset of them.
type TakeOrderedAndProject struct {
	Node
	Limit, Offset int
	Order         []*expressions.SortOrder
	ProjectList   []expressions.NamedExpression
	Child         SparkPlan
}

// Output has a column for each item of the list.
func (t *TakeOrderedAndProject) Output() []*attribute {
	return plans.CachedOutput(t, func() []*attribute { return expressions.ToAttributes(t.ProjectList) })
}

// Partitioning is a single partition.
func (*TakeOrderedAndProject) Partitioning() Partitioning { return &SinglePartition{} }

// Ordering is Order, as far as the list keeps its keys.
func (t *TakeOrderedAndProject) Ordering() []*sortOrder {
	return projectOrdering(t.ProjectList, t.Order)
}

// Describe writes TakeOrderedAndProject(limit=3, orderBy=[...], output=[...]).
func (t *TakeOrderedAndProject) Describe(maxFields int) string {
	offset := ""
	if t.Offset > 0 {
		offset = fmt.Sprintf(" offset=%d,", t.Offset)
	}
	return fmt.Sprintf("TakeOrderedAndProject(limit=%d,%s orderBy=%s, output=%s)",
		t.Limit, offset, plans.FormatList(t.Order, ",", maxFields), plans.FormatList(t.Output(), ",", maxFields))
}
