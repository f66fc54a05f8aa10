package datetime

import (
	"fmt"
	"strings"
	"time"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/calendar"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

const (
	clockParameters = "year int, month int, day int, hour int, minute int, second decimal(16,6)"
	// anyFields is the signature of a function that takes either a date or the fields from a year to a second.
	anyFields = "(year any, month int?, day int?, hour int?, minute int?, second decimal(16,6)?, zone string?) "
)

var makers = []*function.Definition{
	{
		Name: "make_date", Signature: "(year int, month int, day int) date", Nulls: function.Strict, InPlans: "true",
		Doc:      "The date with the given fields.",
		Examples: [][2]string{{"make_date(2024, 8, 17)", "2024-08-17"}},
		Eval: function.Try3(func(_ *expressions.Env, year, month, day int32) (int32, error) {
			reading, err := readingOf(year, month, day, 0, 0)
			if err != nil {
				return 0, err
			}
			return calendar.Date(reading)
		}),
	},
	timestampMaker("make_timestamp", types.Timestamp, 1, fromDate, fromFields("make_timestamp", types.Timestamp, false)),
	timestampMaker("make_timestamp_ltz", types.Timestamp, 2, fromDate, fromFields("make_timestamp_ltz", types.Timestamp, false)),
	timestampMaker("make_timestamp_ntz", types.TimestampNTZ, 2, ntzFromDate, fromFields("make_timestamp_ntz", types.TimestampNTZ, false)),
	timestampMaker("try_make_timestamp", types.Timestamp, 1, tryMakeTimestamp(fromDate),
		tryMakeTimestamp(fromFields("make_timestamp", types.Timestamp, true))),
	timestampMaker("try_make_timestamp_ltz", types.Timestamp, 2, fromDate, fromFields("try_make_timestamp_ltz", types.Timestamp, true)),
	timestampMaker("try_make_timestamp_ntz", types.TimestampNTZ, 2, tryNTZFromDate, fromFields("try_make_timestamp_ntz", types.TimestampNTZ, true)),
	makeInterval, tryMakeInterval, makeYearMonth, makeDayTime,
}

// timestampMaker chooses between two forms by the number of arguments, of which it needs at least the fewest.
func timestampMaker(name string, t types.DataType, fewest int, ofDate, ofFields *function.Definition) *function.Definition {
	doc := "The " + t.String() + " with the given fields"
	if t == types.Timestamp {
		doc += ", in the given time zone or the session's"
	}
	if doc += "."; fewest == 1 {
		doc += " Given only a date, it is the start of that day."
	}
	if strings.HasPrefix(name, "try_") {
		doc += " A field out of range gives NULL."
	}
	return &function.Definition{
		Name: name, Signature: anyFields + t.String(),
		Doc:      doc,
		Examples: [][2]string{{name + "(2024, 8, 17, 14, 5, 9.25)", "2024-08-17 14:05:09.25"}},
		Build: func(args function.Args, env expressions.Env) (expression, error) {
			for _, form := range []*function.Definition{ofDate, ofFields} {
				if least, most := form.Arity(); max(least, fewest) <= len(args) && len(args) <= most {
					return form.Of(env, args...), nil
				}
			}
			return nil, sqlerr.New("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "%s has no form with %d arguments", name, len(args))
		},
	}
}

func fromFields(name string, t types.DataType, try bool) *function.Definition {
	d := &function.Definition{
		Name: name, Signature: "(" + clockParameters + ", zone string?) timestamp", Nulls: function.Strict,
		Traits: function.OptionsInPlans, InPlans: fmt.Sprintf("%s, %t, %s", inZone, !try, types.ClassName(t)),
		Eval: func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
			named := zonesByName(c.Zone)
			return expressions.TryLiftN(c, args, func(v []any) (_ any, err error) {
				zone := calendar.ZoneFor(t, c.Zone)
				if len(v) > 6 {
					if zone, err = named(v[6].(string)); err != nil {
						return nil, err
					}
				}
				switch reading, err := readingWithSeconds(v); {
				case err == nil:
					return calendar.Timestamp(types.InZone(reading, zone))
				case try:
					return nil, nil
				default:
					return nil, err
				}
			})
		},
	}
	if t == types.TimestampNTZ {
		d.Signature, d.InPlans = "("+clockParameters+") timestamp_ntz", "None, "+d.InPlans
	}
	if try {
		d.Nulls = function.StrictOrNull
	}
	return d
}

// readingWithSeconds takes the fields from a year to a second. Exactly 60 seconds start the next minute.
func readingWithSeconds(v []any) (time.Time, error) {
	const minute = 60 * types.MicrosPerSecond
	switch micros, _ := v[5].(types.Decimal).Unscaled(); {
	case micros < 0 || micros >= minute+types.MicrosPerSecond:
		return time.Time{}, sqlerr.New("DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION", "a minute has no second %s", v[5])
	case micros > minute:
		return time.Time{}, sqlerr.New("INVALID_FRACTION_OF_SECOND", "the second 60 cannot have a fraction, as %s has", v[5])
	default:
		reading, err := readingOf(v[0].(int32), v[1].(int32), v[2].(int32), v[3].(int32), v[4].(int32))
		return reading.Add(time.Duration(micros) * time.Microsecond), err
	}
}

// readingOf refuses the fields that time.Date would carry over, such as the day of February 30.
func readingOf(year, month, day, hour, minute int32) (time.Time, error) {
	const maxYear = 999_999_999
	t := time.Date(int(year), time.Month(month), int(day), int(hour), int(minute), 0, 0, time.UTC)
	kept := [...]int{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute()}
	if kept != [...]int{int(year), int(month), int(day), int(hour), int(minute)} || year < -maxYear || year > maxYear {
		return t, sqlerr.New("DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION", "there is no %d-%02d-%02d %02d:%02d", year, month, day, hour, minute)
	}
	return t, nil
}

// The forms that take a date. Spark's next argument is a TIME, for which only NULL can stand here.
var (
	fromDate = &function.Definition{
		Name: "make_timestamp", Signature: "(date date, time void?, zone string?) timestamp",
		Nulls: function.StrictOrNull, Traits: function.ExactTypes | function.OptionsInPlans, InPlans: inZone,
		Invokes: "static_invoke(DateTimeUtils.makeTimestamp({0}, 00:00:00, {zone}))",
		Eval: function.TryN(func(env *expressions.Env, v []any) (int64, error) {
			return calendar.Timestamp(types.InZone(types.TimeOfDate(v[0].(int32)), env.Zone))
		}),
	}
	ntzFromDate = &function.Definition{
		Name: "make_timestamp_ntz", Signature: "(date date, time void) timestamp_ntz", Traits: function.ExactTypes,
		Replace: func(function.Args, expressions.Env) expression { return expressions.Null(types.TimestampNTZ) },
	}
	tryNTZFromDate = &function.Definition{
		Name: "try_make_timestamp_ntz", Signature: ntzFromDate.Signature,
		Define: func(args function.Args, env expressions.Env) expression { return ntzFromDate.Of(env, args...) },
		Print: func(p *expressions.Printer, name string, args function.Args) {
			p.Printf("%v(make_timestamp_ntz(%v))", name, args)
		},
	}
)

// tryMakeTimestamp stands for a form under its own name. As in Spark, the zone after six fields does not print.
func tryMakeTimestamp(form *function.Definition) *function.Definition {
	return &function.Definition{
		Name: "try_make_timestamp", Signature: form.Signature,
		Define: func(args function.Args, env expressions.Env) expression { return form.Of(env, args...) },
		Print: func(p *expressions.Printer, name string, args function.Args) {
			p.Call(name, args[:min(len(args), 6)]...)
		},
	}
}
