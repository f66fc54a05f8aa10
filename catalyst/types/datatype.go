// Package types holds Spark SQL's data types, and the Go values that stand for theirs.
//
//	Type                   Go value
//	Null                   nil, which is also the NULL of every other type
//	Boolean                bool
//	Byte, Short            int8, int16
//	Integer, Long          int32, int64
//	Float, Double          float32, float64
//	DecimalType            Decimal, at the type's scale
//	String                 string
//	Binary                 string, which holds the bytes
//	Date                   int32, days since 1970-01-01
//	Timestamp              int64, microseconds since 1970-01-01 00:00:00 UTC
//	TimestampNTZ           int64, microseconds since 1970-01-01 00:00:00 on a clock without a zone
//	YearMonthIntervalType  int32, months
//	DayTimeIntervalType    int64, microseconds
//	CalendarInterval       Period
//	*StructType, ArrayType Row
//	MapType                Map
//
// Types compare with ==, except that a struct type needs [Equal].
package types

import (
	"strings"

	"github.com/treekit/treekit/catalyst/internal/lists"
)

// Row is the values of a row, a struct or an array.
type Row = []any

// DataType is the type of a column or an expression.
type DataType interface {
	Expected
	// SQL is the type as a statement writes it: DECIMAL(7,2). String gives decimal(7,2).
	SQL() string
	// DefaultSize is the bytes that the planner assumes for one value.
	DefaultSize() int
}

// Atomic is a type without parameters.
type Atomic uint8

// The atomic types. The numeric ones are in order of widening.
const (
	Null Atomic = iota
	Boolean
	Byte
	Short
	Integer
	Long
	Float
	Double
	String
	Date
	Timestamp
	TimestampNTZ
	Binary
	CalendarInterval
)

var atomics = [...]struct {
	name string
	size int
}{
	Null: {"void", 1}, Boolean: {"boolean", 1},
	Byte: {"tinyint", 1}, Short: {"smallint", 2}, Integer: {"int", 4}, Long: {"bigint", 8},
	Float: {"float", 4}, Double: {"double", 8},
	String: {"string", 20}, Date: {"date", 4}, Timestamp: {"timestamp", 8}, TimestampNTZ: {"timestamp_ntz", 8},
	Binary: {"binary", 100}, CalendarInterval: {"interval", 16},
}

func (a Atomic) String() string { return atomics[a].name }

// SQL returns the name in upper case.
func (a Atomic) SQL() string { return strings.ToUpper(a.String()) }

// DefaultSize is the width of a value, and 20 for a string.
func (a Atomic) DefaultSize() int { return atomics[a].size }

// Accepts reports whether t is a.
func (a Atomic) Accepts(t DataType) bool { return t == a }

// Default returns a.
func (a Atomic) Default() DataType { return a }

// Of returns the type that goes with a Go value: an int32 is an Integer and never a Date. It returns
// Null for nil and for any value that is not a boolean, a number or a string.
func Of(value any) DataType {
	switch v := value.(type) {
	case bool:
		return Boolean
	case int8:
		return Byte
	case int16:
		return Short
	case int32:
		return Integer
	case int64:
		return Long
	case float32:
		return Float
	case float64:
		return Double
	case string:
		return String
	case Decimal:
		return v.Type()
	}
	return Null
}

// QuoteIfNeeded puts a name in backquotes unless it is a plain identifier.
func QuoteIfNeeded(name string) string {
	plain := name != ""
	for i, c := range []byte(name) {
		plain = plain && (c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' || i > 0 && '0' <= c && c <= '9')
	}
	if plain {
		return name
	}
	return Quote(name)
}

// Quote puts a name in backquotes.
func Quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// QuoteParts joins the parts of a name with dots, quoting those that need it.
func QuoteParts(parts []string) string {
	return strings.Join(lists.Map(parts, QuoteIfNeeded), ".")
}

// QuoteName joins the parts of a name with dots, quoting all: `spark_catalog`.`default`.`fruit`.
func QuoteName(parts []string) string { return strings.Join(lists.Map(parts, Quote), ".") }
