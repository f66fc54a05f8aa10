package datetime

import (
	"math"
	"time"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

var epochs = []*function.Definition{
	{
		Name: "unix_date", Signature: "(date date) int", Nulls: function.Strict, Traits: function.ExactTypes,
		Doc:      "The days since 1970-01-01.",
		Examples: [][2]string{{"unix_date(DATE '1970-02-01')", "31"}},
		Eval:     function.Of1(func(date int32) int32 { return date }),
	},
	{
		Name: "date_from_unix_date", Signature: "(days int) date", Nulls: function.Strict,
		Doc:      "The date some days after 1970-01-01.",
		Examples: [][2]string{{"date_from_unix_date(31)", "1970-02-01"}},
		Eval:     function.Of1(func(days int32) int32 { return days }),
	},
	sinceEpoch("unix_seconds", "seconds", "90", time.Time.Unix),
	sinceEpoch("unix_millis", "milliseconds", "90500", time.Time.UnixMilli),
	sinceEpoch("unix_micros", "microseconds", "90500000", time.Time.UnixMicro),
	{
		Name: "timestamp_seconds", Signature: "(seconds numeric) timestamp", Nulls: function.StrictOrNull, Traits: function.ExactTypes,
		Doc:      "The timestamp some seconds after the start of 1970 in UTC. NaN and the infinities give NULL.",
		Examples: [][2]string{{"timestamp_seconds(90.5)", "1970-01-01 00:01:30.5"}},
		Nullable: func(args function.Args) bool {
			return expressions.Nullable(args[0]) || types.IsFloating(args[0].DataType())
		},
		Eval: function.Try1(timestampSeconds),
	},
	afterEpoch("timestamp_millis", "milliseconds", "1970-01-01 00:01:30.5", 1000),
	afterEpoch("timestamp_micros", "microseconds", "1970-01-01 00:00:00.0905", 1),
}

func sinceEpoch(name, unit, example string, count func(time.Time) int64) *function.Definition {
	return &function.Definition{
		Name: name, Signature: "(time timestamp) bigint", Nulls: function.Strict, Traits: function.ExactTypes,
		Doc:      "The " + unit + " since the start of 1970 in UTC, rounded down.",
		Examples: [][2]string{{name + "(TIMESTAMP '1970-01-01 00:01:30.5')", example}},
		Eval:     function.Of1(func(timestamp int64) int64 { return count(time.UnixMicro(timestamp)) }),
	}
}

func afterEpoch(name, unit, example string, micros int64) *function.Definition {
	return &function.Definition{
		Name: name, Signature: "(" + unit + " integral) timestamp", Nulls: function.Strict, Traits: function.ExactTypes,
		Doc:      "The timestamp some " + unit + " after the start of 1970 in UTC.",
		Examples: [][2]string{{name + "(90500)", example}},
		Eval:     function.Try1(func(_ *expressions.Env, count any) (int64, error) { return scaled(types.Int64(count), micros) }),
	}
}

func timestampSeconds(_ *expressions.Env, seconds any) (any, error) {
	exact, finite := types.DecimalOf(seconds)
	if !finite {
		return nil, nil
	}
	switch seconds.(type) {
	case float32, float64: // Spark drops the rest of a microsecond, and stops at the ends of the range.
		if micros := types.Float64(seconds) * types.MicrosPerSecond; micros < math.MaxInt64 {
			return int64(max(micros, math.MinInt64)), nil
		}
		return int64(math.MaxInt64), nil
	}
	rounded := exact.Round(6, types.TowardZero)
	if micros, ok := rounded.Unscaled(); ok && rounded.Cmp(exact) == 0 {
		return micros, nil
	}
	return nil, sqlerr.New("DATETIME_OVERFLOW", "no timestamp lies exactly %s seconds after the start of 1970", exact)
}
