package plans

import "github.com/treekit/treekit/catalyst/expressions"

// NewLimit returns LIMIT, which is a limit on each partition under a limit on all of them.
func NewLimit(limit expressions.Expression, child LogicalPlan) *GlobalLimit {
	return &GlobalLimit{Limit: limit, Child: &LocalLimit{Limit: limit, Child: child}}
}

// AsLimit takes apart what NewLimit builds.
func AsLimit(plan LogicalPlan) (limit expressions.Expression, child LogicalPlan, ok bool) {
	if global, ok := plan.(*GlobalLimit); ok {
		if local, ok := global.Child.(*LocalLimit); ok && expressions.SemanticEquals(global.Limit, local.Limit) {
			return global.Limit, local.Child, true
		}
	}
	return nil, nil, false
}

// RowCount returns the value of a limit or an offset once it is an integer literal.
func RowCount(e expressions.Expression) (int64, bool) {
	if literal, ok := e.(*expressions.Literal); ok {
		count, ok := literal.Value.(int32)
		return int64(count), ok && count >= 0
	}
	return 0, false
}

// FoldRowCount is [RowCount] for any constant expression.
func FoldRowCount(e expressions.Expression) (int64, bool) {
	if !expressions.Foldable(e) {
		return 0, false
	}
	folded, err := expressions.Fold(e, expressions.Env{})
	if err != nil {
		return 0, false
	}
	return RowCount(folded)
}

// GlobalLimit keeps the first rows of the whole result.
type GlobalLimit struct {
	Node
	Limit expressions.Expression
	Child LogicalPlan
}

// Traits are those of dropping rows.
func (*GlobalLimit) Traits() Traits { return DropsRows }

// Output is the child's.
func (l *GlobalLimit) Output() []*expressions.AttributeReference { return l.Child.Output() }

// MaxRows is the limit.
func (l *GlobalLimit) MaxRows() (int64, bool) { return RowCount(l.Limit) }

// LocalLimit keeps the first rows of each partition.
type LocalLimit struct {
	Node
	Limit expressions.Expression
	Child LogicalPlan
}

// Traits are those of dropping rows in place.
func (*LocalLimit) Traits() Traits { return DropsRows | KeepsOrder }

// Output is the child's.
func (l *LocalLimit) Output() []*expressions.AttributeReference { return l.Child.Output() }

// MaxRowsPerPartition is the limit.
func (l *LocalLimit) MaxRowsPerPartition() (int64, bool) { return RowCount(l.Limit) }

// LimitAll is LIMIT ALL, which keeps every row. The analyzer removes it.
type LimitAll struct {
	Node
	Child LogicalPlan
}

// Traits are those of a mark.
func (*LimitAll) Traits() Traits { return Marks }

// Output is the child's.
func (l *LimitAll) Output() []*expressions.AttributeReference { return l.Child.Output() }

// Offset drops the first rows of the whole result.
type Offset struct {
	Node
	Offset expressions.Expression
	Child  LogicalPlan
}

// Traits are those of dropping rows in place.
func (*Offset) Traits() Traits { return DropsRows | KeepsOrder }

// Output is the child's.
func (o *Offset) Output() []*expressions.AttributeReference { return o.Child.Output() }

// MaxRows is the child's, less the offset.
func (o *Offset) MaxRows() (int64, bool) {
	rows, known := MaxRows(o.Child)
	offset, constant := RowCount(o.Offset)
	return max(rows-offset, 0), known && constant
}
