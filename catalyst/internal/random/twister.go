package random

import "fmt"

const (
	twisterSize  = 624
	twisterShift = 397
)

// Twister is the Mersenne Twister MT19937.
type Twister struct {
	state [twisterSize]uint32
	index int
}

// NewTwister returns a generator whose key is the seed's high half, then its low half.
func NewTwister(seed int64) *Twister {
	g := &Twister{}
	s := &g.state
	s[0] = 19650218
	for i := 1; i < twisterSize; i++ {
		s[i] = 1812433253*(s[i-1]^s[i-1]>>30) + uint32(i)
	}
	i := 1
	stir := func(factor, offset uint32) {
		s[i] = (s[i] ^ (s[i-1]^s[i-1]>>30)*factor) + offset
		if i++; i == twisterSize {
			s[0], i = s[twisterSize-1], 1
		}
	}
	key := [...]uint32{uint32(seed >> 32), uint32(seed)}
	for k := range twisterSize {
		stir(1664525, key[k%2]+uint32(k%2))
	}
	for range twisterSize - 1 {
		stir(1566083941, -uint32(i))
	}
	s[0] = 1 << 31
	return g
}

// UUID returns a version 4 UUID in its usual text form.
func (g *Twister) UUID() string {
	a, b, c, d := g.word(), g.word(), g.word(), g.word()
	const version, variant = 0x4000, 0x8000
	return fmt.Sprintf("%08x-%04x-%04x-%04x-%04x%08x", a, b>>16, b&0x0fff|version, c>>16&0x3fff|variant, c&0xffff, d)
}

// word twists one word of the state and tempers it.
func (g *Twister) word() uint32 {
	s, i := &g.state, g.index
	g.index = (i + 1) % twisterSize
	y := s[i]&(1<<31) | s[g.index]&(1<<31-1)
	y = s[(i+twisterShift)%twisterSize] ^ y>>1 ^ (y&1)*0x9908b0df
	s[i] = y
	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

// Permutation returns the numbers below n in a random order.
func (g *Twister) Permutation(n int) []int {
	order := make([]int, n)
	for i := range order {
		j := g.below(uint32(i + 1))
		order[i] = order[j]
		order[j] = i
	}
	return order
}

// below draws evenly from [0, n), as Java's generators do.
func (g *Twister) below(n uint32) uint32 {
	if n&(n-1) == 0 {
		return uint32(uint64(n) * uint64(g.word()>>1) >> 31)
	}
	for {
		if bits := g.word() >> 1; bits-bits%n+n-1 < 1<<31 {
			return bits % n
		}
	}
}
