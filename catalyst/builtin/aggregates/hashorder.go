package aggregates

import (
	"cmp"
	"slices"

	"github.com/treekit/treekit/catalyst/internal/jvmhash"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/internal/murmur3"
)

// Spark promises neither the order of collect_set nor which of several values mode picks: both fall out of
// its hash tables. Sorting by a value's slot gives Spark's answer for values that are not nested,
// unless two of them collide.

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
		hash := jvmhash.Scala(value)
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
	slot := func(value any) uint32 { return uint32(murmur3.Hash(0).Int(jvmhash.Java(value))) % size }
	return func(a, b any) int { return cmp.Compare(slot(a), slot(b)) }
}
