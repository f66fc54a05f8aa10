package aggregates

import (
	"math"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/types"
)

// onAScale is the types whose values a double stands for.
const onAScale = "numeric|date|timestamp|timestamp_ntz|year_month|day_time"

// The aggregates of this file keep a summary of bounded size, and so give an estimate.
var estimates = []*function.Definition{
	{
		Name: "approx_count_distinct", Signature: "(value any, deviation const double?) bigint", Nulls: function.NeverNull,
		Doc:      "An estimate of the number of distinct values, with a relative standard deviation of 0.05 or as given.",
		Examples: [][2]string{{"approx_count_distinct(id), approx_count_distinct(id, 0.01) FROM range(200)", "195\t199"}},
		Traits:   function.Interpreted,
		Settle:   settleDeviation, Print: hiding(", " + offsets), Buffer: registersBuffer, Aggregator: hyperLogLog,
	},
	{
		Name: "percentile_approx", Aliases: []string{"approx_percentile"},
		Signature: "(value T:" + onAScale + ", fraction double|array<double!>, accuracy const integral = 10000) T",
		Doc: "A value below which a fraction of the values lie, give or take 1/accuracy of them. " +
			"An array of fractions gives an array.",
		Examples: [][2]string{{"percentile_approx(id, 0.5), percentile_approx(id, array(0.1, 0.9), 100) FROM range(10)", "4\t[0,8]"}},
		InPlans:  offsets, Buffer: function.ObjectBuffer,
		Type: func(args function.Args) types.DataType { return perFraction(args[1], args[0].DataType()) },
		Check: func(args function.Args) *expressions.Mismatch {
			if m := checkAtLeast("accuracy", args[2], 1); m != nil {
				return m
			}
			if types.Int64(constant(args[2])) > math.MaxInt32 {
				return expressions.Mismatchf("VALUE_OUT_OF_RANGE", "the accuracy must fit an int")
			}
			return checkFractions(args)
		},
		Aggregator: func(c *compiler, args function.Args) expressions.Aggregator {
			tolerance, answer := 1/types.Float64(constant(args[2])), quantiles(args[1], args[0].DataType())
			return keeping(c, args[:1], func() *summary { return &summary{tolerance: tolerance} }, func(s *summary) (any, error) {
				if settled := s.settled(); settled.count > 0 {
					return answer(settled.quantile)
				}
				return nil, nil
			})
		},
	},
	{
		Name: "histogram_numeric", Signature: "(value " + onAScale + ", bins const int) array<struct>",
		Doc:      "A histogram with at most so many bins of uneven width. Each is a struct of its centre x and its height y.",
		Examples: [][2]string{{"histogram_numeric(n, 2) FROM VALUES (1), (3), (40) t(n)", `[{"x":2,"y":2.0},{"x":40,"y":1.0}]`}},
		InPlans:  offsets, Buffer: function.ObjectBuffer,
		Type: func(args function.Args) types.DataType {
			return types.ArrayType{Element: types.Struct(field("x", args[0].DataType()), field("y", types.Double)), ContainsNull: true}
		},
		Check: func(args function.Args) *expressions.Mismatch { return checkAtLeast("number of bins", args[1], 2) },
		Aggregator: func(c *compiler, args function.Args) expressions.Aggregator {
			limit, t := int(types.Int64(constant(args[1]))), args[0].DataType()
			empty := func() *histogram { return &histogram{limit: limit, ties: tieSeed, interrupted: c.Interrupted} }
			return keeping(c, args[:1], empty, func(h *histogram) (any, error) { return h.value(t) })
		},
	},
}
