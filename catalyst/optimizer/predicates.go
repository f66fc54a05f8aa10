package optimizer

import (
	"cmp"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// conjuncts returns the operands of a chain of ANDs. An absent condition has none.
func conjuncts(condition expression) []expression { return expressions.SplitConjuncts(condition) }

// isConjunctionOf reports whether AndAll would build the condition from these very predicates.
func isConjunctionOf(condition expression, list []expression) bool {
	for i := len(list) - 1; i > 0; i-- {
		and, ok := condition.(*expressions.And)
		if !ok || and.Right != list[i] {
			return false
		}
		condition = and.Left
	}
	return len(list) == 0 && condition == nil || len(list) > 0 && condition == list[0]
}

// canEvaluate reports whether a plan gives every column that e reads.
func canEvaluate(e expression, plan logicalPlan) bool {
	return expressions.EveryReference(e, plans.OutputSet(plan).Contains)
}

// canEvaluateOnPair reports whether two plans together give every column that e reads.
func canEvaluateOnPair(e expression, a, b logicalPlan) bool {
	return readsOnlyPair(e, plans.OutputSet(a), plans.OutputSet(b))
}

func readsOnlyPair(e expression, a, b attributeSet) bool {
	return expressions.EveryReference(e, func(column *attribute) bool { return a.Contains(column) || b.Contains(column) })
}

// canEvaluateWithinJoin reports whether a predicate may become part of a join's condition. One that
// still has to be turned into a join of its own must stay in a Filter.
func canEvaluateWithinJoin(e expression) bool {
	return expressions.Deterministic(e) && !plans.ContainsOuter(e) &&
		!treenode.Exists(e, func(s plans.SubqueryExpression) bool {
			return !match.Is[*plans.ScalarSubquery](s) || s.Parts().IsCorrelated()
		})
}

// clashesWithSubquery reports whether a subquery in e gives a column under an id that the plan gives
// too. Placed directly on that plan, e could no longer tell the two apart.
func clashesWithSubquery(e expression, plan logicalPlan) bool {
	return treenode.Exists(e, func(s plans.SubqueryExpression) bool {
		return plans.OutputSet(s.Parts().Plan).Intersects(plans.OutputSet(plan))
	})
}

// byPosition returns a function that rewrites an expression over the columns from as one over the
// columns at the same positions of to, as from a union to one of its branches.
func byPosition(from, to []*attribute) func(expression) expression {
	positions := plans.NewPositions(from)
	return func(e expression) expression {
		return treenode.TransformUp(e, func(a *attribute) expression {
			if i, ok := positions[a.ID]; ok {
				return to[i]
			}
			return a
		})
	}
}

// withColumns returns e with the new columns in place of the old.
func withColumns(e expression, renames plans.Renames) expression {
	return treenode.TransformUp(e, func(a *attribute) expression { return cmp.Or(renames[a.ID], a) })
}

// substitute returns e with to in place of each part that is semantically equal to from.
func substitute(e, from, to expression) expression {
	if column, ok := from.(*attribute); ok {
		return treenode.TransformUp(e, func(a *attribute) expression {
			if a.ID == column.ID {
				return to
			}
			return a
		})
	}
	return replaceOutermost(e, func(part expression) (expression, bool) {
		return to, expressions.SemanticEquals(part, from)
	})
}

// replaceOutermost replaces the largest parts of e that lookup knows, and does not enter what it
// puts in their place.
func replaceOutermost(e expression, lookup func(expression) (expression, bool)) expression {
	if replacement, ok := lookup(e); ok {
		return replacement
	}
	return treenode.MapChildren(e, func(child expression) expression { return replaceOutermost(child, lookup) })
}

func isLiteral(e expression) bool { return match.Is[*expressions.Literal](e) }
