package types

import "fmt"

// MaxPrecision is the most digits that a decimal has.
const MaxPrecision = 38

// minAdjustedScale is the fraction that Adjusted keeps even at the cost of integer digits.
const minAdjustedScale = 6

// DecimalType is an exact number of Precision digits, Scale of them after the point.
type DecimalType struct{ Precision, Scale int }

var (
	// UserDefaultDecimal is what DECIMAL means without parameters.
	UserDefaultDecimal = DecimalType{10, 0}
	// SystemDefaultDecimal is the type to which a string is cast where any decimal would do.
	SystemDefaultDecimal = DecimalType{MaxPrecision, 18}
)

func (d DecimalType) String() string { return fmt.Sprintf("decimal(%d,%d)", d.Precision, d.Scale) }

// SQL returns DECIMAL(7,2).
func (d DecimalType) SQL() string { return fmt.Sprintf("DECIMAL(%d,%d)", d.Precision, d.Scale) }

// DefaultSize is 8 if the digits fit a bigint, and else 16.
func (d DecimalType) DefaultSize() int {
	if d.Precision <= 18 {
		return 8
	}
	return 16
}

// Accepts reports whether t is d.
func (d DecimalType) Accepts(t DataType) bool { return t == d }

// Default returns d.
func (d DecimalType) Default() DataType { return d }

// IntegerDigits is the number of digits before the point.
func (d DecimalType) IntegerDigits() int { return d.Precision - d.Scale }

// Holds reports whether every value of t, an integral or a decimal type, is a value of d.
func (d DecimalType) Holds(t DataType) bool {
	if !IsIntegral(t) && !IsDecimal(t) {
		return false
	}
	other := DecimalFor(t)
	return d.IntegerDigits() >= other.IntegerDigits() && d.Scale >= other.Scale
}

// DecimalFor returns the decimal type that stands for a numeric type in mixed arithmetic.
func DecimalFor(t DataType) DecimalType {
	switch t {
	case Byte:
		return DecimalType{3, 0}
	case Short:
		return DecimalType{5, 0}
	case Integer:
		return DecimalType{10, 0}
	case Long:
		return DecimalType{20, 0}
	case Float:
		return DecimalType{14, 7}
	case Double:
		return DecimalType{30, 15}
	}
	if d, ok := t.(DecimalType); ok {
		return d
	}
	return SystemDefaultDecimal
}

// Bounded returns the type with its precision and scale each cut to the maximum.
func Bounded(precision, scale int) DecimalType {
	return DecimalType{min(precision, MaxPrecision), min(scale, MaxPrecision)}
}

// Adjusted returns the type of an arithmetic result. One that needs too many digits gives up its
// fraction first, down to six digits.
func Adjusted(precision, scale int) DecimalType {
	if precision <= MaxPrecision {
		return DecimalType{precision, scale}
	}
	return DecimalType{MaxPrecision, max(MaxPrecision-(precision-scale), min(scale, minAdjustedScale))}
}
