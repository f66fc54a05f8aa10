package optimizer

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

var reorderAssociativeID = treenode.NewRuleID()

// ReorderAssociativeOperator brings literals together, for ConstantFolding to combine.
//
//	Project [((1 + a) + (b + 2))]  =>  Project [((a + b) + (1 + 2))]
var ReorderAssociativeOperator = Rule{
	Name: "ReorderAssociativeOperator",
	Doc:  "Moves the literals of an integer sum or product to its end, and drops a lone + 0 or * 1.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		pruning := treenode.ContainingAll(treenode.PatternOf[expressions.BinaryArithmetic](), literalPattern)
		return treenode.TryTransformDown(plan, func(operator logicalPlan) (logicalPlan, error) {
			// A grouping expression must stay whole, or the select list could not be computed from it.
			var keys *expressionSet
			if aggregate, ok := operator.(*plans.Aggregate); ok {
				keys = expressions.NewExpressionSet(aggregate.GroupingExpressions...)
			}
			return queryplan.TransformExpressionsDown(operator, func(e expressions.BinaryArithmetic) expression {
				switch e := e.(type) {
				case *expressions.Add:
					return gatherLiterals(e, expressions.NewAdd, 0, keys)
				case *expressions.Multiply:
					return gatherLiterals(e, expressions.NewMultiply, 1, keys)
				}
				return e
			}, pruning, run.Option()), nil
		}, pruning, treenode.WithRuleID(reorderAssociativeID), run.Option())
	},
}

// gatherLiterals rebuilds a run of one operator, whose neutral element is identity.
func gatherLiterals[Op expressions.BinaryArithmetic](root Op, join func(l, r expression) Op, identity int64, keys *expressionSet) expression {
	switch {
	case !types.IsIntegral(root.DataType()) || !expressions.Deterministic(root):
		return root
	case root.Tries() && !keys.Contains(root):
		return literalLast(root, identity)
	case termsOf[Op](root) != mixedTerms:
		return root
	}
	terms := treenode.FlattenFunc[expression](root, func(op Op) bool { return !op.Tries() && !keys.Contains(op) })
	literals, others := lists.Partition(terms, isLiteral)
	if len(literals) == 0 {
		return root
	}
	constant := expressions.JoinLeft(literals, join)
	switch {
	case len(others) == 0, identity == 1 && isInteger(constant, 0) && !expressions.Nullable(root):
		return constant
	case isInteger(constant, identity):
		return expressions.JoinLeft(others, join)
	}
	return expressions.JoinLeft(append(slices.Clip(others), constant), join)
}

// literalLast is gatherLiterals for try_add or try_multiply. Each is a run of its own, as regrouping would turn
// its NULL into an error, or an error of its neighbours into NULL.
func literalLast(op expressions.BinaryArithmetic, identity int64) expression {
	left, right := op.Operands()
	switch {
	case isInteger(right, identity):
		return left
	case isInteger(left, identity):
		return right
	case isLiteral(left) && !isLiteral(right):
		return treenode.MapChildren[expression](op, func(operand expression) expression {
			if operand == left {
				return right
			}
			return left
		})
	}
	return op
}

// terms says what a run of one operator consists of. The traversal asks at each of its nodes, and would
// take quadratic time if each answer took the run apart.
type terms uint8

const (
	noLiterals   terms = iota
	onlyLiterals       // as JoinLeft joins them
	mixedTerms
)

var termsCache treenode.Lazy[terms]

func termsOf[Op expressions.BinaryArithmetic](e expression) terms {
	op, ok := e.(Op)
	if !ok && isLiteral(e) {
		return onlyLiterals
	} else if !ok || op.Tries() {
		return noLiterals
	}
	return termsCache.Get(e, func() terms {
		left, right := op.Operands()
		if kind := termsOf[Op](left); kind == termsOf[Op](right) && (kind == noLiterals || isLiteral(right)) {
			return kind
		}
		return mixedTerms
	})
}

// isInteger reports whether e is a literal of any integral type with the value n, which is small.
func isInteger(e expression, n int64) bool {
	literal, ok := e.(*expressions.Literal)
	return ok && slices.Contains([]any{int8(n), int16(n), int32(n), n}, literal.Value)
}
