package conditional

import (
	"math"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/types"
)

var choices = []*function.Definition{
	{
		Name: "if", Signature: "(condition boolean, then T, otherwise T) T",
		Doc:      "The second argument if the condition is true, and else the third.",
		Examples: [][2]string{{"if(2 > 1, 'yes', 'no')", "yes"}},
		Build:    function.Node3(expressions.NewIf),
	},
	{
		Name: "coalesce", Signature: "(first T, rest T...) T",
		Doc:      "The first argument that is not NULL.",
		Examples: [][2]string{{"coalesce(NULL, 7, 8)", "7"}},
		Build:    function.NodeN(expressions.NewCoalesce),
	},
	{
		Name: "nvl", Aliases: []string{"ifnull"}, Signature: "(value T, fallback T) T",
		Doc:      "The value, or the fallback where that is NULL.",
		Examples: [][2]string{{"nvl(NULL, 7)", "7"}},
		Define:   func(args function.Args, _ expressions.Env) expression { return expressions.NewCoalesce(args...) },
	},
	{
		Name: "nvl2", Signature: "(tested any, if_set T, if_null T) T",
		Doc:      "One of two values, by whether a third is NULL.",
		Examples: [][2]string{{"nvl2(NULL, 'set', 'unset')", "unset"}},
		Define: func(args function.Args, _ expressions.Env) expression {
			return expressions.NewIf(expressions.NewIsNotNull(args[0]), args[1], args[2])
		},
	},
	{
		Name: "zeroifnull", Signature: "(value T:numeric) T",
		Doc:      "The value, or 0 where that is NULL.",
		Examples: [][2]string{{"zeroifnull(NULL)", "0"}},
		Define: func(args function.Args, _ expressions.Env) expression {
			return expressions.NewCoalesce(args[0], expressions.Lit(0))
		},
	},
	NullIf,
	{
		Name: "nullifzero", Signature: "(value T:numeric) T",
		Doc:      "The value, or NULL where it is 0.",
		Examples: [][2]string{{"nullifzero(0)", "NULL"}},
		Define: func(args function.Args, _ expressions.Env) expression {
			return expressions.NewIf(expressions.NewEqualTo(args[0], expressions.Lit(0)), expressions.Null(types.Null), args[0])
		},
	},
	{
		Name: "between", Signature: "(value T, lower T, upper T) boolean",
		Doc:      "Whether a value lies within two bounds, both included.",
		Examples: [][2]string{{"3 BETWEEN 1 AND 3", "true"}},
		Define: func(args function.Args, _ expressions.Env) expression {
			return expressions.NewWith(args[0], func(value expression) expression {
				return expressions.NewAnd(expressions.NewGreaterThanOrEqual(value, args[1]), expressions.NewLessThanOrEqual(value, args[2]))
			})
		},
	},
	{
		Name: "equal_null", Signature: "(a T, b T) boolean",
		Doc:      "Whether two values are equal, or both NULL.",
		Examples: [][2]string{{"equal_null(NULL, 1)", "false"}},
		Define: func(args function.Args, _ expressions.Env) expression {
			return expressions.NewEqualNullSafe(args[0], args[1])
		},
	},
	{
		Name: "greatest", Signature: "(a T, b T, rest T...) T",
		Doc:      "The largest argument that is not NULL.",
		Examples: [][2]string{{"greatest(2, NULL, 7)", "7"}},
		Build:    function.NodeN(expressions.NewGreatest),
	},
	{
		Name: "least", Signature: "(a T, b T, rest T...) T",
		Doc:      "The smallest argument that is not NULL.",
		Examples: [][2]string{{"least(2, NULL, 7)", "2"}},
		Build:    function.NodeN(expressions.NewLeast),
	},
	{
		Name: "isnull", Signature: "(value any) boolean",
		Doc:      "Whether a value is NULL.",
		Examples: [][2]string{{"isnull('')", "false"}},
		Build:    function.Node1(expressions.NewIsNull),
	},
	{
		Name: "isnotnull", Signature: "(value any) boolean",
		Doc:      "Whether a value is not NULL.",
		Examples: [][2]string{{"isnotnull('')", "true"}},
		Build:    function.Node1(expressions.NewIsNotNull),
	},
	{
		Name: "isnan", Signature: "(x double|float) boolean", Nulls: function.NeverNull, Traits: function.EntersBranches,
		Doc:      "Whether a number is NaN.",
		Examples: [][2]string{{"isnan(sqrt(-1))", "true"}},
		Eval:     function.Lenient(func(_ *expressions.Env, v []any) (bool, error) { return isNaN(v[0]), nil }),
	},
}

// NullIf is nullif, which other definitions stand for.
var NullIf = &function.Definition{
	Name: "nullif", Signature: "(value T, unwanted T) T",
	Doc:      "The value, or NULL where it equals the second argument.",
	Examples: [][2]string{{"nullif('n/a', 'n/a')", "NULL"}},
	Define: func(args function.Args, _ expressions.Env) expression {
		return expressions.NewWith(args[0], func(value expression) expression {
			return expressions.NewIf(expressions.NewEqualTo(value, args[1]), expressions.Null(value.DataType()), value)
		})
	},
}

func isNaN(v any) bool { return v != nil && math.IsNaN(types.Float64(v)) }
