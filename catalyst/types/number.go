package types

import (
	"fmt"
	"math"

	"github.com/treekit/treekit/catalyst/sqlerr"
)

// DecimalOf returns a number of any type as a decimal. It reports false for NaN and the infinities.
func DecimalOf(number any) (d Decimal, finite bool) {
	switch n := number.(type) {
	case Decimal:
		return n, true
	case float32, float64:
		return DecimalFromFloat(Float64(n))
	}
	return NewDecimal(Int64(number), 0), true
}

// WholeValue returns a whole number as a value of an integral or an interval type.
func WholeValue(d Decimal, t DataType) (any, error) {
	n, isInt64 := d.Int64()
	if value, fits := FromInt64(n, t); isInt64 && fits {
		return value, nil
	}
	return nil, sqlerr.New("ARITHMETIC_OVERFLOW", "the result is too large for the type %s", t)
}

// Negated returns the opposite of a number or an interval. The least value of a type has none.
func Negated(value any, t DataType) (any, error) {
	switch v := value.(type) {
	case float32:
		return -v, nil
	case float64:
		return -v, nil
	case Decimal:
		return v.Neg(), nil
	}
	n := Int64(value)
	if result, fits := FromInt64(-n, t); fits && n != math.MinInt64 {
		return result, nil
	}
	return nil, sqlerr.New("ARITHMETIC_OVERFLOW", "%s has no opposite in %s", Format(value, t, nil), t)
}

// NormalizeFloat returns 0.0 for -0.0, one NaN for all of them, and any other number as it is.
func NormalizeFloat[F float32 | float64](f F) F {
	switch {
	case f == 0:
		return 0
	case math.IsNaN(float64(f)):
		return F(math.NaN())
	}
	return f
}

// Int64 widens a value that is held in a Go integer. It panics for any other.
func Int64(value any) int64 {
	switch v := value.(type) {
	case int64:
		return v
	case int32:
		return int64(v)
	case int16:
		return int64(v)
	case int8:
		return int64(v)
	}
	panic(fmt.Sprintf("types: a %T is not the value of an integer type", value))
}

// Float64 returns the nearest float64 to a value of any numeric type.
func Float64(value any) float64 {
	switch v := value.(type) {
	case float64:
		return v
	case float32:
		return float64(v)
	case Decimal:
		return v.Float64()
	}
	return float64(Int64(value))
}

// FromInt64 narrows n to the Go integer that holds values of t, and reports whether it fits.
func FromInt64(n int64, t DataType) (value any, fits bool) {
	switch t.DefaultSize() {
	case 1:
		return int8(n), n == int64(int8(n))
	case 2:
		return int16(n), n == int64(int16(n))
	case 4:
		return int32(n), n == int64(int32(n))
	}
	return n, true
}
