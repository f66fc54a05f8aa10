package optimizer

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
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
	own := withNewRuleID(opts)
	return func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		return treenode.TransformDown(plan, rewrite, own, run.Option()), nil
	}
}

// bottomUp is topDown with children before parents.
func bottomUp[N any](rewrite func(N) logicalPlan, opts ...treenode.TransformOption) applyFunc {
	own := withNewRuleID(opts)
	return func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		return treenode.TransformUp(plan, rewrite, own, run.Option()), nil
	}
}

func withNewRuleID(opts []treenode.TransformOption) treenode.TransformOption {
	return treenode.Combine(treenode.Combine(opts...), treenode.WithRuleID(treenode.NewRuleID()))
}

// containingEither skips the subtrees that hold neither an A nor a B.
func containingEither[A, B any]() treenode.TransformOption {
	return treenode.WithPruning(treenode.ContainsAny(treenode.PatternOf[A](), treenode.PatternOf[B]()))
}
