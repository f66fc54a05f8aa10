package types

import (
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
