package datetime

import (
	"cmp"
	"strings"
	"time"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/calendar"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

var units = []*function.Definition{
	{
		Name: "trunc", Signature: "(date date, unit string) date",
		Doc:      "The first day of the WEEK, MONTH, QUARTER or YEAR that holds a date. Any other unit gives NULL.",
		Examples: [][2]string{{"trunc('2024-08-17', 'quarter')", "2024-07-01"}},
		Eval: func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
			return expressions.TryLift2(c, args[1], args[0], func(name string, date int32) (any, error) {
				unit := timeUnits[strings.ToUpper(name)]
				if unit.months == 0 && unit.length <= oneDay {
					return nil, nil
				}
				return calendar.Date(unit.truncate(types.TimeOfDate(date)))
			})
		},
	},
	{
		Name: "date_trunc", Signature: "(unit string, time timestamp) timestamp", InPlans: inZone,
		Doc:      "The start of the unit, from MICROSECOND to YEAR, that holds a timestamp. An unknown unit gives NULL.",
		Examples: [][2]string{{"date_trunc('hour', '2024-08-17 14:05:09')", "2024-08-17 14:00:00"}},
		Eval: function.Try2(func(env *expressions.Env, name string, timestamp int64) (any, error) {
			unit, ok := timeUnits[strings.ToUpper(name)]
			if !ok {
				return nil, nil
			}
			return calendar.Timestamp(calendar.Adjust(types.TimeOfTimestamp(timestamp, env.Zone), unit.truncate))
		}),
	},
	{
		Name: "timestampadd", Signature: "(unit const string, count bigint, start T:timestamp|timestamp_ntz) T",
		Nulls: function.Strict, InPlans: inZone,
		Doc: "The timestamp some units later. The unit is a bare word, from MICROSECOND to YEAR. Days and longer units " +
			"count on the calendar. date_add and dateadd take the same three arguments.",
		Examples: [][2]string{{"timestampadd(MINUTE, 90, TIMESTAMP '2024-08-17 23:00:00')", "2024-08-18 00:30:00"}},
		Eval:     byUnit(map[string]string{"DAYOFYEAR": "DAY"}, timeUnit.add),
	},
	{
		Name: "timestampdiff", Signature: "(unit const string, start timestamp, end timestamp) bigint",
		Nulls: function.Strict, InPlans: inZone,
		Doc: "The whole units from the start to the end, by the clocks of the session's time zone. datediff, date_diff and " +
			"timediff take the same three arguments.",
		Examples: [][2]string{{"timestampdiff(MONTH, DATE '2024-01-31', DATE '2024-04-30')", "2"}},
		Eval:     byUnit(nil, timeUnit.between),
	},
}

// A timeUnit is a number of months or a fixed length, never both.
type timeUnit struct {
	months int64
	length time.Duration
}

const oneDay = 24 * time.Hour

var timeUnits = map[string]timeUnit{
	"YEAR": {months: 12}, "YYYY": {months: 12}, "YY": {months: 12}, "QUARTER": {months: 3},
	"MONTH": {months: 1}, "MON": {months: 1}, "MM": {months: 1},
	"WEEK": {length: 7 * oneDay}, "DAY": {length: oneDay}, "DD": {length: oneDay},
	"HOUR": {length: time.Hour}, "MINUTE": {length: time.Minute}, "SECOND": {length: time.Second},
	"MILLISECOND": {length: time.Millisecond}, "MICROSECOND": {length: time.Microsecond},
}

// byUnit makes the Eval of a function of a unit, a number or a timestamp, and a timestamp.
func byUnit(synonyms map[string]string, f func(u timeUnit, a, b int64, zone *time.Location) (int64, error)) function.Eval {
	return func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
		zone := zoneOf(c, args[2])
		return expressions.TryLift3(c, args[0], args[1], args[2], func(name string, a, b int64) (int64, error) {
			name = strings.ToUpper(name)
			unit, ok := timeUnits[cmp.Or(synonyms[name], name)]
			if !ok {
				return 0, sqlerr.New("INVALID_PARAMETER_VALUE.DATETIME_UNIT", "%s is no unit that this function knows", name)
			}
			return f(unit, a, b, zone)
		})
	}
}

// truncate returns the start of the unit that holds a reading.
func (u timeUnit) truncate(reading time.Time) time.Time {
	if u.months == 0 {
		return reading.Truncate(u.length) // Go's time starts on a Monday, as weeks do
	}
	month := reading.Month() - (reading.Month()-1)%time.Month(u.months)
	return time.Date(reading.Year(), month, 1, 0, 0, 0, 0, time.UTC)
}

func (u timeUnit) add(count, timestamp int64, zone *time.Location) (int64, error) {
	amount, err := scaled(count, u.months+u.length.Microseconds())
	switch {
	case err != nil, u.months > 0 && amount != int64(int32(amount)):
		return 0, sqlerr.New("DATETIME_OVERFLOW", "a timestamp cannot move by %d of this unit", count)
	case u.months > 0:
		return calendar.Add(timestamp, types.Period{Months: int32(amount)}, zone)
	case u.length < oneDay:
		return calendar.Add(timestamp, types.Period{Micros: amount}, zone)
	}
	return calendar.Add(timestamp, calendar.PeriodOf(amount), zone)
}

func (u timeUnit) between(start, end int64, zone *time.Location) (int64, error) {
	from, to := calendar.Reading(start, zone), calendar.Reading(end, zone)
	if u.months > 0 {
		return int64(wholeMonthsBetween(from, to)) / u.months, nil
	}
	micros, err := calendar.Timestamp(time.Unix(to.Unix()-from.Unix(), int64(to.Nanosecond()-from.Nanosecond())))
	return micros / u.length.Microseconds(), err
}

// wholeMonthsBetween counts a month only once the day and the time within it are reached again.
func wholeMonthsBetween(from, to time.Time) int {
	if to.Before(from) {
		return -wholeMonthsBetween(to, from)
	}
	month, months := timeUnit{months: 1}, monthNumber(to)-monthNumber(from)
	if to.Sub(month.truncate(to)) < from.Sub(month.truncate(from)) {
		months--
	}
	return months
}
