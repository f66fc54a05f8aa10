package catalog

import (
	"sync"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/types"
)

type (
	expression = expressions.Expression
	// A builder is the Build of a Function.
	builder = func(args []expression, env expressions.Env) (expression, error)
)

// builtinTable lists the built-in functions. A name after the first is an alias, which the node remembers
// for printing.
func builtinTable() []builtin {
	return []builtin{
		// Conditionals and tests.
		fn(1, Variadic, variadic(expressions.NewCoalesce), "coalesce"),
		fn(2, 2, binary(expressions.NewNvl), "nvl", "ifnull"),
		fn(3, 3, ternary(expressions.NewNvl2), "nvl2"),
		fn(2, 2, binary(expressions.NewNullIf), "nullif"),
		fn(3, 3, ternary(expressions.NewIf), "if"),
		fn(2, Variadic, variadic(expressions.NewGreatest), "greatest"),
		fn(2, Variadic, variadic(expressions.NewLeast), "least"),
		fn(1, 1, unary(expressions.NewIsNull), "isnull"),
		fn(1, 1, unary(expressions.NewIsNotNull), "isnotnull"),
		fn(3, 3, ternary(expressions.NewBetween), "between"),

		// Casts.
		fn(1, 1, castTo(types.Boolean), "boolean"),
		fn(1, 1, castTo(types.Byte), "tinyint"),
		fn(1, 1, castTo(types.Short), "smallint"),
		fn(1, 1, castTo(types.Integer), "int"),
		fn(1, 1, castTo(types.Long), "bigint"),
		fn(1, 1, castTo(types.Float), "float"),
		fn(1, 1, castTo(types.Double), "double"),
		fn(1, 1, castTo(types.UserDefaultDecimal), "decimal"),
		fn(1, 1, castTo(types.String), "string"),
		fn(1, 1, castTo(types.Date), "date"),
		fn(1, 1, castTo(types.Timestamp), "timestamp"),

		// Numbers.
		fn(1, 1, unary(expressions.NewAbs), "abs"),
		fn(1, 1, unary(expressions.NewSignum), "signum", "sign"),
		fn(1, 2, round, "round"),
		fn(1, 2, roundToward(types.Ceiling), "ceil", "ceiling"),
		fn(1, 2, roundToward(types.Floor), "floor"),
		fn(1, 1, unaryOf(expressions.NewUnaryMath, expressions.Sqrt), "sqrt"),
		fn(1, 1, unaryOf(expressions.NewUnaryMath, expressions.Exp), "exp"),
		fn(1, 1, unaryOf(expressions.NewUnaryMath, expressions.Ln), "ln"),
		fn(1, 1, unaryOf(expressions.NewUnaryMath, expressions.Log10), "log10"),
		fn(2, 2, binary(expressions.NewPow), "power", "pow"),
		fn(2, 2, binary(expressions.NewRemainder), "%", "mod"),
		fn(2, 2, binary(expressions.NewPmod), "pmod"),
		fn(0, 1, seeded(expressions.NewRand), "rand", "random"),
		fn(0, 1, seeded(expressions.NewRandn), "randn"),

		// Strings.
		fn(1, 1, unary(expressions.NewUpper), "upper", "ucase"),
		fn(1, 1, unary(expressions.NewLower), "lower", "lcase"),
		fn(1, 1, unary(expressions.NewLength), "length", "len", "char_length", "character_length"),
		fn(0, Variadic, variadic(expressions.NewConcat), "concat"),
		fn(1, Variadic, variadic(expressions.NewConcatWs), "concat_ws"),
		fn(2, 3, ternary(expressions.NewSubstring), "substring", "substr"),
		fn(2, 2, binary(expressions.NewLeft), "left"),
		fn(2, 2, binary(expressions.NewRight), "right"),
		fn(1, 2, trim(expressions.TrimBoth), "trim"),
		fn(1, 2, trim(expressions.TrimLeading), "ltrim"),
		fn(1, 2, trim(expressions.TrimTrailing), "rtrim"),
		fn(2, 3, ternary(expressions.NewStringReplace), "replace"),
		fn(2, 3, ternary(expressions.NewStringLPad), "lpad"),
		fn(2, 3, ternary(expressions.NewStringRPad), "rpad"),
		fn(2, 2, binary(expressions.NewStringInstr), "instr"),
		fn(2, 2, binary(expressions.NewStartsWith), "startswith"),
		fn(2, 2, binary(expressions.NewEndsWith), "endswith"),
		fn(2, 2, binary(expressions.NewContains), "contains"),
		fn(2, 3, withEscape(expressions.NewLike), "like"),
		fn(2, 3, withEscape(expressions.NewILike), "ilike"),
		fn(2, 2, binary(expressions.NewRLike), "rlike", "regexp", "regexp_like"),
		fn(2, 3, ternary(expressions.NewRegExpExtract), "regexp_extract"),
		fn(3, 4, regexpReplace, "regexp_replace"),
		fn(0, 1, uuid, "uuid"),

		// Dates and timestamps.
		fn(1, 1, unaryOf(expressions.NewGetDateField, expressions.Year), "year"),
		fn(1, 1, unaryOf(expressions.NewGetDateField, expressions.Quarter), "quarter"),
		fn(1, 1, unaryOf(expressions.NewGetDateField, expressions.Month), "month"),
		fn(1, 1, unaryOf(expressions.NewGetDateField, expressions.WeekOfYear), "weekofyear"),
		fn(1, 1, unaryOf(expressions.NewGetDateField, expressions.DayOfYear), "dayofyear"),
		fn(1, 1, unaryOf(expressions.NewGetDateField, expressions.DayOfMonth), "dayofmonth", "day"),
		fn(1, 1, unaryOf(expressions.NewGetDateField, expressions.DayOfWeek), "dayofweek"),
		fn(1, 1, unaryOf(expressions.NewGetDateField, expressions.WeekDay), "weekday"),
		fn(1, 1, timeField(expressions.Hour), "hour"),
		fn(1, 1, timeField(expressions.Minute), "minute"),
		fn(1, 1, timeField(expressions.Second), "second"),
		fn(2, 2, extract, "extract", "date_part", "datepart"),
		fn(2, 2, shiftDate(expressions.NewDateAdd), "date_add", "dateadd"),
		fn(2, 2, shiftDate(expressions.NewDateSub), "date_sub"),
		fn(2, 2, binary(expressions.NewDateDiff), "datediff", "date_diff"),
		fn(3, 3, byUnit(expressions.NewTimestampAdd), "timestampadd"),
		fn(3, 3, byUnit(expressions.NewTimestampDiff), "timestampdiff"),
		fn(2, 2, binary(expressions.NewAddMonths), "add_months"),
		fn(1, 1, unary(expressions.NewLastDay), "last_day"),
		fn(2, 2, binary(expressions.NewTruncDate), "trunc"),
		fn(2, 2, zoned(expressions.NewTruncTimestamp), "date_trunc"),
		fn(2, 2, zoned(expressions.NewDateFormat), "date_format"),
		fn(1, 2, parseAs(types.Date), "to_date"),
		fn(1, 2, parseAs(types.Timestamp), "to_timestamp"),
		fn(0, 0, current(types.Date), "current_date"),
		fn(0, 0, current(types.Date), "curdate"),
		fn(0, 0, current(types.Timestamp), "current_timestamp", "now"),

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
	}
}

type builtin struct {
	minArgs, maxArgs int
	build            builder
	names            []string
}

func fn(minArgs, maxArgs int, build builder, names ...string) builtin {
	return builtin{minArgs, maxArgs, build, names}
}

var builtins = sync.OnceValue(func() map[string]Function {
	byName := map[string]Function{}
	for _, b := range builtinTable() {
		for i, name := range b.names {
			f := Function{Name: name, MinArgs: b.minArgs, MaxArgs: b.maxArgs, Build: b.build}
			if i > 0 {
				f.Build = calledAs(name, b.build)
			}
			byName[name] = f
		}
	}
	return byName
})

func calledAs(alias string, build builder) builder {
	return func(args []expression, env expressions.Env) (expression, error) {
		node, err := build(args, env)
		if err != nil {
			return nil, err
		}
		return expressions.WithFunctionAlias(node, alias), nil
	}
}
