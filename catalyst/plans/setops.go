package plans

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// Union gives the rows of all its children, as UNION ALL does.
type Union struct {
	Node
	Children []LogicalPlan
}

// Traits let each side be correlated.
func (*Union) Traits() Traits { return PassesCorrelation }

// Output is as UnionOutput says.
func (u *Union) Output() []*expressions.AttributeReference {
	return CachedOutput(u, func() []*attribute { return UnionOutput(u.Children) })
}

// UnionOutput returns the first child's columns, with NULL allowed wherever any child allows it.
func UnionOutput[P QueryPlan](children []P) []*expressions.AttributeReference {
	output := slices.Clone(children[0].Output())
	for _, child := range children[1:] {
		for i, a := range child.Output() {
			if a.IsNullable && i < len(output) {
				output[i] = output[i].WithNullability(true)
			}
			if i < len(output) && types.IsNested(a.Type) {
				output[i] = treenode.Copy(output[i])
				output[i].Type = types.Merge(output[i].Type, a.Type)
			}
		}
	}
	return output
}

// WellFormed asks for at least two children, whose columns have the same types.
func (u *Union) WellFormed() bool {
	return len(u.Children) > 1 &&
		!slices.ContainsFunc(u.Children[1:], func(child LogicalPlan) bool { return !typesAgree(u.Children[0], child, types.SameShape) })
}

// DuplicateResolved reports whether no two children share a column.
func (u *Union) DuplicateResolved() bool {
	separate := 0
	for _, child := range u.Children {
		separate += OutputSet(child).Len()
	}
	return separate == InputSet[LogicalPlan](u).Len()
}

// MaxRows is the sum of the children's.
func (u *Union) MaxRows() (int64, bool) { return u.sum(MaxRows) }

// MaxRowsPerPartition is the sum of the children's.
func (u *Union) MaxRowsPerPartition() (int64, bool) { return u.sum(MaxRowsPerPartition) }

func (u *Union) sum(bound func(LogicalPlan) (int64, bool)) (total int64, ok bool) {
	for _, child := range u.Children {
		rows, known := bound(child)
		if total, ok = addRows(total, rows); !ok || !known {
			return 0, false
		}
	}
	return total, true
}

// StringArgs are Spark's byName and allowMissingCol, which SQL cannot set.
func (*Union) StringArgs() []any { return []any{false, false} }

func sameTypes(a, b LogicalPlan) bool { return typesAgree(a, b, types.SameType) }

func typesAgree(a, b LogicalPlan, agree func(a, b types.DataType) bool) bool {
	return slices.EqualFunc(a.Output(), b.Output(), func(x, y *attribute) bool { return agree(x.DataType(), y.DataType()) })
}

// Intersect gives the rows that both sides have: once each, or with IsAll as often as both have them.
type Intersect struct {
	Node
	Left, Right LogicalPlan
	IsAll       bool
}

// NodeName is Intersect or Intersect All.
func (i *Intersect) NodeName() string { return setOperationName("Intersect", i.IsAll) }

// Traits let each side be correlated.
func (*Intersect) Traits() Traits { return PassesCorrelation }

// Output is the left side's, each column nullable only if it is so on both sides.
func (i *Intersect) Output() []*expressions.AttributeReference {
	return CachedOutput(i, func() []*attribute {
		output := slices.Clone(i.Left.Output())
		for position, a := range i.Right.Output() {
			if !a.IsNullable && position < len(output) {
				output[position] = output[position].WithNullability(false)
			}
		}
		return output
	})
}

// DuplicateResolved reports whether the two sides share no column.
func (i *Intersect) DuplicateResolved() bool { return disjoint(i.Left, i.Right) }

// WellFormed asks for sides that have the same types and share no column.
func (i *Intersect) WellFormed() bool { return sameTypes(i.Left, i.Right) && i.DuplicateResolved() }

// MaxRows is the smaller of the two sides'.
func (i *Intersect) MaxRows() (int64, bool) {
	left, leftKnown := MaxRows(i.Left)
	right, rightKnown := MaxRows(i.Right)
	return min(left, right), leftKnown && rightKnown
}

// Except gives the left rows that the right side lacks: once each, or with IsAll as many as are left
// when each right row has cancelled one.
type Except struct {
	Node
	Left, Right LogicalPlan
	IsAll       bool
}

// NodeName is Except or Except All.
func (e *Except) NodeName() string { return setOperationName("Except", e.IsAll) }

// Traits let each side be correlated.
func (*Except) Traits() Traits { return PassesCorrelation }

// Output is the left side's.
func (e *Except) Output() []*expressions.AttributeReference { return e.Left.Output() }

// DuplicateResolved reports whether the two sides share no column.
func (e *Except) DuplicateResolved() bool { return disjoint(e.Left, e.Right) }

// WellFormed asks for sides that have the same types and share no column.
func (e *Except) WellFormed() bool { return sameTypes(e.Left, e.Right) && e.DuplicateResolved() }

// MaxRows is the left side's.
func (e *Except) MaxRows() (int64, bool) { return MaxRows(e.Left) }

func setOperationName(name string, all bool) string {
	if all {
		return name + " All"
	}
	return name
}

// SeparateRepeatedColumns gives an id of its own to each repetition of a column. The first branch of a
// Union needs that, since the other branches may hold different values in those places.
func SeparateRepeatedColumns(branch LogicalPlan) LogicalPlan {
	output := branch.Output()
	if OutputSet(branch).Len() == len(output) {
		return branch
	}
	list, seen := expressions.Named(output), map[expressions.ExprID]bool{}
	for i, column := range output {
		if seen[column.ID] {
			list[i] = &expressions.Alias{Child: column, Name: column.Name, ID: expressions.NewExprID(), Metadata: expressions.Duplicate}
		}
		seen[column.ID] = true
	}
	return NewProject(list, branch)
}
