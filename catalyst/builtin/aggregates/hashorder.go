package aggregates

import (
	"cmp"
	"math"
	"slices"

	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/internal/murmur3"
	"github.com/treekit/treekit/catalyst/types"
)

// Spark promises neither the order of collect_set nor which of several values mode picks: both fall out of
// its hash tables. Sorting by a value's slot gives Spark's answer for values that are not nested,
// unless two of them collide.

// hashCode returns the hash that the JVM gives a value, or 0 for one that has no simple hash.
func hashCode(value any) uint32 {
	switch v := value.(type) {
	case bool:
		if v {
			return 1231
		}
		return 1237
	case int8, int16, int32:
		return uint32(types.Int64(v))
	case int64:
		return uint32(v ^ v>>32)
	case float32:
		return math.Float32bits(v)
	case float64:
		return hashCode(int64(math.Float64bits(v)))
	case types.Decimal:
		return scalaHash(v.Float64())
	case string:
		return uint32(murmur3.Seed.Bytes([]byte(v)))
	}
	return 0
}

// scalaHash is hashCode, but the same for a number in every type that can hold it.
func scalaHash(value any) uint32 {
	switch value.(type) {
	case int64, float32, float64:
		if x := types.Float64(value); x == float64(int32(x)) {
			return uint32(int32(x))
		} else if x != math.Trunc(x) && x == float64(float32(x)) {
			return hashCode(float32(x))
		}
	}
	return hashCode(value)
}

// slots returns the size of a hash table that has doubled until its entries take less than a share of it.
func slots(entries int, initial uint32, share float64) uint32 {
	for float64(entries) >= share*float64(initial) {
		initial *= 2
	}
	return initial
}

// inSetOrder returns the values as a Scala set lists them.
func inSetOrder(entries []entry) row {
	size := slots(len(entries), 16, 0.75)
	place := func(value any) uint64 {
		hash := scalaHash(value)
		hash ^= hash >> 16
		return uint64(hash%size)<<32 | uint64(hash^1<<31) // A slot's chain is sorted by the signed hash.
	}
	values := lists.Map(entries, func(e entry) any { return e.value })
	slices.SortStableFunc(values, func(a, b any) int { return cmp.Compare(place(a), place(b)) })
	return values
}

// mapOrder returns the order in which Spark's own hash map lists so many keys.
func mapOrder(keys int) func(a, b any) int {
	size := slots(keys, 64, 0.7)
	slot := func(value any) uint32 { return uint32(murmur3.Hash(0).Int(hashCode(value))) % size }
	return func(a, b any) int { return cmp.Compare(slot(a), slot(b)) }
}
