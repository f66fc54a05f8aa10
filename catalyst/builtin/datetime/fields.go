package datetime

import (
	"time"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/types"
)

var fields = []*function.Definition{
	year, quarter, month, weekOfYear, dayOfYear, dayOfMonth, dayOfWeek, weekday, hour, minute, second, extract(),
	dateField("monthname", "The first three letters of a date's month.", "Aug",
		func(t time.Time) string { return t.Format("Jan") }),
	dateField("dayname", "The first three letters of a date's day of the week.", "Sat",
		func(t time.Time) string { return t.Format("Mon") }),
}

var (
	year = dateField("year", "The year of a date.", "2024",
		func(t time.Time) int32 { return int32(t.Year()) })
	yearOfWeek = dateField("yearofweek", "The year to which a date's ISO 8601 week belongs.", "2024",
		func(t time.Time) int32 { year, _ := t.ISOWeek(); return int32(year) })
	quarter = dateField("quarter", "The quarter of a date, from 1 to 4.", "3",
		func(t time.Time) int32 { return int32(t.Month()+2) / 3 })
	month = dateField("month", "The month of a date, from 1 to 12.", "8",
		func(t time.Time) int32 { return int32(t.Month()) })
	weekOfYear = dateField("weekofyear", "The number of a date's week, by ISO 8601.", "33",
		func(t time.Time) int32 { _, week := t.ISOWeek(); return int32(week) })
	dayOfYear = dateField("dayofyear", "The day of the year, from 1.", "230",
		func(t time.Time) int32 { return int32(t.YearDay()) })
	dayOfMonth = dateField("dayofmonth", "The day of the month, from 1.", "17",
		func(t time.Time) int32 { return int32(t.Day()) }, "day")
	dayOfWeek = dateField("dayofweek", "The day of the week, from 1 on Sunday.", "7",
		func(t time.Time) int32 { return int32(t.Weekday()) + 1 })
	weekday = dateField("weekday", "The day of the week, from 0 on Monday.", "5",
		func(t time.Time) int32 { return int32(t.Weekday()+6) % 7 })

	hour = clockField("hour", "int", "The hour of a timestamp, from 0 to 23.", "14",
		func(t time.Time) any { return int32(t.Hour()) })
	minute = clockField("minute", "int", "The minute of a timestamp.", "5",
		func(t time.Time) any { return int32(t.Minute()) })
	second = clockField("second", "int", "The whole seconds of a timestamp's minute.", "9",
		func(t time.Time) any { return int32(t.Second()) })
	secondWithFraction = clockField("secondwithfraction", "decimal(8,6)", "The seconds of a timestamp's minute.", "9.250000",
		func(t time.Time) any { return types.NewDecimal(int64(t.Second()*1e6+t.Nanosecond()/1e3), 6) })
)

func dateField[R int32 | string](name, doc, example string, read func(time.Time) R, aliases ...string) *function.Definition {
	var zero R
	return &function.Definition{
		Name: name, Aliases: aliases, Signature: "(date date) " + expressions.Lit(zero).Type.String(),
		Nulls: function.Strict, Traits: function.EntersBranches,
		Doc:      doc,
		Examples: [][2]string{{name + "('2024-08-17')", example}},
		Eval:     function.Of1(func(date int32) R { return read(types.TimeOfDate(date)) }),
	}
}

func clockField(name, result, doc, example string, read func(time.Time) any) *function.Definition {
	return &function.Definition{
		Name: name, Signature: "(time timestamp|timestamp_ntz) " + result, Nulls: function.Strict, InPlans: inZone,
		Doc:      doc,
		Examples: [][2]string{{name + "('2024-08-17 14:05:09.25')", example}},
		Eval: func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
			zone := zoneOf(c, args[0])
			return expressions.Lift1(c, args[0], func(micros int64) any { return read(types.TimeOfTimestamp(micros, zone)) })
		},
	}
}
