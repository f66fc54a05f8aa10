package types

import "time"

// Ordering returns the function that orders two values of t. NULL comes first, NaN is equal to itself
// and above every other number, and -0.0 equals 0.0. A type that is not [IsOrderable] gets an order that
// serves only to bring equal values together.
func Ordering(t DataType) func(a, b any) int { return withNull(t).compare }

// Keying returns a function that appends bytes which are the same for two values of t exactly when
// [Ordering] gives 0. The keys of several values in a row make a key for a hash table.
func Keying(t DataType) func(key []byte, value any) []byte { return withNull(t).appendKey }

// Hashing returns the function that feeds a value of t to a hash, in the pieces that Spark does.
// NULL leaves the hash as it is.
func Hashing(t DataType) func(h Hasher, value any) { return withNull(t).hash }

// Hasher is a hash in the making. Each call hashes a piece, with the hash so far as the seed.
type Hasher interface {
	Int(uint32)
	Long(uint64)
	Bytes([]byte)
}

// Sizing returns the function that estimates the bytes of memory that a value of t refers to.
func Sizing(t DataType) func(value any) int64 { return withNull(t).size }

// Checking returns the function that reports whether a Go value stands for a value of t, or is a NULL
// that is allowed.
func Checking(t DataType, nullable bool) func(value any) bool {
	return orNull{domainOf(t), nullable}.holds
}

// Formatting returns the function that writes a value of t as CAST(value AS STRING) does, and NULL as
// null. A nil zone is the process's.
func Formatting(t DataType, zone *time.Location) func(value any) string {
	d := withNull(t)
	return func(value any) string { return d.format(value, style{zone: zone}) }
}

// Format is [Formatting] for one value.
func Format(value any, t DataType, zone *time.Location) string {
	return withNull(t).format(value, style{zone: zone})
}

// FormatResult writes a value as spark-sql prints it, which differs from [Format] for NULL, intervals,
// nested values and bytes that are not UTF-8.
func FormatResult(value any, t DataType, zone *time.Location) string {
	if value == nil {
		return "NULL"
	}
	return domainOf(t).format(value, style{zone: zone, result: true})
}

// Zero returns the value of t that Spark uses where any would do: 0, false, the empty string, the epoch.
func Zero(t DataType) any { return domainOf(t).zero() }

// A domain is all that can be done with the values of one type. Its methods are never given NULL.
type domain interface {
	compare(a, b any) int
	appendKey(key []byte, value any) []byte
	hash(h Hasher, value any)
	size(value any) int64
	holds(value any) bool
	format(value any, s style) string
	zero() any
}

// A style says how values are written.
type style struct {
	zone *time.Location
	// result is for spark-sql's output, and not for a cast.
	result bool
	nested bool
}

var atomicDomains = [...]domain{
	Null: nothing{}, Boolean: booleans{},
	Byte: integers[int8]{}, Short: integers[int16]{}, Integer: integers[int32]{}, Long: integers[int64]{},
	Float: floats[float32]{}, Double: floats[float64]{},
	String: texts{quote: `"`}, Binary: texts{},
	Date: dates{}, Timestamp: timestamps{}, TimestampNTZ: timestamps{zone: time.UTC},
	CalendarInterval: periods{},
}

func domainOf(t DataType) domain {
	switch t := t.(type) {
	case Atomic:
		return atomicDomains[t]
	case DecimalType:
		return decimals{t}
	case YearMonthIntervalType:
		return intervals[int32]{start: t.Start, end: t.End}
	case DayTimeIntervalType:
		return intervals[int64]{start: t.Start, end: t.End}
	case *StructType:
		return newStructs(t)
	case ArrayType:
		return newArrays(t)
	case MapType:
		return maps{newArrays(ArrayType{t.Key, false}), newArrays(ArrayType{t.Value, t.ValueContainsNull})}
	}
	return opaque{}
}

// orNull adds NULL to a domain.
type orNull struct {
	domain
	allowed bool
}

func withNull(t DataType) orNull { return orNull{domainOf(t), true} }

func (d orNull) compare(a, b any) int {
	if a == nil || b == nil {
		return bit(a != nil) - bit(b != nil)
	}
	return d.domain.compare(a, b)
}

func (d orNull) appendKey(key []byte, value any) []byte {
	if value == nil {
		return append(key, 0)
	}
	return d.domain.appendKey(append(key, 1), value)
}

func (d orNull) hash(h Hasher, value any) {
	if value != nil {
		d.domain.hash(h, value)
	}
}

func (d orNull) size(value any) int64 {
	if value == nil {
		return 0
	}
	return d.domain.size(value)
}

func (d orNull) holds(value any) bool {
	if value == nil {
		return d.allowed
	}
	return d.domain.holds(value)
}

func (d orNull) format(value any, s style) string {
	if value == nil {
		return "null"
	}
	return d.domain.format(value, s)
}
