package analysis

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

// Rule is a rewrite of a logical plan.
type Rule = rules.Rule[plans.LogicalPlan]

// The names that nearly every rule uses.
type (
	logicalPlan     = plans.LogicalPlan
	expression      = expressions.Expression
	namedExpression = expressions.NamedExpression
	attribute       = expressions.AttributeReference
)

type applyFunc = func(*rules.Run, logicalPlan) (logicalPlan, error)

// operatorsUp makes a rule of a rewrite of the operators of type N, children first. Like the
// functions below, it skips what is analyzed already and what holds no N.
func operatorsUp[N any](rewrite func(resolver, N) (logicalPlan, error), opts ...treenode.TransformOption) applyFunc {
	option := treenode.Combine(opts...)
	return func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		rule := func(n N) (logicalPlan, error) { return rewrite(resolverOf(run), n) }
		return queryplan.TryResolveOperatorsUp(plan, rule, option, run.Option())
	}
}

// operatorsDown is operatorsUp with parents first.
func operatorsDown[N any](rewrite func(resolver, N) (logicalPlan, error), opts ...treenode.TransformOption) applyFunc {
	option := treenode.Combine(opts...)
	return func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		rule := func(n N) (logicalPlan, error) { return rewrite(resolverOf(run), n) }
		return queryplan.TryResolveOperatorsDown(plan, rule, option, run.Option())
	}
}

// expressionsDown makes a rule of a rewrite of the expressions of type N in all operators, parents first.
func expressionsDown[N any](rewrite func(resolver, N) (expression, error), opts ...treenode.TransformOption) applyFunc {
	option := treenode.Combine(opts...)
	return func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		rule := func(n N) (expression, error) { return rewrite(resolverOf(run), n) }
		return queryplan.TryResolveExpressions(plan, rule, option, run.Option())
	}
}

// expressionsUp is expressionsDown with children first.
func expressionsUp[N any](rewrite func(resolver, N) (expression, error)) applyFunc {
	return expressionsDown(rewrite, treenode.BottomUp())
}

// withExpressions returns the operator with the list in place of its plans.Expressions.
func withExpressions(plan logicalPlan, list []expression) logicalPlan {
	next := 0
	return queryplan.MapExpressions(plan, func(expression) expression {
		next++
		return list[next-1]
	})
}

// hasFinalOutput reports whether a rule may copy the columns of a plan. It must not while two columns
// of a union still share an id, or it would read the first for both.
func hasFinalOutput(plan logicalPlan) bool {
	return plans.Resolved(plan) &&
		!treenode.Exists(plan, func(union *plans.Union) bool { return plans.OutputSet(union).Len() < len(union.Output()) })
}

// keepingOutput returns changed under a projection that drops the columns that original lacks.
func keepingOutput(original, changed logicalPlan) logicalPlan {
	if len(changed.Output()) == len(original.Output()) {
		return changed
	}
	return plans.NewProject(original.Output(), changed)
}

// at returns a copy of a new node with the origin of the one that it stands for.
func at[N any](place any, node N) N { return treenode.WithOrigin(node, treenode.OriginOf(place)) }

// rewriteList rewrites each expression of a list into one of the same static type.
func rewriteList[E expression](list []E, rewrite func(expression) expression) []E {
	return lists.Map(list, func(e E) E { return rewrite(e).(E) })
}

// tryRewriteList is rewriteList for a rewrite that can fail.
func tryRewriteList[E expression](list []E, rewrite func(expression) (expression, error)) ([]E, error) {
	mapped := slices.Clone(list)
	for i, e := range list {
		rewritten, err := rewrite(e)
		if err != nil {
			return nil, err
		}
		mapped[i] = rewritten.(E)
	}
	return mapped, nil
}
