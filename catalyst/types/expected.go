package types

import (
	"slices"
	"strings"

	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/treenode/match"
)

// Expected is what a function takes as an argument: one DataType, or a class of them. Spark calls it
// AbstractDataType.
type Expected interface {
	String() string
	// Accepts reports whether a value of type t needs no cast.
	Accepts(t DataType) bool
	// Default is the type to which an untyped NULL or a string is cast.
	Default() DataType
}

// Class is a family of types.
type Class uint8

// The classes.
const (
	Any Class = iota
	Numeric
	Integral
	AnyDecimal
	AnyYearMonthInterval
	AnyDayTimeInterval
	AnyArray
	AnyMap
	AnyStruct
)

func (c Class) String() string {
	return [...]string{
		"any type", "a number", "an integer", "a decimal", "a year-month interval", "a day-time interval",
		"an array", "a map", "a struct",
	}[c]
}

// Accepts reports whether t is in the class.
func (c Class) Accepts(t DataType) bool {
	switch c {
	case Numeric:
		return IsNumeric(t)
	case Integral:
		return IsIntegral(t)
	case AnyDecimal:
		return IsDecimal(t)
	case AnyYearMonthInterval:
		return match.Is[YearMonthIntervalType](t)
	case AnyDayTimeInterval:
		return match.Is[DayTimeIntervalType](t)
	case AnyArray:
		return match.Is[ArrayType](t)
	case AnyMap:
		return match.Is[MapType](t)
	case AnyStruct:
		return match.Is[*StructType](t)
	default:
		return true
	}
}

var classDefaults = [...]DataType{
	Null, Double, Integer, SystemDefaultDecimal, YearMonthInterval, DayTimeInterval,
	ArrayType{Null, true}, MapType{Null, Null, true}, Struct(),
}

// Default is the usual member of the class.
func (c Class) Default() DataType {
	return classDefaults[c]
}

// OneOf accepts what any of its members does. An implicit cast goes to the first that it can reach.
type OneOf []Expected

func (o OneOf) String() string {
	return strings.Join(lists.Map(o, Expected.String), " or ")
}

// Accepts reports whether some member accepts t.
func (o OneOf) Accepts(t DataType) bool {
	return slices.ContainsFunc(o, func(member Expected) bool { return member.Accepts(t) })
}

// Default is that of the first member.
func (o OneOf) Default() DataType { return o[0].Default() }

// NumericOrInterval is what can be added, negated and summed.
var NumericOrInterval Expected = OneOf{Numeric, AnyDayTimeInterval, AnyYearMonthInterval}

// IsIntegral reports whether t is Byte, Short, Integer or Long.
func IsIntegral(t DataType) bool {
	a, ok := t.(Atomic)
	return ok && Byte <= a && a <= Long
}

// IsFloating reports whether t is Float or Double.
func IsFloating(t DataType) bool { return t == Float || t == Double }

// IsDecimal reports whether t is a DecimalType.
func IsDecimal(t DataType) bool { return match.Is[DecimalType](t) }

// IsNumeric reports whether t is integral, floating or decimal.
func IsNumeric(t DataType) bool { return IsIntegral(t) || IsFloating(t) || IsDecimal(t) }

// IsDatetime reports whether t is Date, Timestamp or TimestampNTZ.
func IsDatetime(t DataType) bool { return t == Date || t == Timestamp || t == TimestampNTZ }

// IsInterval reports whether t is a year-month or a day-time interval.
func IsInterval(t DataType) bool {
	return match.Is[YearMonthIntervalType](t) || match.Is[DayTimeIntervalType](t)
}

// IsOrderable reports whether a query may compare or sort values of t: it holds no map and no calendar interval.
func IsOrderable(t DataType) bool { return !Contains(t, AnyMap) && !Contains(t, CalendarInterval) }

// IsAtomic reports whether t is a type of single values, all of which convert to and from a string.
func IsAtomic(t DataType) bool { return t != Null && t != CalendarInterval && !IsNested(t) }
