package optimizer

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

// Rule rewrites a resolved plan into one that gives the same rows.
type Rule = rules.Rule[plans.LogicalPlan]

// Batch is a list of rules that run once, or until the plan stops changing.
type Batch = rules.Batch[plans.LogicalPlan]

// The names that nearly every rule uses.
type (
	logicalPlan     = plans.LogicalPlan
	expression      = expressions.Expression
	namedExpression = expressions.NamedExpression
	attribute       = expressions.AttributeReference
	attributeSet    = expressions.AttributeSet
	expressionSet   = expressions.ExpressionSet
)

type applyFunc = func(*rules.Run, logicalPlan) (logicalPlan, error)

// topDown makes the body of a Rule from the rewrite of one operator, which it applies to parents
// before children. The rewrite must depend on its argument alone: a subtree in which it once changed
// nothing is not visited again.
func topDown[N any](rewrite func(N) logicalPlan, opts ...treenode.TransformOption) applyFunc {
	own := withNewRuleID(opts...)
	return func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		return treenode.TransformDown(plan, rewrite, own, run.Option()), nil
	}
}

// bottomUp is topDown with children before parents.
func bottomUp[N any](rewrite func(N) logicalPlan, opts ...treenode.TransformOption) applyFunc {
	own := withNewRuleID(opts...)
	return func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		return treenode.TransformUp(plan, rewrite, own, run.Option()), nil
	}
}

// expressionsDown makes a rule's Apply of a rewrite for the expressions of every operator, parents before
// children. The rewrite must depend on nothing but the expression that it is given.
func expressionsDown[N any](rewrite func(N) expression, opts ...treenode.TransformOption) applyFunc {
	options := withNewRuleID(opts...)
	return func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		return queryplan.TransformAllExpressions(plan, rewrite, options, run.Option()), nil
	}
}

// expressionsUp is expressionsDown, children before parents.
func expressionsUp[N any](rewrite func(N) expression, opts ...treenode.TransformOption) applyFunc {
	return expressionsDown(rewrite, append(opts, treenode.BottomUp())...)
}

func withNewRuleID(opts ...treenode.TransformOption) treenode.TransformOption {
	return treenode.Combine(treenode.Combine(opts...), treenode.WithRuleID(treenode.NewRuleID()))
}

// containingEither skips the subtrees that hold neither an A nor a B.
func containingEither[A, B any]() treenode.TransformOption {
	return containingAny(treenode.PatternOf[A](), treenode.PatternOf[B]())
}

// The patterns by which expression rules prune.
var (
	literalPattern    = treenode.PatternOf[*expressions.Literal]()
	comparisonPattern = treenode.PatternOf[expressions.BinaryComparison]()
	ifPattern         = treenode.PatternOf[*expressions.If]()
	casePattern       = treenode.PatternOf[*expressions.CaseWhen]()
)

// containingAny skips the subtrees that have none of the patterns.
func containingAny(patterns ...treenode.Pattern) treenode.TransformOption {
	return treenode.WithPruning(treenode.ContainsAny(patterns...))
}

// containingAll skips the subtrees that lack one of the patterns.
func containingAll(patterns ...treenode.Pattern) treenode.TransformOption {
	return treenode.WithPruning(treenode.ContainsAll(patterns...))
}
