package expressions

import (
	"math"
	"time"

	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// conversion casts one value that is not NULL.
type conversion = func(value any) (any, error)

// A caster makes the conversions of one CAST or TRY_CAST.
type caster struct {
	zone *time.Location
	try  bool
}

// part converts a whole value or a nested one. TRY_CAST turns a failure into the innermost NULL that is allowed.
func (c caster) part(from, to types.DataType, nullable bool) conversion {
	convert := c.converter(from, to)
	return func(v any) (any, error) {
		result, err := convert(v)
		switch {
		case err != nil && c.try && nullable:
			return nil, nil
		case err == nil && result == nil && !nullable:
			return nil, sqlerr.New("CAST_INVALID_INPUT", "%.200s is not a valid %s", types.Format(v, from, c.zone), to)
		}
		return result, err
	}
}

// converter returns the conversion between two types for which types.CanCast holds.
func (c caster) converter(from, to types.DataType) conversion {
	overflow := func(v any) error {
		return sqlerr.New("CAST_OVERFLOW", "the %s %s does not fit %s", from, types.Format(v, from, c.zone), to)
	}
	switch {
	case from == types.Null, types.SameShape(from, to):
		return func(v any) (any, error) { return v, nil }
	case to == types.String:
		format := types.Formatting(from, c.zone)
		return func(v any) (any, error) { return format(v), nil }
	case from == types.String:
		return func(v any) (any, error) { return types.Parse(v.(string), to, c.zone) }
	case types.IsNested(to):
		return c.nestedConverter(from, to)
	case types.IsDatetime(from) && types.IsDatetime(to):
		return c.datetimeConverter(from, to)
	case to == types.Boolean:
		return func(v any) (any, error) { return types.Float64(v) != 0, nil }
	case to == types.Timestamp:
		return func(v any) (any, error) { return secondsToTimestamp(v, overflow) }
	}
	// Every other cast reads its input as a number, and fits that to the result.
	asNumber := numberReader(from, to)
	return func(v any) (any, error) {
		result, ok, err := fitNumber(asNumber(v), to)
		if !ok {
			return nil, overflow(v)
		}
		return result, err
	}
}

// datetimeConverter keeps what a clock in the session's zone shows.
func (c caster) datetimeConverter(from, to types.DataType) conversion {
	return func(v any) (any, error) {
		var wall time.Time
		switch from {
		case types.Date:
			wall = types.TimeOfDate(v.(int32))
		case types.Timestamp:
			wall = types.WallClock(types.TimeOfTimestamp(v.(int64), c.zone))
		default:
			wall = types.TimeOfTimestamp(v.(int64), time.UTC)
		}
		switch to {
		case types.Date:
			return types.DateOf(wall), nil
		case types.Timestamp:
			wall = types.InZone(wall, c.zone)
		}
		if timestamp := types.TimestampOf(wall); time.UnixMicro(timestamp).Equal(wall) {
			return timestamp, nil
		}
		return nil, sqlerr.New("DATETIME_OVERFLOW", "the %s %s does not fit %s", from, types.Format(v, from, c.zone), to)
	}
}

func (c caster) nestedConverter(from, to types.DataType) conversion {
	sources := types.Parts(from)
	parts := make([]conversion, len(sources))
	for i, target := range types.Parts(to) {
		parts[i] = c.part(sources[i].Type, target.Type, target.Nullable)
	}
	if !types.AnyMap.Accepts(to) {
		return func(v any) (any, error) { return convertEach(v.(Row), parts) }
	}
	return func(v any) (any, error) {
		keys, err := convertEach(v.(types.Map).Keys, parts[:1])
		if err != nil {
			return nil, err
		}
		values, err := convertEach(v.(types.Map).Values, parts[1:])
		return types.Map{Keys: keys, Values: values}, err
	}
}

// convertEach takes a conversion for each value, or one for all.
func convertEach(values Row, conversions []conversion) (_ Row, err error) {
	out := make(Row, len(values))
	for i, v := range values {
		if v == nil {
			continue
		}
		if out[i], err = conversions[i%len(conversions)](v); err != nil {
			return nil, err
		}
	}
	return out, nil
}

// numberReader returns what a value counts as on its way to another type: a boolean is 0 or 1, a
// timestamp is seconds, and an interval is a number of its last field.
func numberReader(from, to types.DataType) func(any) any {
	switch {
	case from == types.Boolean:
		return func(v any) any {
			if v.(bool) {
				return int64(1)
			}
			return int64(0)
		}
	case from == types.Timestamp && types.IsIntegral(to):
		return func(v any) any { return time.UnixMicro(v.(int64)).Unix() }
	case from == types.Timestamp:
		return func(v any) any { return float64(v.(int64)) / types.MicrosPerSecond }
	case !types.IsInterval(from):
		return func(v any) any { return v }
	}
	_, field := types.IntervalFields(from)
	if types.IsInterval(to) {
		_, field = types.IntervalFields(to)
	}
	if field == types.Second {
		return func(v any) any { return types.NewDecimal(v.(int64), 6) }
	}
	return func(v any) any { return types.Int64(v) / field.Unit() }
}

// fitNumber converts a number to a numeric or an interval type. It reports false on overflow, except
// that a decimal has an error of its own.
func fitNumber(number any, to types.DataType) (result any, ok bool, err error) {
	switch {
	case to == types.Double:
		return types.Float64(number), true, nil
	case to == types.Float:
		if n, isLong := number.(int64); isLong {
			return float32(n), true, nil // By way of a double it would round twice.
		}
		return float32(types.Float64(number)), true, nil
	case types.IsDecimal(to):
		d, finite := types.DecimalOf(number)
		if !finite {
			return nil, true, nil
		}
		result, err = d.Fit(to.(types.DecimalType))
		return result, true, err
	case types.IsInterval(to):
		_, field := types.IntervalFields(to)
		d, _ := types.DecimalOf(number)
		number = d.Mul(types.NewDecimal(field.Unit(), 0)).Round(0, types.HalfUp)
	}
	whole, ok := wholePart(number)
	result, fits := types.FromInt64(whole, to)
	return result, ok && fits, nil
}

// wholePart drops the fraction of a number, and reports whether the rest fits an int64.
func wholePart(number any) (int64, bool) {
	switch n := number.(type) {
	case types.Decimal:
		return n.Int64()
	case float32, float64:
		// 2^63 is the double nearest to the largest bigint, and Spark takes it for that.
		f := types.Float64(n)
		if f == 1<<63 {
			return math.MaxInt64, true
		}
		return int64(f), math.Abs(f) <= 1<<63
	}
	return types.Int64(number), true
}

func secondsToTimestamp(seconds any, overflow func(any) error) (any, error) {
	switch s := seconds.(type) {
	case types.Decimal:
		micros, _ := s.Mul(types.NewDecimal(types.MicrosPerSecond, 0)).Int64() // Spark keeps the low 64 bits.
		return micros, nil
	case float32, float64:
		f := types.Float64(s)
		if math.IsNaN(f) || math.IsInf(f, 0) {
			return nil, sqlerr.New("CAST_INVALID_INPUT", "%s is not a valid timestamp", types.Format(f, types.Double, nil))
		}
		if micros, ok := wholePart(f * types.MicrosPerSecond); ok {
			return micros, nil
		}
		return nil, overflow(seconds)
	}
	// Spark stops at the ends of the range.
	switch micros, ok := multiplyExactly(types.Int64(seconds), types.MicrosPerSecond); {
	case ok:
		return micros, nil
	case types.Int64(seconds) < 0:
		return int64(math.MinInt64), nil
	}
	return int64(math.MaxInt64), nil
}
