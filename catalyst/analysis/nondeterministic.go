package analysis

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// PullOutNondeterministic computes a random key in a projection, once for each row. A sort or an
// aggregation would evaluate it several times, and get several values.
//
//	Sort [rand(1) ASC]   =>   Project [id#1]
//	                          +- Sort [_nondeterministic#2 ASC]
//	                             +- Project [id#1, rand(1) AS _nondeterministic#2]
var PullOutNondeterministic = Rule{
	Name: "PullOutNondeterministic",
	Doc:  "Moves nondeterministic keys of sorts and aggregations into a projection below.",
	Apply: operatorsUp(func(_ resolver, plan logicalPlan) (logicalPlan, error) {
		var keys []expression
		switch p := plan.(type) {
		case *plans.Aggregate:
			keys = p.GroupingExpressions
		case *plans.Sort, *plans.RepartitionByExpression:
			keys = plans.Expressions(p)
		}
		if expressions.AllDeterministic(keys) || !plans.Resolved(plan) {
			return plan, nil
		}
		return keepingOutput(plan, pullOut(plan, keys)), nil
	}),
}

func pullOut(plan logicalPlan, keys []expression) logicalPlan {
	var pulled []*expressions.Alias
	indexOf := func(e expression) int {
		return slices.IndexFunc(pulled, func(alias *expressions.Alias) bool { return treenode.FastEquals(alias.Child, e) })
	}
	for _, key := range keys {
		for e := range treenode.All[expression](key) {
			if isSourceOfChance(e) && indexOf(e) < 0 {
				pulled = append(pulled, expressions.NewAlias(e, "_nondeterministic"))
			}
		}
	}
	if len(pulled) == 0 {
		return plan
	}
	plan = queryplan.TransformExpressionsDown(plan, func(e expression) expression {
		if i := indexOf(e); i >= 0 {
			return pulled[i].ToAttribute()
		}
		return e
	})
	child := treenode.OnlyChild(plan)
	return treenode.WithChild(plan, plans.NewProject(slices.Concat(expressions.Named(child.Output()), expressions.Named(pulled)), child))
}

// isSourceOfChance reports whether e is nondeterministic by itself, and not through its arguments.
func isSourceOfChance(e expression) bool {
	return !expressions.Deterministic(e) && !match.Is[plans.SubqueryExpression](e) && expressions.AllDeterministic(treenode.Children(e))
}
