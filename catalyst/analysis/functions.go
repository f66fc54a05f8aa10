package analysis

import (
	"math/rand/v2"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// LookupFunctions fails on a function that does not exist before any table is opened.
var LookupFunctions = Rule{
	Name: "LookupFunctions",
	Doc:  "Checks that each function exists, before any relation is resolved.",
	Apply: expressionsDown(func(r resolver, call *expressions.UnresolvedFunction) (expression, error) {
		return call, r.functions.Check(call)
	}),
}

// ResolveFunctions replaces a call by the function's own node, once its arguments are resolved.
//
//	'sum(price#3)   =>   sum(price#3)
var ResolveFunctions = Rule{
	Name: "ResolveFunctions",
	Doc:  "Replaces each call whose arguments are resolved by the function that it names.",
	Apply: expressionsUp(func(r resolver, call *expressions.UnresolvedFunction) (expression, error) {
		if !argumentsResolved(call) {
			return call, nil
		}
		function, err := r.functions.Resolve(call, r.env())
		if err == nil {
			err = checkTakesLambdas(function, call)
		}
		if err != nil {
			return nil, err
		}
		return applyClauses(function, call)
	}),
}

// applyClauses adds IGNORE NULLS, DISTINCT and FILTER to a function that takes them.
func applyClauses(function expression, call *expressions.UnresolvedFunction) (expression, error) {
	refuse := func(clause string) (expression, error) {
		return nil, sqlerr.At(call, "INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX",
			"the function %s takes no %s", types.QuoteParts(call.NameParts), clause)
	}
	if call.IgnoreNulls {
		if function = ignoringNulls(function); function == nil {
			return refuse("IGNORE NULLS")
		}
	}
	aggregate, ok := function.(expressions.AggregateFunction)
	switch {
	case ok:
		wrapped := expressions.NewAggregateExpression(aggregate)
		wrapped.Distinct, wrapped.Filter = call.Distinct, call.Filter
		return wrapped, checkAggregateFilter(call)
	case call.Distinct:
		return refuse("DISTINCT")
	case call.Filter != nil:
		return refuse("FILTER")
	}
	return function, nil
}

// ignoringNulls returns nil for a function that cannot skip NULLs.
func ignoringNulls(function expression) expression {
	switch f := function.(type) {
	case *expressions.First:
		return expressions.NewFirst(f.Child, true)
	case *expressions.Last:
		return expressions.NewLast(f.Child, true)
	case *expressions.Lag:
		return expressions.NewLag(f.Input, f.Offset, f.Default, true)
	case *expressions.Lead:
		return expressions.NewLead(f.Input, f.Offset, f.Default, true)
	case *expressions.NthValue:
		return expressions.NewNthValue(f.Input, f.Offset, true)
	}
	return nil
}

func checkAggregateFilter(call *expressions.UnresolvedFunction) error {
	var subclass, demand string
	switch filter := call.Filter; {
	case filter == nil:
		return nil
	case !expressions.Deterministic(filter):
		subclass, demand = "NON_DETERMINISTIC", "be deterministic"
	case filter.DataType() != types.Boolean:
		subclass, demand = "NOT_BOOLEAN", "be a boolean"
	case expressions.Holds[*expressions.WindowExpression](filter):
		subclass, demand = "CONTAINS_WINDOW_FUNCTION", "not hold a window function"
	case expressions.Holds[*expressions.AggregateExpression](filter):
		subclass, demand = "CONTAINS_AGGREGATE", "not hold an aggregate"
	default:
		return nil
	}
	return sqlerr.At(call, "INVALID_AGGREGATE_FILTER."+subclass, "the filter %s must %s", expressions.Quoted(call.Filter), demand)
}

// ResolveRandomSeed fixes the seed of each random function that the query gave none, so that a copy
// of it, or a second run of the plan, draws the same numbers.
//
//	rand()   =>   rand(-4962768465676381896)
var ResolveRandomSeed = Rule{
	Name: "ResolveRandomSeed",
	Doc:  "Gives a seed to each random function that has none.",
	Apply: expressionsUp(func(resolver, *expressions.UnresolvedSeed) (expression, error) {
		return expressions.Lit(int64(rand.Uint64())), nil
	}),
}
