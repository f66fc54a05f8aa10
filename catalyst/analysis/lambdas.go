package analysis

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// ResolveLambdaVariables gives the parameters of a lambda their types, once its function is known. A name
// in the body means the innermost parameter that has it, and is otherwise left to ResolveReferences.
//
//	transform(prices#1, lambdafunction((lambda 'p * lambda 'rate), lambda 'p))
//	=>
//	transform(prices#1, lambdafunction((lambda p#2 * 'rate), lambda p#2))
var ResolveLambdaVariables = Rule{
	Name: "ResolveLambdaVariables",
	Doc:  "Types the parameters of each lambda, and binds the names in its body to them.",
	Apply: operatorsUp(func(r resolver, plan logicalPlan) (logicalPlan, error) {
		return queryplan.TryMapExpressions(plan, func(e expression) (expression, error) { return r.bindLambdas(e, nil) })
	}, treenode.Containing[function.HigherOrder]()),
}

// bindLambdas has the parameters of the lambdas around e in scope, the innermost first.
func (r resolver) bindLambdas(e expression, scope []*expressions.LambdaVariable) (_ expression, err error) {
	if expressions.Resolved(e) {
		return e, nil
	}
	switch node := e.(type) {
	case function.HigherOrder:
		e, err = node.Bind()
	case *expressions.Lambda:
		if !node.IsBound() {
			return e, nil
		}
		scope, err = slices.Concat(node.Parameters, scope), r.checkParametersDiffer(node)
	case *expressions.LambdaVariable:
		i := r.indexOfVariable(scope, node.NameParts[0])
		if i < 0 {
			return at(e, expressions.NewUnresolvedAttribute(node.NameParts...)), nil
		}
		value, err := r.readFields(scope[i], node.NameParts[1:])
		if err != nil {
			return nil, sqlerr.Locate(err, e)
		}
		return at(e, expressions.TrimAliases(value)), nil
	}
	if err != nil {
		return nil, err
	}
	return treenode.TryMapChildren(e, func(child expression) (expression, error) { return r.bindLambdas(child, scope) })
}

func (r resolver) indexOfVariable(list []*expressions.LambdaVariable, name string) int {
	return slices.IndexFunc(list, func(v *expressions.LambdaVariable) bool { return r.settings().SameName(v.ColumnName(), name) })
}

func (r resolver) checkParametersDiffer(lambda *expressions.Lambda) error {
	for i, parameter := range lambda.Parameters {
		if name := parameter.ColumnName(); r.indexOfVariable(lambda.Parameters, name) != i {
			return sqlerr.At(lambda, "INVALID_LAMBDA_FUNCTION_CALL.DUPLICATE_ARG_NAMES", "the lambda has two parameters %s", types.Quote(name))
		}
	}
	return nil
}

// argumentsResolved reports whether a call can be looked up. Its lambdas must wait for that.
func argumentsResolved(call *expressions.UnresolvedFunction) bool {
	for arg := range treenode.EachChild[expression](call) {
		if !expressions.Resolved(arg) && !match.Is[*expressions.Lambda](arg) {
			return false
		}
	}
	return true
}

// checkTakesLambdas refuses a lambda among the arguments of a call, unless that became a higher-order function.
func checkTakesLambdas(resolved expression, call *expressions.UnresolvedFunction) error {
	for _, arg := range call.Args {
		if match.Is[*expressions.Lambda](arg) && !match.Is[function.HigherOrder](resolved) {
			return misplacedLambda(call)
		}
	}
	return nil
}

func misplacedLambda(place expression) error {
	return sqlerr.At(place, "INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION",
		"a lambda may only be an argument of a function that takes one, such as transform")
}

// checkHigherOrder refuses what is not computed for each row, or for each element, where a call needs it.
func checkHigherOrder(call function.HigherOrder) error {
	if expressions.Holds[plans.SubqueryExpression](call) {
		return unsupportedSubquery(call, "HIGHER_ORDER_FUNCTION", "the arguments of %s cannot hold a subquery", expressions.PrettyName(call))
	}
	return checkEach(call.Arguments(), func(arg expression) error {
		lambda, ok := arg.(*expressions.Lambda)
		if ok && treenode.Exists(lambda.Body, func(aggregate *expressions.AggregateExpression) bool {
			return !expressions.References(aggregate).Intersect(expressions.References(lambda.Parameters...)).IsEmpty()
		}) {
			return sqlerr.Unsupported(lambda, "an aggregate of a lambda's parameter")
		}
		return nil
	})
}
