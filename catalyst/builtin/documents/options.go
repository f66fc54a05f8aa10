package documents

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/treekit/treekit/catalyst/builtin/collections"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/calendar"
	"github.com/treekit/treekit/catalyst/internal/cells"
	"github.com/treekit/treekit/catalyst/internal/datepattern"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

type option struct{ Name, Value string }

// optionsOf reads the last argument of a call, if it has that.
func optionsOf(optional function.Args, env expressions.Env) ([]option, error) {
	if len(optional) == 0 {
		return nil, nil
	}
	arg := optional[0]
	if !collections.CreateMap.Calls(arg) || !expressions.Foldable(arg) {
		return nil, sqlerr.New("INVALID_OPTIONS.NON_MAP_FUNCTION", "the options must be a call of map() on constants")
	}
	if t := arg.DataType().(types.MapType); t.Key != types.String || t.Value != types.String {
		return nil, sqlerr.New("INVALID_OPTIONS.NON_STRING_TYPE", "the options must be strings, not a %s", t)
	}
	value, err := expressions.Eval(arg, env)
	if err != nil {
		return nil, err
	}
	var options []option
	for i, name := range value.(types.Map).Keys {
		if text, ok := value.(types.Map).Values[i].(string); ok {
			options = append(options, option{name.(string), text})
		}
	}
	return options, nil
}

// settings reads options by their names, in any case. As in Spark, it passes over those that it is not
// asked for. It remembers its first failure.
type settings struct {
	budget  *budget
	options []option
	zone    *time.Location
	// patterns holds the date pattern that an option gives for a type.
	patterns map[types.DataType]string
	err      error
}

func newSettings(options []option, env expressions.Env) *settings {
	o := &settings{budget: &budget{env: env}, options: options, zone: env.Zone}
	if name := o.text("", "timeZone"); name != "" {
		var ok bool
		if o.zone, ok = types.ParseZone(name); !ok {
			o.fail(sqlerr.New("INVALID_TIMEZONE", "there is no time zone %q", name))
		}
	}
	if locale := o.text("en", "locale"); !strings.HasPrefix(strings.ToLower(locale), "en") {
		o.fail(sqlerr.Unsupported(nil, "the locale %s", locale))
	}
	o.patterns = map[types.DataType]string{
		types.Date: o.text("", "dateFormat"), types.Timestamp: o.text("", "timestampFormat"), types.TimestampNTZ: o.text("", "timestampNTZFormat"),
	}
	return o
}

func (o *settings) fail(err error) { o.err = cmp.Or(o.err, err) }

func (o *settings) text(absent string, names ...string) string {
	for _, name := range names {
		if i := slices.IndexFunc(o.options, func(given option) bool { return strings.EqualFold(given.Name, name) }); i >= 0 {
			return o.options[i].Value
		}
	}
	return absent
}

func (o *settings) flag(absent bool, name string) bool {
	text := strings.ToLower(o.text(strconv.FormatBool(absent), name))
	if text != "true" && text != "false" {
		o.fail(sqlerr.New("INVALID_OPTIONS.NON_STRING_TYPE", "the option %s must be true or false, not %q", name, text))
	}
	return text == "true"
}

func (o *settings) failsFast() bool {
	mode := strings.ToUpper(o.text("", "mode"))
	if mode == "DROPMALFORMED" {
		o.fail(sqlerr.New("PARSE_MODE_UNSUPPORTED", "a function cannot drop a row, so its mode is PERMISSIVE or FAILFAST"))
	}
	return mode == "FAILFAST"
}

// times reads and writes dates and timestamps.
type times struct {
	zone             *time.Location
	readers, writers map[types.DataType]*datepattern.Pattern
}

var usualPatterns = map[types.DataType]string{
	types.Date: "yyyy-MM-dd", types.Timestamp: "yyyy-MM-dd'T'HH:mm:ss.SSSXXX", types.TimestampNTZ: "yyyy-MM-dd'T'HH:mm:ss.SSS",
}

func newTimes(o *settings) times {
	f := times{o.zone, map[types.DataType]*datepattern.Pattern{}, map[types.DataType]*datepattern.Pattern{}}
	for t, given := range o.patterns {
		var err error
		f.writers[t], err = datepattern.ForFormatting(cmp.Or(given, usualPatterns[t]))
		if o.fail(err); given != "" {
			f.readers[t], _ = datepattern.ForParsing(given) // A pattern that only writes reads nothing.
		}
	}
	return f
}

// parse reads text as CAST does, or by the type's pattern if it has one.
func (f times) parse(text string, t types.DataType) (any, bool) {
	if pattern, given := f.readers[t]; given && pattern == nil {
		return nil, false
	} else if given {
		return succeeded(cells.ParseTime(text, pattern, t, f.zone))
	}
	if t == types.TimestampNTZ && strings.ContainsAny(text[min(len(time.DateOnly), len(text)):], "Z+-") {
		return nil, false // CAST would drop the zone.
	}
	if types.IsDecimal(t) {
		text = strings.ReplaceAll(text, ",", "")
	}
	return succeeded(types.Parse(text, t, f.zone))
}

func succeeded(value any, err error) (any, bool) {
	if err != nil {
		return nil, false
	}
	return value, true
}

// format writes a value as CAST does, or by the type's pattern.
func (f times) format(value any, t types.DataType) (string, error) {
	switch {
	case t == types.Date:
		return f.writers[t].Format(types.TimeOfDate(value.(int32)))
	case types.IsDatetime(t):
		return f.writers[t].Format(types.TimeOfTimestamp(value.(int64), calendar.ZoneFor(t, f.zone)))
	}
	return types.Format(value, t, f.zone), nil
}
