package optimizer

import (
	"maps"
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// standIns maps an outer column to the inner column that has its value.
type standIns map[expressions.ExprID]*attribute

func (s standIns) with(others standIns) standIns {
	both := standIns{}
	maps.Copy(both, s)
	maps.Copy(both, others)
	return both
}

func (s standIns) replace(e expression) expression {
	return treenode.TransformUp(e, func(o *expressions.OuterReference) expression {
		if inner, ok := s[o.Attribute.ID]; ok {
			return inner
		}
		return o
	})
}

// replaceNamed is replace for an item of a select list, which keeps its name and id.
func (s standIns) replaceNamed(e namedExpression) namedExpression {
	if o, ok := e.(*expressions.OuterReference); ok {
		return &expressions.Alias{Child: s.replace(o), Name: o.Attribute.Name, ID: o.Attribute.ID}
	}
	return s.replace(e).(namedExpression)
}

func outerColumns(list ...expression) attributeSet {
	var columns []*attribute
	for _, e := range list {
		columns = append(columns, treenode.Map(e, (*expressions.OuterReference).ToAttribute)...)
	}
	return expressions.NewAttributeSet(columns...)
}

// outerColumnsIn returns the outer columns that a plan reads, from the top down.
func outerColumnsIn(plan logicalPlan) (columns attributeSet) {
	treenode.Foreach(plan, func(operator logicalPlan) { columns = columns.Union(outerColumns(plans.Expressions(operator)...)) })
	return columns
}

// equalityOperands returns the operands of = or <=> in both orders, and nothing for other expressions.
func equalityOperands(e expression) [][2]expression {
	if !isEquality(e) {
		return nil
	}
	left, right := e.(expressions.BinaryComparison).Operands()
	return [][2]expression{{left, right}, {right, left}}
}

func equatedColumns(predicates []expression) standIns {
	equal := standIns{}
	for _, predicate := range predicates {
		for _, operands := range equalityOperands(predicate) {
			inner, isInner := operands[0].(*attribute)
			if outer, ok := operands[1].(*expressions.OuterReference); ok && isInner {
				equal[outer.Attribute.ID] = inner
			}
		}
	}
	return equal
}

// picksWholeGroups reports whether, for each outer row, a predicate accepts at most one value of the
// inner columns that it reads. It then means the same above an aggregate that groups by them.
func picksWholeGroups(predicate expression) bool {
	return !expressions.ReadsColumns(predicate) || slices.ContainsFunc(equalityOperands(predicate), func(operands [2]expression) bool {
		inner := operands[0]
		if cast, ok := inner.(*expressions.Cast); ok && types.CanUpCast(cast.Child.DataType(), cast.To) {
			inner = cast.Child
		}
		return match.Is[*attribute](inner) && !expressions.ReadsColumns(operands[1])
	})
}
