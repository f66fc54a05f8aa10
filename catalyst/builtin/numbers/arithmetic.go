package numbers

import (
	"math"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/types"
)

var arithmetic = []*function.Definition{
	{
		Name: "abs", Signature: "(x T:numeric|day_time|year_month) T", Nulls: function.Strict, Traits: function.EntersBranches,
		Doc:      "A number or an interval without its sign.",
		Examples: [][2]string{{"abs(-2.50)", "2.50"}},
		Eval: func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
			t := args[0].DataType()
			return expressions.TryLift1(c, args[0], func(v any) (any, error) {
				if math.Signbit(types.Float64(v)) {
					return types.Negated(v, t)
				}
				return v, nil
			})
		},
	},
	{
		Name: "negative", Signature: "(x T:numeric|day_time|year_month|interval) T",
		Doc:      "-x.",
		Examples: [][2]string{{"negative(3)", "-3"}},
		Build: function.Node1(func(x expression) expression {
			return expressions.WithFunctionAlias(expressions.NewUnaryMinus(x), "negative")
		}),
	},
	{
		Name: "positive", Signature: "(x T:numeric|day_time|year_month|interval) T",
		Doc:      "+x.",
		Examples: [][2]string{{"positive(-3)", "-3"}},
		Build:    function.Node1(expressions.NewUnaryPositive),
	},
	{
		Name: "%", Aliases: []string{"mod"}, Signature: "(dividend T:numeric, divisor T) T",
		Doc:      "The remainder of a division, with the sign of the dividend.",
		Examples: [][2]string{{"mod(-7, 3)", "-1"}},
		Build:    function.Node2(expressions.NewRemainder),
	},
	{
		Name: "pmod", Signature: "(dividend T:numeric, divisor T) T",
		Doc:      "The remainder of a division, which is not negative for a positive divisor.",
		Examples: [][2]string{{"pmod(-7, 3)", "2"}},
		Build:    function.Node2(expressions.NewPmod),
	},
	{
		Name: "div", Signature: "(dividend T:bigint|decimal|day_time|year_month, divisor T) bigint",
		Doc:      "A quotient without its fraction.",
		Examples: [][2]string{{"div(-7, 2)", "-3"}},
		Build:    function.Node2(expressions.NewIntegralDivide),
	},
	{
		Name: "nanvl", Signature: "(x T:double|float, fallback T) T", Nulls: function.NullFromArgs, Traits: function.Conditional,
		Doc:      "A number, or the fallback where that is NaN.",
		Examples: [][2]string{{"nanvl(sqrt(-1), 0)", "0.0"}},
		Eval: func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
			number, fallback := c.Compile(args[0]), c.Compile(args[1])
			return func(row types.Row) (any, error) {
				v, err := number(row)
				if v != nil && math.IsNaN(types.Float64(v)) {
					return fallback(row)
				}
				return v, err
			}
		},
	},
	{
		Name: "factorial", Signature: "(n int) bigint", Nulls: function.StrictOrNull,
		Doc:      "The product of 1 to n, or NULL unless n lies from 0 to 20.",
		Examples: [][2]string{{"factorial(6)", "720"}},
		Eval:     function.Of1(factorial),
	},
	{
		Name: "width_bucket", Signature: "(value double|year_month|day_time, start any, end any, buckets bigint) bigint",
		Nulls: function.StrictOrNull,
		Doc: "The number, from 1, of the bucket that holds a value, when a range is cut into equal buckets. " +
			"It is 0 before the start, and one more than the last from the end on.",
		Examples: [][2]string{{"width_bucket(35, 0, 100, 10)", "4"}},
		Inputs: func(function.Args) []types.Expected {
			measure := types.OneOf{types.Double, types.AnyYearMonthInterval, types.AnyDayTimeInterval}
			return []types.Expected{measure, measure, measure, types.Long}
		},
		Check: checkOneMeasure,
		Eval: function.TryN(func(_ *expressions.Env, v []any) (any, error) {
			return widthBucket(types.Float64(v[0]), types.Float64(v[1]), types.Float64(v[2]), v[3].(int64)), nil
		}),
	},
}

func factorial(n int32) any {
	if n < 0 || n > 20 {
		return nil
	}
	product := int64(1)
	for i := range int64(n) {
		product *= i + 1
	}
	return product
}

// checkOneMeasure lets intervals of one kind differ in their fields.
func checkOneMeasure(args function.Args) *expressions.Mismatch {
	for _, kind := range []types.Expected{types.AnyYearMonthInterval, types.AnyDayTimeInterval} {
		if kind.Accepts(args[0].DataType()) && kind.Accepts(args[1].DataType()) && kind.Accepts(args[2].DataType()) {
			return nil
		}
	}
	return expressions.CheckSameType(args[:3]...)
}

func widthBucket(value, start, end float64, buckets int64) any {
	finite := func(x float64) bool { return !math.IsNaN(x - x) }
	if buckets <= 0 || buckets == math.MaxInt64 || start == end || math.IsNaN(value) || !finite(start) || !finite(end) {
		return nil
	}
	if start > end {
		value, start, end = -value, -start, -end
	}
	switch {
	case value < start:
		return int64(0)
	case value >= end:
		return buckets + 1
	}
	return saturated(float64(buckets)*(value-start)/(end-start)) + 1
}
