package optimizer

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/match"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

// expressionsDown makes a rule's Apply of a rewrite for the expressions of every operator, parents before
// children. The rewrite must depend on nothing but the expression that it is given.
func expressionsDown[N any](rewrite func(N) expression, opts ...treenode.TransformOption) applyFunc {
	options := withNewRuleID(opts)
	return func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		return queryplan.TransformAllExpressions(plan, rewrite, options, run.Option()), nil
	}
}

// expressionsUp is expressionsDown, children before parents.
func expressionsUp[N any](rewrite func(N) expression, opts ...treenode.TransformOption) applyFunc {
	return expressionsDown(rewrite, append(opts, treenode.BottomUp())...)
}

// The patterns by which expression rules prune.
var (
	literalPattern    = treenode.PatternOf[*expressions.Literal]()
	comparisonPattern = treenode.PatternOf[expressions.BinaryComparison]()
	ifPattern         = treenode.PatternOf[*expressions.If]()
	casePattern       = treenode.PatternOf[*expressions.CaseWhen]()
)

func withAny(patterns ...treenode.Pattern) treenode.TransformOption {
	return treenode.WithPruning(treenode.ContainsAny(patterns...))
}

func withAll(patterns ...treenode.Pattern) treenode.TransformOption {
	return treenode.WithPruning(treenode.ContainsAll(patterns...))
}

func isLiteral(e expression) bool { return match.Is[*expressions.Literal](e) }
