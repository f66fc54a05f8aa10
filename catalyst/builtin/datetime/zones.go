package datetime

import (
	"time"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/calendar"
	"github.com/treekit/treekit/catalyst/internal/memo"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

var zones = []*function.Definition{
	{
		Name: "from_utc_timestamp", Signature: "(time timestamp, zone string) timestamp", Nulls: function.Strict,
		Doc:      "The timestamp at which clocks in UTC show what those of the zone show at the given one.",
		Examples: [][2]string{{"from_utc_timestamp('2024-08-17 12:00:00', 'Europe/Oslo')", "2024-08-17 14:00:00"}},
		Eval: func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
			return convertZone(c, function.Args{expressions.Lit("UTC"), args[1], args[0]})
		},
	},
	{
		Name: "to_utc_timestamp", Signature: "(time timestamp, zone string) timestamp", Nulls: function.Strict,
		Doc:      "The timestamp at which the clocks of the zone show what those in UTC show at the given one.",
		Examples: [][2]string{{"to_utc_timestamp('2024-08-17 14:00:00', 'Europe/Oslo')", "2024-08-17 12:00:00"}},
		Eval: func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
			return convertZone(c, function.Args{args[1], expressions.Lit("UTC"), args[0]})
		},
	},
	function.Rewriting(&function.Definition{
		Name: "convert_timezone", Signature: "(from string, to string, time timestamp_ntz?) timestamp_ntz", Nulls: function.Strict,
		Doc: "What the clocks of one zone show when those of another show the given time. A call with two arguments " +
			"leaves out the first, which is then the session's zone.",
		Examples: [][2]string{{"convert_timezone('Europe/Oslo', 'Asia/Tokyo', '2024-08-17 14:00:00')", "2024-08-17 21:00:00"}},
		Eval:     convertZone,
	}, func(args function.Args, env expressions.Env) (function.Args, error) {
		if len(args) == 2 {
			return function.Args{expressions.NewCurrentTime(types.String, env), args[0], args[1]}, nil
		}
		return args, nil
	}),
}

// convertZone takes two zones and a reading in the first.
func convertZone(c *expressions.Compiler, args function.Args) expressions.Evaluator {
	sourceNamed, targetNamed := zonesByName(c.Zone), zonesByName(c.Zone)
	return expressions.TryLift3(c, args[0], args[1], args[2], func(from, to string, reading int64) (int64, error) {
		source, err := sourceNamed(from)
		if err != nil {
			return 0, err
		}
		target, err := targetNamed(to)
		if err != nil {
			return 0, err
		}
		instant, err := calendar.Timestamp(types.InZone(calendar.Reading(reading, time.UTC), source))
		if err != nil {
			return 0, err
		}
		return calendar.Timestamp(calendar.Reading(instant, target))
	})
}

// zonesByName returns a lookup of zones. It knows the session's zone under the name that current_timezone()
// gives, which for the zone of the process is in no database.
func zonesByName(session *time.Location) func(string) (*time.Location, error) {
	return memo.Last(func(name string) (*time.Location, error) {
		if name == session.String() {
			return session, nil
		}
		zone, ok := types.ParseZone(name)
		if !ok {
			return nil, sqlerr.New("INVALID_TIMEZONE", "%q is neither a region such as Europe/Oslo nor an offset such as +02:00", name)
		}
		return zone, nil
	})
}
