package layout

import (
	"slices"
	"sync/atomic"
)

// Bits is a set of small integers, one bit for each.
type Bits []uint64

// Has reports whether i is in b.
func (b Bits) Has(i int) bool { return i/64 < len(b) && b[i/64]&(1<<(uint(i)%64)) != 0 }

// Intersects reports whether b and other have a member in common.
func (b Bits) Intersects(other Bits) bool {
	for i := range min(len(b), len(other)) {
		if b[i]&other[i] != 0 {
			return true
		}
	}
	return false
}

// With adds i to b in place, growing it as append does.
func (b Bits) With(i int) Bits {
	for len(b) <= i/64 {
		b = append(b, 0)
	}
	b[i/64] |= 1 << (uint(i) % 64)
	return b
}

// Union adds other to b in place, growing it as append does.
func (b Bits) Union(other Bits) Bits {
	for len(b) < len(other) {
		b = append(b, 0)
	}
	for i, word := range other {
		b[i] |= word
	}
	return b
}

// Set is the patterns in one subtree. It never changes, so that subtrees can share it.
type Set struct {
	Bits Bits
	// Root is the type of the subtree's root. A node and a node that it embeds have one Base
	// between them, and this says whose caches it holds.
	Root *Type
}

// recentSets lets equal sets share memory. A collision only costs an allocation.
var recentSets [1 << 13]atomic.Pointer[Set]

// NewSet returns a Set with a copy of bits.
func NewSet(root *Type, bits Bits) *Set {
	hash := root.seed
	for _, word := range bits {
		hash = mix(hash, word)
	}
	const size = uint64(len(recentSets))
	first, second := &recentSets[hash%size], &recentSets[hash/size%size]
	for _, slot := range [...]*atomic.Pointer[Set]{first, second} {
		if s := slot.Load(); s != nil && s.Root == root && slices.Equal(s.Bits, bits) {
			return s
		}
	}
	s := &Set{Bits: append(make(Bits, 0, len(bits)), bits...), Root: root}
	if !first.CompareAndSwap(nil, s) {
		second.Store(s)
	}
	return s
}
