package types

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Ordering returns the function that orders two values of t.
func Ordering(DataType) func(a, b any) int { return Compare }

// Keying returns the function that appends the key of a value of t, as AppendKey describes.
func Keying(DataType) func(key []byte, value any) []byte { return AppendKey }

// Compare orders two values of one type. NULL comes first, NaN is equal to itself and above every
// other number, and -0.0 equals 0.0.
func Compare(a, b any) int {
	if a == nil || b == nil {
		return compareBools(a != nil, b != nil)
	}
	switch a := a.(type) {
	case int32:
		return cmp.Compare(a, b.(int32))
	case int64:
		return cmp.Compare(a, b.(int64))
	case string:
		return strings.Compare(a, b.(string))
	case Decimal:
		return a.Cmp(b.(Decimal))
	case float32, float64:
		// cmp.Compare puts NaN lowest, so compare the negations the other way round.
		return cmp.Compare(-Float64(b), -Float64(a))
	case bool:
		return compareBools(a, b.(bool))
	case Row:
		return slices.CompareFunc(a, b.(Row), Compare)
	}
	return cmp.Compare(Int64(a), Int64(b))
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// AppendKey appends bytes that are the same for two values of one type exactly when Compare gives 0.
// The keys of several values in a row make a key for a hash table.
func AppendKey(key []byte, value any) []byte {
	if value == nil {
		return append(key, 0)
	}
	key = append(key, 1)
	switch v := value.(type) {
	case bool:
		return append(key, byte(compareBools(v, false)))
	case string:
		return append(binary.AppendUvarint(key, uint64(len(v))), v...)
	case float32, float64:
		return binary.LittleEndian.AppendUint64(key, math.Float64bits(NormalizeFloat(Float64(v))))
	case Decimal:
		return append(v.n.Append(key, 'e'), ';')
	case Row:
		key = binary.AppendUvarint(key, uint64(len(v)))
		for _, element := range v {
			key = AppendKey(key, element)
		}
		return key
	}
	return binary.AppendVarint(key, Int64(value))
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

// Zero returns the value of t that Spark uses where any would do: 0, false, the empty string, the epoch.
func Zero(t DataType) any {
	switch t := t.(type) {
	case DecimalType:
		return NewDecimal(0, t.Scale)
	case ArrayType:
		return Row{}
	case *StructType:
		row := make(Row, len(t.Fields))
		for i, field := range t.Fields {
			row[i] = Zero(field.Type)
		}
		return row
	}
	switch t {
	case Null:
		return nil
	case Boolean:
		return false
	case Float:
		return float32(0)
	case Double:
		return 0.0
	case String:
		return ""
	}
	zero, _ := FromInt64(0, t)
	return zero
}
