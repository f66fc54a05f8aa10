// Package random holds the generators behind rand, randn and uuid. For a given seed each yields
// the sequence that Spark's does.
package random

import (
	"math"
	"math/bits"

	"github.com/treekit/treekit/catalyst/internal/murmur3"
)

// XORShift is Marsaglia's 64-bit xorshift generator, from which numbers are drawn as
// java.util.Random draws them.
type XORShift struct {
	state    uint64
	spare    float64
	hasSpare bool
}

// NewXORShift returns a generator. The seed is hashed, so that neighbouring seeds give
// unrelated sequences.
func NewXORShift(seed int64) *XORShift {
	const scalaArraySeed murmur3.Hash = 0x3c074a61
	bigEndian := bits.ReverseBytes64(uint64(seed))
	low := scalaArraySeed.Long(bigEndian)
	high := low.Long(bigEndian)
	return &XORShift{state: uint64(high)<<32 | uint64(low)}
}

// Float64 returns a number drawn evenly from [0, 1).
func (g *XORShift) Float64() float64 {
	high := g.next(26)
	return float64(high<<27|g.next(27)) / (1 << 53)
}

// Int32 returns any of the values of its type.
func (g *XORShift) Int32() int32 { return int32(g.next(32)) }

// NormFloat64 returns a number from the standard normal distribution. The polar method makes two
// at a time.
func (g *XORShift) NormFloat64() float64 {
	if g.hasSpare {
		g.hasSpare = false
		return g.spare
	}
	for {
		x := 2*g.Float64() - 1
		y := 2*g.Float64() - 1
		// The conversions keep the compiler from fusing the products into the sum.
		if s := float64(x*x) + float64(y*y); s > 0 && s < 1 {
			scale := math.Sqrt(-2 * math.Log(s) / s)
			g.spare, g.hasSpare = y*scale, true
			return x * scale
		}
	}
}

func (g *XORShift) next(width int) uint64 {
	g.state ^= g.state << 21
	g.state ^= g.state >> 35
	g.state ^= g.state << 4
	return g.state & (1<<width - 1)
}
