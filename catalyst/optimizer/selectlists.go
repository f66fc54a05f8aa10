package optimizer

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
)

// selectList returns the expressions by which an operator makes its columns, if it has any.
func selectList(plan logicalPlan) []namedExpression {
	switch p := plan.(type) {
	case *plans.Project:
		return p.ProjectList
	case *plans.Aggregate:
		return p.AggregateExpressions
	case *plans.Window:
		return p.WindowExpressions
	}
	return nil
}

// asProjection sees any plan as a select list over an input.
func asProjection(plan logicalPlan) (list []namedExpression, input logicalPlan) {
	if p, ok := plan.(*plans.Project); ok {
		return p.ProjectList, p.Child
	}
	return expressions.Named(plan.Output()), plan
}

// unaliased returns what an item of a select list computes.
func unaliased(e namedExpression) expression {
	if alias, ok := e.(*expressions.Alias); ok {
		return alias.Child
	}
	return e
}

// groupingAliases indexes the aliases of an Aggregate that can be computed below it.
func groupingAliases(a *plans.Aggregate) expressions.Aliases {
	return expressions.AliasesOf(withoutAggregates(a.AggregateExpressions))
}

func withoutAggregates(list []namedExpression) []namedExpression {
	return lists.Filter(list, func(e namedExpression) bool { return !expressions.Holds[*expressions.AggregateExpression](e) })
}
