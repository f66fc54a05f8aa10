package analysis

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// separateSides settles, by aliases on the right side, a conflict that renewing has left: that of a
// relation with a reference to a common table expression over it, or of an outer column that is selected.
//
//	LateralJoin lateral-subquery#2 [a#1]          LateralJoin lateral-subquery#2 [a#1]
//	:  +- Project [outer(a#1)]               =>   :  +- Project [outer(a#1) AS a#3]
//	+- [a#1]                                      +- [a#1]
func separateSides(plan logicalPlan) logicalPlan {
	if union, ok := plan.(*plans.Union); ok && plans.HasOuterReferences(union) && plans.Resolved(union) {
		return separateBranches(union)
	}
	if !hasConflictingSides(plan) {
		return plan
	}
	if join, ok := plan.(*plans.LateralJoin); ok {
		return join.WithRight(apartFrom(join.Left, join.Right.Plan))
	}
	var left logicalPlan
	return treenode.MapChildren(plan, func(side logicalPlan) logicalPlan {
		if left == nil {
			left = side
			return side
		}
		return apartFrom(left, side)
	})
}

// separateBranches puts aliases over each branch that gives a column of an earlier one.
func separateBranches(union *plans.Union) logicalPlan {
	var earlier expressions.AttributeSet
	return treenode.MapChildren[logicalPlan](union, func(branch logicalPlan) logicalPlan {
		if plans.OutputSet(branch).Intersects(earlier) {
			return underNewIDs(branch)
		}
		earlier = earlier.Union(plans.OutputSet(branch))
		return branch
	})
}

// apartFrom returns the right side without any column of the left.
func apartFrom(left, right logicalPlan) logicalPlan {
	shared := plans.OutputSet(left).Intersect(plans.OutputSet(right))
	if right = aliasOuterColumns(right, shared); plans.OutputSet(right).Intersects(shared) {
		return underNewIDs(right)
	}
	return right
}

// aliasOuterColumns gives an alias to each of the columns where a projection takes it from the outer query.
func aliasOuterColumns(plan logicalPlan, columns expressions.AttributeSet) logicalPlan {
	if !plans.HasOuterReferences(plan) || !plans.OutputSet(plan).Intersects(columns) {
		return plan
	}
	plan = followRenewedInput(plan, treenode.MapChildren(plan, func(child logicalPlan) logicalPlan { return aliasOuterColumns(child, columns) }))
	if !match.Is[*plans.Project](plan) {
		return plan
	}
	return queryplan.MapExpressions(plan, func(item expression) expression {
		if outer, ok := item.(*expressions.OuterReference); ok && columns.Contains(outer.Attribute) {
			return expressions.NewAlias(outer, outer.ColumnName())
		}
		return item
	})
}

func underNewIDs(plan logicalPlan) logicalPlan {
	return plans.NewProject(lists.Map(plan.Output(), func(column *attribute) *expressions.Alias {
		return &expressions.Alias{Child: column, Name: column.Name, ID: expressions.NewExprID(), Qualifier: column.Qualifier}
	}), plan)
}
