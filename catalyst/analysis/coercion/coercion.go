// Package coercion holds the analyzer's rules that insert implicit casts, as Spark's AnsiTypeCoercion
// does. They never fail: what no cast can mend stays unresolved, for the analyzer's check to report.
package coercion

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

type (
	expression = expressions.Expression
	plan       = plans.LogicalPlan
)

// Rules returns the package's rules, in the order in which they end the Resolution batch.
func Rules() []rules.Rule[plans.LogicalPlan] {
	return []rules.Rule[plan]{ResolveBinaryArithmetic, WidenSetOperationTypes, AnsiCombinedTypeCoercionRule}
}

// AnsiCombinedTypeCoercionRule gives each expression whose inputs do not fit it the casts that it needs.
//
//	Filter (price#1 > 3)   =>   Filter (cast(price#1 as double) > cast(3 as double))
var AnsiCombinedTypeCoercionRule = rules.Rule[plans.LogicalPlan]{
	Name: "AnsiCombinedTypeCoercionRule",
	Doc:  "Casts the inputs of an expression to types that it takes.",
	Apply: func(run *rules.Run, root plan) (plan, error) {
		return queryplan.ResolveOperatorsUp(root, func(operator plan) plan {
			if plans.Resolved(operator) && !buildsNested(treenode.PatternsOf(operator)) || !plans.ChildrenResolved(operator) {
				return operator
			}
			return queryplan.MapExpressions(operator, coerce)
		}, run.Option(), treenode.WithRuleID(combinedID)), nil
	},
}

var combinedID = treenode.NewRuleID()

// steps are tried on a node in this order, each on the result of the one before. They have the names of
// the rules that Spark combines.
var steps = []func(expression) expression{
	step(inSubqueryConversion),
	step(inConversion),
	step(promoteStrings),
	step(decimalPrecision),
	functionArgumentConversion,
	step(caseWhenCoercion),
	step(ifCoercion),
	step(division),
	step(integralDivision),
	step(operandCasts),
	step(implicitTypeCasts),
}

// step makes a function of one kind of node leave all others alone.
func step[N expression](rewrite func(N) expression) func(expression) expression {
	return func(e expression) expression {
		if n, ok := e.(N); ok {
			return rewrite(n)
		}
		return e
	}
}

// coerce works from the leaves up, since a node's casts depend on its children's types.
func coerce(root expression) expression {
	if expressions.Resolved(root) && !buildsNested(treenode.PatternsOf(root)) {
		return root
	}
	return treenode.TransformUp(root, func(e expression) expression {
		if spec, ok := e.(*expressions.WindowSpecDefinition); ok {
			return windowFrameCoercion(spec)
		}
		if !awaitsCasts(e) {
			return alignNullability(e)
		}
		for _, apply := range steps {
			if next := apply(e); next != e {
				if e = next; !awaitsCasts(e) {
					break
				}
			}
		}
		return e
	})
}

var buildsNested = treenode.ContainsAny(treenode.PatternOf[*expressions.CreateArray](), treenode.PatternOf[*expressions.CreateNamedStruct]())

// alignNullability casts compared values that differ only in where NULL may be nested. They need no
// cast to be resolved, but Spark gives them one.
//
//	tags = array(1)   =>   tags = cast(array(1) as array<int>)
func alignNullability(e expression) expression {
	if !expressions.Resolved(e) {
		return e
	}
	switch e := e.(type) {
	case *expressions.In:
		return inConversion(e)
	case expressions.BinaryComparison:
		if left, _ := operandTypes(e); types.IsNested(left) {
			return operandCasts(e)
		}
	}
	return e
}

// awaitsCasts reports whether only the types of its children keep e from being resolved.
func awaitsCasts(e expression) bool {
	return !expressions.Resolved(e) && expressions.ChildrenResolved(e)
}

// mapChildrenAt is MapChildren with each child's position.
func mapChildrenAt(e expression, f func(i int, child expression) expression) expression {
	i := -1
	return treenode.MapChildren(e, func(child expression) expression {
		i++
		return f(i, child)
	})
}

func withOperands(op expressions.BinaryOperator, left, right expression) expression {
	return mapChildrenAt(op, func(i int, _ expression) expression { return [...]expression{left, right}[i] })
}

func castChildren(e expression, to types.DataType) expression {
	return treenode.MapChildren(e, func(child expression) expression { return expressions.CastIfNeeded(child, to) })
}

// wrapChildren casts even the children that have the type already, as some of Spark's rules do.
func wrapChildren(e expression, to types.DataType) expression {
	return treenode.MapChildren(e, func(child expression) expression { return expressions.NewCast(child, to) })
}

func operandTypes(op expressions.BinaryOperator) (left, right types.DataType) {
	l, r := op.Operands()
	return l.DataType(), r.DataType()
}

func typesOf(list []expression) []types.DataType { return lists.Map(list, expression.DataType) }
