package aggregates

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

var totals = []*function.Definition{
	{
		Name: "count", Signature: "(values any...) bigint",
		Doc:      "The number of rows in which no argument is NULL. count(*) counts all rows.",
		Examples: [][2]string{{"count(*), count(n) FROM VALUES (4), (NULL) t(n)", "2\t1"}},
		Build: func(args function.Args, _ expressions.Env) (expression, error) {
			if len(args) == 0 {
				return nil, sqlerr.New("WRONG_NUM_ARGS.WITH_SUGGESTION", "count needs an argument; count(*) counts rows")
			}
			return expressions.NewCount(args...), nil
		},
	},
	{
		Name: "count_if", Signature: "(condition boolean) bigint", Traits: function.Aggregate,
		Doc:      "The number of rows in which a condition is true.",
		Examples: [][2]string{{"count_if(id > 6) FROM range(10)", "3"}},
		Replace: func(args function.Args, _ expressions.Env) expression {
			return expressions.NewCount(expressions.NewWith(args[0], func(holds expression) expression {
				return expressions.NewIf(expressions.NewEqualTo(holds, expressions.Lit(false)), expressions.Null(types.Boolean), holds)
			}))
		},
	},
	{
		Name: "sum", Signature: "(value T:numeric|year_month|day_time) T",
		Doc:      "The total of the values, in the widest type of their kind. It fails on overflow.",
		Examples: [][2]string{{"sum(id) FROM range(5)", "10"}},
		Build:    function.Node1(expressions.NewSum),
	},
	{
		Name: "try_sum", Signature: "(value T:numeric|year_month|day_time) T",
		Doc:      "As sum, but NULL on overflow.",
		Examples: [][2]string{{"try_sum(5000000000000000000 + id) FROM range(2)", "NULL"}},
		Build:    function.Node1(func(value expression) expression { return &expressions.Sum{Child: value, Try: true} }),
	},
	{
		Name: "avg", Aliases: []string{"mean"}, Signature: "(value numeric|year_month|day_time) double",
		Doc:      "The mean of the values. That of decimals is a decimal, and that of intervals an interval.",
		Examples: [][2]string{{"avg(id) FROM range(4)", "1.5"}},
		Build:    function.Node1(expressions.NewAverage),
	},
	{
		Name: "try_avg", Signature: "(value numeric|year_month|day_time) double",
		Doc:      "As avg, but NULL on overflow.",
		Examples: [][2]string{{"try_avg(INTERVAL '100000000' YEAR) FROM range(2)", "NULL"}},
		Build:    function.Node1(func(value expression) expression { return &expressions.Average{Child: value, Try: true} }),
	},
	{
		Name: "grouping", Signature: "(key any) tinyint",
		Doc:      "1 in the rows of a ROLLUP, a CUBE or GROUPING SETS that leave the key out, and else 0.",
		Examples: [][2]string{{"id, grouping(id) FROM range(1) GROUP BY ROLLUP (id) ORDER BY 2", "0\t0\nNULL\t1"}},
		Build:    function.Node1(expressions.NewGrouping),
	},
	{
		Name: "grouping_id", Signature: "(keys any...) bigint",
		Doc:      "The value of grouping for each key, as the bits of one number.",
		Examples: [][2]string{{"grouping_id() FROM VALUES (1, 2) t(a, b) GROUP BY ROLLUP (a, b) ORDER BY 1", "0\n1\n3"}},
		Build:    function.NodeN(expressions.NewGroupingID),
	},
}
