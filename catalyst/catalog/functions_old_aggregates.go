package catalog

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

var _ = undefined(
	// Aggregates.
	fn(0, Variadic, count, "count"),
	fn(1, 1, unary(expressions.NewCountIf), "count_if"),
	fn(1, 1, unary(expressions.NewSum), "sum"),
	fn(1, 1, unary(expressions.NewAverage), "avg", "mean"),
	fn(1, 1, unary(expressions.NewMin), "min"),
	fn(1, 1, unary(expressions.NewMax), "max"),
	fn(2, 2, binary(expressions.NewMinBy), "min_by"),
	fn(2, 2, binary(expressions.NewMaxBy), "max_by"),
	fn(1, 2, pick(expressions.NewFirst), "first", "first_value"),
	fn(1, 2, pick(expressions.NewLast), "last", "last_value"),
	fn(1, 1, unary(expressions.NewStddevSamp), "stddev_samp", "stddev", "std"),
	fn(1, 1, unary(expressions.NewStddevPop), "stddev_pop"),
	fn(1, 1, unary(expressions.NewVarianceSamp), "var_samp", "variance"),
	fn(1, 1, unary(expressions.NewVariancePop), "var_pop"),
	fn(1, 1, unary(expressions.NewBoolAnd), "bool_and", "every"),
	fn(1, 1, unary(expressions.NewBoolOr), "bool_or", "some", "any"),
	fn(1, 1, unary(expressions.NewGrouping), "grouping"),
	fn(0, Variadic, variadic(expressions.NewGroupingID), "grouping_id"),

	// Window functions. A rank ignores its arguments, and takes its window's order.
	fn(0, 0, nullary[expressions.RowNumber], "row_number"),
	fn(0, Variadic, nullary[expressions.Rank], "rank"),
	fn(0, Variadic, nullary[expressions.DenseRank], "dense_rank"),
	fn(0, Variadic, nullary[expressions.PercentRank], "percent_rank"),
	fn(0, 0, nullary[expressions.CumeDist], "cume_dist"),
	fn(0, 1, ntile, "ntile"),
	fn(1, 4, offsetRow(expressions.NewLag), "lag"),
	fn(1, 4, offsetRow(expressions.NewLead), "lead"),
	fn(2, 2, nthValue, "nth_value"),
)

func nullary[N any, P interface {
	*N
	expression
}]([]expression, expressions.Env) (expression, error) {
	return P(new(N)), nil
}

func count(args []expression, _ expressions.Env) (expression, error) {
	if len(args) == 0 {
		return nil, sqlerr.New("WRONG_NUM_ARGS.WITH_SUGGESTION", "count needs an argument; count(*) counts rows")
	}
	return expressions.NewCount(args...), nil
}

func pick[N expression](construct func(value expression, ignoreNulls bool) N) builder {
	return func(args []expression, env expressions.Env) (expression, error) {
		ignoreNulls, err := ignoresNulls(args, 1, env)
		return construct(args[0], ignoreNulls), err
	}
}

func ignoresNulls(args []expression, i int, env expressions.Env) (bool, error) {
	return function.Constant[bool]("whether to ignore NULLs", optional(args, i, expressions.Lit(false)), types.Boolean, env)
}

func ntile(args []expression, _ expressions.Env) (expression, error) {
	return expressions.NewNTile(optional(args, 0, expressions.Lit(1))), nil
}

func offsetRow[N expression](construct func(input, offset, fallback expression, ignoreNulls bool) N) builder {
	return func(args []expression, env expressions.Env) (expression, error) {
		ignoreNulls, err := ignoresNulls(args, 3, env)
		offset, fallback := optional(args, 1, expressions.Lit(1)), optional(args, 2, expressions.Null(types.Null))
		return construct(args[0], offset, fallback, ignoreNulls), err
	}
}

func nthValue(args []expression, _ expressions.Env) (expression, error) {
	return expressions.NewNthValue(args[0], args[1], false), nil
}
