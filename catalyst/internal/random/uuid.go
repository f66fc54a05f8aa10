package random

import "fmt"

const (
	twisterSize  = 624
	twisterShift = 397
)

// UUIDs draws version 4 UUIDs from the Mersenne Twister MT19937.
type UUIDs struct {
	state [twisterSize]uint32
	index int
}

// NewUUIDs returns a generator whose key is the seed's high half, then its low half.
func NewUUIDs(seed int64) *UUIDs {
	g := &UUIDs{}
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

// Next returns the next UUID in its usual text form.
func (g *UUIDs) Next() string {
	a, b, c, d := g.word(), g.word(), g.word(), g.word()
	const version, variant = 0x4000, 0x8000
	return fmt.Sprintf("%08x-%04x-%04x-%04x-%04x%08x", a, b>>16, b&0x0fff|version, c>>16&0x3fff|variant, c&0xffff, d)
}

// word twists one word of the state and tempers it.
func (g *UUIDs) word() uint32 {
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
