package catalog

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/types"
)

var _ = undefined(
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
)

func zoned[N expression](construct func(a, b expression, env expressions.Env) N) builder {
	return func(args []expression, env expressions.Env) (expression, error) {
		return construct(args[0], args[1], env), nil
	}
}

func timeField(field expressions.TimeField) builder {
	return func(args []expression, env expressions.Env) (expression, error) {
		return expressions.NewGetTimeField(field, args[0], env), nil
	}
}

func extract(args []expression, env expressions.Env) (expression, error) {
	return expressions.NewExtract(args[0], args[1], env)
}

// shiftDate makes the few casts that date_add and date_sub allow, as their nodes allow none.
func shiftDate[N expression](construct func(date, days expression) N) builder {
	return binary(func(date, days expression) N {
		if t := date.DataType(); t == types.String || t == types.Timestamp {
			date = expressions.NewCast(date, types.Date)
		}
		if days.DataType() == types.String {
			days = expressions.NewCast(days, types.Integer)
		}
		return construct(date, days)
	})
}

func byUnit[N expression](construct func(unit string, a, b expression, env expressions.Env) N) builder {
	return func(args []expression, env expressions.Env) (expression, error) {
		unit, err := function.Constant[string]("the unit", args[0], types.String, env)
		return construct(unit, args[1], args[2], env), err
	}
}

func parseAs(t types.DataType) builder {
	return func(args []expression, env expressions.Env) (expression, error) {
		return expressions.NewParseDatetime(t, args[0], optional(args, 1, nil), env), nil
	}
}

func current(t types.DataType) builder {
	return func(_ []expression, env expressions.Env) (expression, error) {
		return expressions.NewCurrentTime(t, env), nil
	}
}
