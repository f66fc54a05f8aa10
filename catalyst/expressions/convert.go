package expressions

import (
	"math"
	"time"

	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// conversion casts one value that is not NULL.
type conversion = func(value any) (any, error)

// converter returns the conversion between two types for which CanCast holds.
func converter(from, to types.DataType, zone *time.Location) conversion {
	overflow := func(v any) error {
		return sqlerr.New("CAST_OVERFLOW", "the %s %s does not fit %s", from, types.Format(v, from, zone), to)
	}
	switch {
	case from == types.Null, types.SameType(from, to):
		return func(v any) (any, error) { return v, nil }
	case to == types.String:
		return func(v any) (any, error) { return types.Format(v, from, zone), nil }
	case from == types.String:
		return func(v any) (any, error) { return types.Parse(v.(string), to, zone) }
	case types.IsNested(to):
		return nestedConverter(from, to, zone)
	case from == types.Date:
		return func(v any) (any, error) { return checkedTimestamp(types.InZone(types.TimeOfDate(v.(int32)), zone)) }
	case to == types.Date:
		return func(v any) (any, error) { return types.DateOf(types.TimeOfTimestamp(v.(int64), zone)), nil }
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

func nestedConverter(from, to types.DataType, zone *time.Location) conversion {
	var parts []conversion
	if array, ok := from.(types.ArrayType); ok {
		parts = append(parts, converter(array.Element, to.(types.ArrayType).Element, zone))
	} else {
		for i, field := range from.(*types.StructType).Fields {
			parts = append(parts, converter(field.Type, to.(*types.StructType).Fields[i].Type, zone))
		}
	}
	return func(v any) (_ any, err error) {
		out := make(Row, len(v.(Row)))
		for i, part := range v.(Row) {
			if part == nil {
				continue
			}
			if out[i], err = parts[i%len(parts)](part); err != nil {
				return nil, err
			}
		}
		return out, nil
	}
}

// numberReader returns what a value counts as on its way to another type: a boolean is 0 or 1, a
// timestamp is seconds, and an interval is a number of its last field.
func numberReader(from, to types.DataType) func(any) any {
	switch {
	case from == types.Boolean:
		return func(v any) any { return int64(types.Compare(v, false)) }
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
		d, finite := toDecimal(number)
		if !finite {
			return nil, true, nil
		}
		result, err = d.Fit(to.(types.DecimalType))
		return result, true, err
	case types.IsInterval(to):
		_, field := types.IntervalFields(to)
		d, _ := toDecimal(number)
		number = d.Mul(types.NewDecimal(field.Unit(), 0)).Round(0, types.HalfUp)
	}
	whole, ok := wholePart(number)
	result, fits := types.FromInt64(whole, to)
	return result, ok && fits, nil
}

// toDecimal returns a number of any type as a decimal. It reports false for NaN and the infinities.
func toDecimal(number any) (d types.Decimal, finite bool) {
	switch n := number.(type) {
	case types.Decimal:
		return n, true
	case float32, float64:
		return types.DecimalFromFloat(types.Float64(n))
	}
	return types.NewDecimal(types.Int64(number), 0), true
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
