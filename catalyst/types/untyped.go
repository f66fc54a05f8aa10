package types

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"
)

// Compare orders two values of one type.
//
// Deprecated: Use [Ordering].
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

// AppendKey appends bytes that are the same for two values of one type exactly when Compare gives 0.
// The keys of several values in a row make a key for a hash table.
//
// Deprecated: Use [Keying].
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

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
