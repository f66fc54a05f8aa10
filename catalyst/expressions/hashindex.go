package expressions

import "math/bits"

// scanUpTo is the length up to which scanning a list is faster than hashing its items.
const scanUpTo = 12

// hashIndex finds the items of a list by their hashes. Unlike a map it is one allocation, and is cloned
// by one copy, which counts since rules build sets all the time. A short list has none.
//
// It is a table with linear probing, at most half full, of positions counted from one.
type hashIndex []int32

// find returns the position of an item that has the hash and matches, or -1.
func (x hashIndex) find(hash uint64, matches func(position int) bool) int {
	for slot := x.home(hash); x[slot] != 0; slot = x.next(slot) {
		if i := int(x[slot]) - 1; matches(i) {
			return i
		}
	}
	return -1
}

// added returns the index of a list that has just grown to n items, and is expected to reach capacity.
func (x hashIndex) added(n, capacity int, hashAt func(position int) uint64) hashIndex {
	if n <= scanUpTo {
		return nil
	}
	first := n - 1
	if 2*n > len(x) {
		x, first = make(hashIndex, 2<<bits.Len(uint(capacity))), 0
	}
	for i := first; i < n; i++ {
		slot := x.home(hashAt(i))
		for x[slot] != 0 {
			slot = x.next(slot)
		}
		x[slot] = int32(i + 1)
	}
	return x
}

// home scatters the hash, since the ids of a table's columns are consecutive.
func (x hashIndex) home(hash uint64) int {
	slot, _ := bits.Mul64(hash*0x9E3779B97F4A7C15, uint64(len(x)))
	return int(slot)
}

func (x hashIndex) next(slot int) int { return (slot + 1) & (len(x) - 1) }
