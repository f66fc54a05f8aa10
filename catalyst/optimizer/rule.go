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

// pure marks a traversal whose rewrite depends on nothing but the node that it is given. A subtree in
// which it once changed nothing is not visited again.
func pure() treenode.TransformOption { return treenode.WithRuleID(treenode.NewRuleID()) }

// containingEither skips the subtrees that hold neither an A nor a B.
func containingEither[A, B any]() treenode.TransformOption {
	return treenode.ContainingAny(treenode.PatternOf[A](), treenode.PatternOf[B]())
}

// The patterns by which expression rules prune.
var (
	literalPattern    = treenode.PatternOf[*expressions.Literal]()
	comparisonPattern = treenode.PatternOf[expressions.BinaryComparison]()
	ifPattern         = treenode.PatternOf[*expressions.If]()
	casePattern       = treenode.PatternOf[*expressions.CaseWhen]()
)
