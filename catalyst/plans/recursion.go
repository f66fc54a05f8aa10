package plans

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
)

// UnionLoop is the UNION ALL of a recursive common table expression. Its first level is the rows of Anchor.
// Each further level is the rows of Recursion over the level before, until one is empty.
type UnionLoop struct {
	Node
	// ID ties it to the UnionLoopRefs in Recursion.
	ID                CTEID
	Anchor, Recursion LogicalPlan
	// OutputIDs are those of its own columns. There are none until Anchor is resolved.
	OutputIDs []expressions.ExprID
	LoopBounds
}

// LoopBounds say when a UnionLoop ends early. Each that is absent is up to a setting, and then it is an error to
// reach it.
type LoopBounds struct {
	// Limit is the number of rows that are wanted, or AllRows.
	Limit product.Option[int]
	// MaxLevels is the number of levels beyond which the query fails.
	MaxLevels product.Option[int]
}

// AllRows is the Limit of a loop under LIMIT ALL.
const AllRows = -1

// Args returns the bounds that are present, for a printed plan.
func (b LoopBounds) Args() []any { return present(b.Limit, b.MaxLevels) }

func present(options ...product.Option[int]) (values []any) {
	for _, option := range options {
		if value, ok := option.Get(); ok {
			values = append(values, value)
		}
	}
	return values
}

// Output is that of a union, under OutputIDs.
func (l *UnionLoop) Output() []*expressions.AttributeReference {
	return CachedOutput(l, func() []*attribute {
		output := UnionOutput([]LogicalPlan{l.Anchor, l.Recursion})
		for i, id := range l.OutputIDs {
			output[i] = output[i].WithID(id)
		}
		return output
	})
}

// References are all the columns of both children, since each level may read any column of the last.
func (l *UnionLoop) References() expressions.AttributeSet { return InputSet[LogicalPlan](l) }

// WellFormed asks for children whose columns have the same types.
func (l *UnionLoop) WellFormed() bool {
	return slices.EqualFunc(l.Anchor.Output(), l.Recursion.Output(), func(a, r *attribute) bool { return types.SameShape(a.Type, r.Type) })
}

// Traits promise nothing.
func (*UnionLoop) Traits() Traits { return NoTraits }

// MaxRowsPerPartition is the limit.
func (l *UnionLoop) MaxRowsPerPartition() (int64, bool) {
	limit, ok := l.Limit.Get()
	return int64(limit), ok && limit != AllRows
}

// WithLimit returns the loop that ends after the given number of rows.
func (l *UnionLoop) WithLimit(rows int) *UnionLoop {
	limited := treenode.Copy(l)
	limited.Limit = product.Some(rows)
	return limited
}

// StringArgs are the id and the bounds.
func (l *UnionLoop) StringArgs() []any { return append([]any{l.ID}, l.Args()...) }

// UnionLoopRef reads the last level of the UnionLoop with the same id.
type UnionLoopRef struct {
	Node
	LoopID CTEID
	// Attributes is nil until the loop's anchor is resolved.
	Attributes []*expressions.AttributeReference
}

// Output returns Attributes.
func (r *UnionLoopRef) Output() []*expressions.AttributeReference { return r.Attributes }

// WellFormed asks for columns.
func (r *UnionLoopRef) WellFormed() bool { return r.Attributes != nil }

// NewInstance returns the reference with new ids.
func (r *UnionLoopRef) NewInstance() LogicalPlan {
	return &UnionLoopRef{LoopID: r.LoopID, Attributes: NewInstances(r.Attributes)}
}

// StringArgs includes Spark's accumulated, which is never set.
func (r *UnionLoopRef) StringArgs() []any { return []any{r.LoopID, r.Attributes, false} }
