package layout

import (
	"math/bits"
	"slices"
	"sync/atomic"
)

// Bits is a set of small integers, one bit for each. Copies share what lies past the first few hundred.
type Bits struct {
	low  [lowWords]uint64
	high *[]uint64 // never changed in place
}

const (
	lowWords = 6 // makes a Set one cache line long
	lowBits  = 64 * lowWords
)

// Has reports whether i is in b.
func (b *Bits) Has(i uint) bool {
	if i < lowBits {
		return b.low[i/64]&(1<<(i%64)) != 0
	}
	return b.high != nil && i/64-lowWords < uint(len(*b.high)) && (*b.high)[i/64-lowWords]&(1<<(i%64)) != 0
}

// HasFlag is Has for an i below 64.
func (b *Bits) HasFlag(i uint) bool { return b.low[0]&(1<<i) != 0 }

// AddFlag is Add for an i below 64.
func (b *Bits) AddFlag(i uint) { b.low[0] |= 1 << i }

// RemoveFlag undoes AddFlag.
func (b *Bits) RemoveFlag(i uint) { b.low[0] &^= 1 << i }

// Intersects reports whether b and other have a member in common.
func (b *Bits) Intersects(other *Bits) bool {
	x, y := &b.low, &other.low
	if x[0]&y[0]|x[1]&y[1]|x[2]&y[2]|x[3]&y[3]|x[4]&y[4]|x[5]&y[5] != 0 {
		return true
	}
	if b.high == nil || other.high == nil {
		return false
	}
	for i := range min(len(*b.high), len(*other.high)) {
		if (*b.high)[i]&(*other.high)[i] != 0 {
			return true
		}
	}
	return false
}

// Add puts i in b.
func (b *Bits) Add(i uint) {
	if i < lowBits {
		b.low[i/64] |= 1 << (i % 64)
	} else {
		b.addHigh(i - lowBits)
	}
}

// Union puts the members of other in b.
func (b *Bits) Union(other *Bits) {
	x, y := &b.low, &other.low
	x[0], x[1], x[2], x[3], x[4], x[5] = x[0]|y[0], x[1]|y[1], x[2]|y[2], x[3]|y[3], x[4]|y[4], x[5]|y[5]
	if other.high != nil {
		b.uniteHigh(other.high)
	}
}

func (b *Bits) highWords() []uint64 {
	if b.high == nil {
		return nil
	}
	return *b.high
}

func (b *Bits) addHigh(i uint) {
	b.uniteHigh(new(append(make([]uint64, i/64), 1<<(i%64))))
}

func (b *Bits) uniteHigh(other *[]uint64) {
	if b.high == nil || b.high == other {
		b.high = other
		return
	}
	union := make([]uint64, max(len(*b.high), len(*other)))
	copy(union, *b.high)
	for i, word := range *other {
		union[i] |= word
	}
	b.high = &union
}

// Set is the patterns in one subtree. It never changes, so that subtrees can share it.
type Set struct {
	// Root is the type of the subtree's root. A node and a node that it embeds have one Base
	// between them, and this says whose caches it holds.
	Root Key
	Bits
}

// recentSets lets equal sets share memory. A collision only costs an allocation.
var recentSets [1 << 12]atomic.Pointer[Set]

// Shared returns a Set on the heap that equals s.
func (s *Set) Shared() *Set {
	x, rotate := &s.low, bits.RotateLeft64
	hash := mix(uint64(uintptr(s.Root.word))+x[0]+rotate(x[2], 21)+rotate(x[4], 42), x[1]+rotate(x[3], 21)+rotate(x[5], 42))
	for _, word := range s.highWords() {
		hash = mix(hash, word)
	}
	const size = uint64(len(recentSets))
	first, second := &recentSets[hash%size], &recentSets[hash/size%size]
	if known := first.Load(); s.equals(known) {
		return known
	}
	if known := second.Load(); s.equals(known) {
		return known
	}
	fresh := new(*s)
	if !first.CompareAndSwap(nil, fresh) {
		second.Store(fresh)
	}
	return fresh
}

func (s *Set) equals(other *Set) bool {
	if other == nil || other.Root != s.Root {
		return false
	}
	x, y := &s.low, &other.low
	return (x[0]^y[0])|(x[1]^y[1])|(x[2]^y[2])|(x[3]^y[3])|(x[4]^y[4])|(x[5]^y[5]) == 0 &&
		(s.high == other.high || slices.Equal(s.highWords(), other.highWords()))
}
