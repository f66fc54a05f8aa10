package datetime

import (
	"fmt"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/calendar"
	"github.com/treekit/treekit/catalyst/internal/datepattern"
	"github.com/treekit/treekit/catalyst/internal/memo"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// DateFormat is date_format(timestamp, pattern).
var DateFormat = &function.Definition{
	Name: "date_format", Signature: "(time timestamp, pattern string) string", Nulls: function.Strict, InPlans: inZone,
	Doc:      "A timestamp as text, by a pattern such as yyyy-MM-dd HH:mm.",
	Examples: [][2]string{{"date_format('2024-08-17', 'EEEE d MMMM')", "Saturday 17 August"}},
	Eval:     format(1),
}

var conversions = []*function.Definition{
	DateFormat,
	{
		Name: "from_unixtime", Signature: "(seconds bigint, pattern string = 'yyyy-MM-dd HH:mm:ss') string",
		Nulls: function.StrictOrNull, InPlans: inZone,
		Doc:      "The time some seconds after the start of 1970 in UTC, as text.",
		Examples: [][2]string{{"from_unixtime(90)", "1970-01-01 00:01:30"}},
		Eval:     format(types.MicrosPerSecond),
	},
	parser{name: "to_date", to: types.Date}.define("2024-08-17"),
	parser{name: "to_timestamp", to: types.Timestamp}.define("2024-08-17 00:00:00"),
	parser{name: "to_timestamp_ltz", to: types.Timestamp}.define("2024-08-17 00:00:00"),
	parser{name: "to_timestamp_ntz", to: types.TimestampNTZ}.define("2024-08-17 00:00:00"),
	parser{name: "try_to_date", to: types.Date, try: true}.define("2024-08-17"),
	parser{name: "try_to_timestamp", to: types.Timestamp, try: true}.define("2024-08-17 00:00:00"),
	unixTimestamp("to_unix_timestamp", "", "The whole seconds from the start of 1970 in UTC to a time, which may be text."),
	function.Rewriting(unixTimestamp("unix_timestamp", "?", "The same as to_unix_timestamp, but the time may be left out for the present."),
		func(args function.Args, env expressions.Env) (function.Args, error) {
			if len(args) == 0 {
				return function.Args{expressions.NewCurrentTime(types.Timestamp, env)}, nil
			}
			return args, nil
		}),
}

// format prints a number of units, each of so many microseconds, since the start of 1970.
func format(micros int64) function.Eval {
	return func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
		compile := patterns(c, args[1], datepattern.ForFormatting)
		return expressions.TryLift2(c, args[0], args[1], func(count int64, text string) (string, error) {
			pattern, err := compile(text)
			if err != nil {
				return "", err
			}
			timestamp, err := scaled(count, micros)
			if err != nil {
				return "", err
			}
			return pattern.Format(types.TimeOfTimestamp(timestamp, c.Zone))
		})
	}
}

type patternCompiler = func(string) (*datepattern.Pattern, error)

// patterns compiles the values of a pattern argument. A bad constant fails at once, rows or no rows.
func patterns(c *expressions.Compiler, arg expression, compile patternCompiler) patternCompiler {
	compile = memo.Last(compile)
	if text, _ := c.Constant(arg); text != nil {
		if _, err := compile(text.(string)); err != nil {
			c.Fail(err)
		}
	}
	return compile
}

const anyTime = "string|date|timestamp|timestamp_ntz"

// A parser is to_date or one of its like. It stands for a cast or, given a pattern, for gettimestamp.
type parser struct {
	name string
	to   types.DataType
	// try gives NULL for text that cannot be read.
	try bool
}

func (p parser) define(example string) *function.Definition {
	d := &function.Definition{
		Name: p.name, Signature: fmt.Sprintf("(source %s, pattern string?) %s", anyTime, p.to),
		Traits: function.OptionsInPlans, InPlans: fmt.Sprint(inZone, ", ", !p.try),
		Doc:      "Reads a " + p.to.String() + " by a pattern or, without one, as a cast does.",
		Examples: [][2]string{{p.name + "('17.8.2024', 'd.M.yyyy')", example}},
		Replace:  p.replacement,
	}
	if p.try {
		d.Doc += " Text that cannot be read gives NULL."
		d.Examples = append(d.Examples, [2]string{p.name + "('soon')", "NULL"})
	}
	if p.to != types.Date {
		d.InPlans = types.ClassName(p.to) + ", " + d.InPlans
	}
	if p.to == types.Timestamp { // A number is seconds, unless there is a pattern to read its digits by.
		d.Inputs = func(args function.Args) []types.Expected {
			source := types.OneOf{types.String, types.Date, types.Timestamp, types.TimestampNTZ}
			if len(args) == 1 {
				source = append(source, types.Numeric)
			}
			return []types.Expected{source, types.String}
		}
	}
	return d
}

func (p parser) replacement(args function.Args, env expressions.Env) expression {
	if len(args) == 1 {
		return &expressions.Cast{Child: args[0], To: p.to, Try: p.try && !types.IsDatetime(args[0].DataType())}
	}
	return expressions.CastIfNeeded(getTimestamps[parser{to: p.to, try: p.try}].Of(env, args...), p.to)
}

// getTimestamps holds one definition for each way of parsing, so that two equal calls are found equal.
var getTimestamps = func() map[parser]*function.Definition {
	all := map[parser]*function.Definition{}
	for _, to := range []types.DataType{types.Date, types.Timestamp, types.TimestampNTZ} {
		for _, p := range []parser{{to: to}, {to: to, try: true}} {
			all[p] = p.getTimestamp()
		}
	}
	return all
}()

func (p parser) getTimestamp() *function.Definition {
	result, lenient, nulls := p.to, "try_to_timestamp", function.NullFromArgs
	if p.to == types.Date {
		result, lenient = types.Timestamp, "try_to_date"
	}
	if p.try {
		nulls = function.MaybeNull
	}
	return &function.Definition{
		Name: "gettimestamp", Signature: fmt.Sprintf("(source %s, pattern string) %s", anyTime, result), Nulls: nulls,
		InPlans: fmt.Sprintf("%s, %s, %s, %t", types.ClassName(result), lenient, inZone, !p.try),
		Eval: func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
			return readTimestamp(c, args, result, p.try)
		},
	}
}

// readTimestamp reads text in the session's zone, unless it names another. A date or a timestamp is just cast.
func readTimestamp(c *expressions.Compiler, args function.Args, to types.DataType, try bool) expressions.Evaluator {
	if args[0].DataType() != types.String {
		return c.Compile(expressions.CastIfNeeded(args[0], to))
	}
	compile := patterns(c, args[1], datepattern.ForParsing)
	return expressions.TryLift2(c, args[0], args[1], func(text, layout string) (any, error) {
		pattern, err := compile(layout)
		if err != nil {
			return nil, err
		}
		reading, zone, err := pattern.Parse(text, c.Zone)
		switch {
		case err == nil:
			return calendar.Timestamp(types.InZone(reading, calendar.ZoneFor(to, zone)))
		case sqlerr.ClassOf(err) != "":
			return nil, err
		case try:
			return nil, nil
		}
		return nil, sqlerr.New("CANNOT_PARSE_TIMESTAMP", "cannot read %q as %q: %w", text, layout, err)
	})
}

func unixTimestamp(name, optional, doc string) *function.Definition {
	return &function.Definition{
		Name: name, Signature: "(time " + anyTime + optional + ", pattern string = 'yyyy-MM-dd HH:mm:ss') bigint",
		Nulls: function.NullFromArgs, Traits: function.ExactTypes, InPlans: inZone + ", true",
		Doc:      doc,
		Examples: [][2]string{{name + "('2.1.1970', 'd.M.yyyy')", "86400"}},
		Eval: func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
			to := types.Timestamp
			if args[0].DataType() == types.TimestampNTZ {
				to = types.TimestampNTZ
			}
			read := readTimestamp(c, args, to, false)
			return func(row types.Row) (any, error) {
				timestamp, err := read(row)
				if timestamp == nil {
					return nil, err
				}
				return timestamp.(int64) / types.MicrosPerSecond, nil
			}
		},
	}
}
