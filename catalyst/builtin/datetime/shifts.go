package datetime

import (
	"math"
	"strings"
	"time"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/calendar"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// DateAdd is date_add(date, days).
var DateAdd = dayShift("date_add", 1, "The date some days later.", "2024-03-01", "dateadd")

var dateSub = dayShift("date_sub", -1, "The date some days earlier.", "2024-02-26")

var shifts = []*function.Definition{
	DateAdd, dateSub,
	{
		Name: "datediff", Aliases: []string{"date_diff"}, Signature: "(end date, start date) int",
		Nulls: function.Strict, Traits: function.EntersBranches,
		Doc:      "The number of days from the start to the end.",
		Examples: [][2]string{{"datediff('2024-03-01', '2024-02-01')", "29"}},
		Eval:     function.Of2(func(end, start int32) int32 { return end - start }),
	},
	{
		Name: "add_months", Signature: "(date date, months int) date", Nulls: function.Strict, Traits: function.EntersBranches,
		Doc:      "The date some months later, or the last day of that month if it is too short.",
		Examples: [][2]string{{"add_months('2024-01-31', 1)", "2024-02-29"}},
		Eval:     function.Try2(addToDate),
	},
	{
		Name: "months_between", Signature: "(end timestamp, start timestamp, round boolean = true) double",
		Nulls: function.Strict, InPlans: inZone,
		Doc: "The months from the start to the end. They are whole between equal days of the month, or two last days. " +
			"Otherwise the rest counts in months of 31 days, and may be rounded to eight places.",
		Examples: [][2]string{{"months_between('2024-06-30', '2024-01-31')", "5.0"}, {"months_between('2024-06-11', '2024-05-10')", "1.03225806"}},
		Eval:     function.Try3(monthsBetween),
	},
	{
		Name: "last_day", Signature: "(date date) date", Nulls: function.Strict, Traits: function.EntersBranches,
		Doc:      "The last day of a date's month.",
		Examples: [][2]string{{"last_day('2024-02-03')", "2024-02-29"}},
		Eval: function.Try1(func(_ *expressions.Env, date int32) (int32, error) {
			return calendar.Date(calendar.LastOfMonth(types.TimeOfDate(date)))
		}),
	},
	{
		Name: "next_day", Signature: "(date date, day_of_week string) date", Nulls: function.StrictOrNull, InPlans: "true",
		Doc:      "The first later date that falls on a day of the week, named in full or by two or three letters.",
		Examples: [][2]string{{"next_day('2024-08-17', 'Sat')", "2024-08-24"}},
		Eval:     function.Try2(nextDay),
	},
}

// dayShift has exact types, so that neither a bigint nor a fraction passes for days. It makes the few casts
// that it allows itself.
func dayShift(name string, sign int32, doc, example string, aliases ...string) *function.Definition {
	return function.Rewriting(&function.Definition{
		Name: name, Aliases: aliases, Signature: "(date date, days int|smallint|tinyint) date",
		Nulls: function.Strict, Traits: function.ExactTypes | function.EntersBranches,
		Doc:      doc,
		Examples: [][2]string{{name + "('2024-02-28', 2)", example}},
		Eval:     function.Of2(func(date int32, days any) int32 { return date + sign*int32(types.Int64(days)) }),
		Print:    func(p *expressions.Printer, _ string, args function.Args) { p.Call(name, args...) },
	}, func(args function.Args, _ expressions.Env) (function.Args, error) {
		date, days := args[0], args[1]
		if t := date.DataType(); t == types.String || isTimestamp(t) {
			date = expressions.NewCast(date, types.Date)
		}
		if days.DataType() == types.String {
			days = expressions.NewCast(days, types.Integer)
		}
		return function.Args{date, days}, nil
	})
}

func addToDate(_ *expressions.Env, date int32, interval any) (int32, error) {
	by := calendar.PeriodOf(interval)
	if by.Micros != 0 {
		return 0, sqlerr.New("INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION", "a date has no time of day to add to; cast it to a timestamp")
	}
	return calendar.AddToDate(date, by)
}

func monthsBetween(env *expressions.Env, end, start int64, round bool) (float64, error) {
	from, to := calendar.Reading(start, env.Zone), calendar.Reading(end, env.Zone)
	months := float64(monthNumber(to) - monthNumber(from))
	if from.Day() == to.Day() || from.Equal(calendar.LastOfMonth(from)) && to.Equal(calendar.LastOfMonth(to)) {
		return months, nil
	}
	const secondsPerDay = 24 * 60 * 60
	secondOfMonth := func(timestamp int64, reading time.Time) int64 {
		midnight := types.InZone(reading.Truncate(oneDay), env.Zone)
		return int64(reading.Day())*secondsPerDay + time.UnixMicro(timestamp).Unix() - midnight.Unix()
	}
	months += float64(secondOfMonth(end, to)-secondOfMonth(start, from)) / (31 * secondsPerDay)
	if round {
		return math.Floor(months*1e8+0.5) / 1e8, nil
	}
	return months, nil
}

func monthNumber(reading time.Time) int { return reading.Year()*12 + int(reading.Month()) }

func nextDay(_ *expressions.Env, date int32, name string) (int32, error) {
	for ahead := 1; ahead <= 7; ahead++ {
		next := types.TimeOfDate(date).AddDate(0, 0, ahead)
		if full := next.Weekday().String(); strings.EqualFold(name, full) || strings.EqualFold(name, full[:3]) || strings.EqualFold(name, full[:2]) {
			return calendar.Date(next)
		}
	}
	return 0, sqlerr.New("ILLEGAL_DAY_OF_WEEK", "%q is no day of the week", name)
}
