package collections

import (
	"cmp"
	"math"
	"time"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/calendar"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

const microsPerDay = int64(24 * time.Hour / time.Microsecond)

var sequence = function.Rewriting(&function.Definition{
	Name: "sequence", Signature: "(start T:integral|date|timestamp|timestamp_ntz, stop T, step any?) array<T!>",
	Nulls: function.NullFromArgs, Traits: function.OptionsInPlans, InPlans: "Some({zone})",
	Doc: "The values from start as far as stop, both included. The step is an integer for integers and an interval for " +
		"dates and timestamps. Without one, it is 1 or a day, in the direction of stop.",
	Examples: [][2]string{
		{"sequence(6, 4)", "[6,5,4]"},
		{"sequence(DATE '2024-01-31', DATE '2024-03-31', INTERVAL 1 MONTH)", "[2024-01-31,2024-02-29,2024-03-31]"},
	},
	Inputs: uncast, Check: checkSequence,
	Eval: func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
		t := args[0].DataType()
		return function.TryN(func(env *env, v []any) (array, error) {
			start, stop := types.Int64(v[0]), types.Int64(v[1])
			step := int64(cmp.Or(cmp.Compare(stop, start), 1))
			switch {
			case types.IsDatetime(t) && len(v) > 2:
				return times(env, t, start, stop, calendar.PeriodOf(v[2]))
			case types.IsDatetime(t):
				return times(env, t, start, stop, types.Period{Days: int32(step)})
			case len(v) > 2:
				step = types.Int64(v[2])
			}
			return integers(env, t, start, stop, step)
		})(c, args)
	},
}, func(args function.Args, _ env) (function.Args, error) {
	// As in Spark, even an argument that has the common type is cast to it. An interval is left out.
	values := args
	if len(args) > 2 && isStepInTime(args[2]) {
		values = args[:2]
	}
	if common, ok := types.WiderCommonType(lists.Map(values, expression.DataType)); ok && expressions.CheckSameType(values...) != nil {
		args = append(lists.Map(values, func(e expression) expression { return expressions.NewCast(e, common) }), args[len(values):]...)
	}
	return args, nil
})

func isStepInTime(e expression) bool {
	return types.IsInterval(e.DataType()) || e.DataType() == types.CalendarInterval
}

func checkSequence(args function.Args) *expressions.Mismatch {
	switch t := args[0].DataType(); {
	case types.IsIntegral(t) && expressions.CheckSameType(args...) == nil,
		types.IsDatetime(t) && t == args[1].DataType() && lists.Every(args[2:], isStepInTime):
		return nil
	}
	return expressions.Mismatchf("SEQUENCE_WRONG_INPUT_TYPES",
		"a sequence goes between integers by an integer, or between dates or timestamps by an interval")
}

// countSteps returns the length of a sequence, or an error if it is endless or too long.
func countSteps(env *env, start, stop, step int64) (int, error) {
	if start == stop {
		return 1, nil
	}
	if cmp.Compare(stop, start) != cmp.Compare(step, 0) {
		return 0, sqlerr.New("_LEGACY_ERROR_TEMP_3243", "a step of %d does not lead from %d to %d", step, start, stop)
	}
	// The distance may not fit an int64.
	steps := uint64(max(start, stop)-min(start, stop)) / uint64(max(step, -step))
	length := min(steps, math.MaxUint64-1) + 1
	return int(length), checkLength(env, length, 8)
}

// integers also makes the dates and timestamps whose step is a fixed number of their units.
func integers(env *env, t types.DataType, start, stop, step int64) (array, error) {
	length, err := countSteps(env, start, stop, step)
	if err != nil {
		return nil, err
	}
	list := make(array, length)
	for i := range list {
		list[i], _ = types.FromInt64(start+int64(i)*step, t)
	}
	return list, nil
}

// times adds each multiple of the step to start, so that a short month does not shorten those after it.
func times(env *env, t types.DataType, start, stop int64, step types.Period) (array, error) {
	zone := calendar.ZoneFor(t, env.Zone)
	switch {
	case t == types.Date && step.Months == 0 && step.Days == 0:
		return nil, sqlerr.New("_LEGACY_ERROR_TEMP_3242", "the step between dates must be a day or more")
	case t == types.Date && step.Months == 0 && step.Micros == 0:
		return integers(env, t, start, stop, int64(step.Days))
	case step.Months == 0 && step.Days == 0:
		return integers(env, t, start, stop, step.Micros)
	case t == types.Date:
		midnight := func(date int64) int64 { return types.TimestampOf(types.InZone(types.TimeOfDate(int32(date)), zone)) }
		start, stop = midnight(start), midnight(stop)
	}
	shortest := (int64(step.Months)*28+int64(step.Days))*microsPerDay + step.Micros
	length, err := countSteps(env, start, stop, shortest)
	if err != nil {
		return nil, err
	}
	list := make(array, 0, length)
	// A day of 23 hours can make room for one more.
	for i, at := int32(1), start; cmp.Compare(at, stop) != cmp.Compare(shortest, 0) && len(list) <= length; i++ {
		if list = append(list, at); t == types.Date {
			list[i-1] = types.DateOf(types.TimeOfTimestamp(at, zone))
		}
		if at, err = calendar.Add(start, types.Period{Months: i * step.Months, Days: i * step.Days, Micros: int64(i) * step.Micros}, zone); err != nil {
			return nil, err
		}
	}
	return list, nil
}
