package treetest

import (
	"math/bits"

	"pgregory.net/rapid"
)

// dice makes even choices from rapid's coin, as its integers lean too far towards small values
// to honour weights. When rapid shrinks the coins to false, each choice goes to its first case.
type dice struct{ t *rapid.T }

var coin = rapid.Bool()

func (d dice) bits(n int) (x uint64) {
	for range n {
		if x <<= 1; coin.Draw(d.t, "") {
			x |= 1
		}
	}
	return x
}

// below returns a number from 0 to n-1.
func (d dice) below(n int) int {
	width := bits.Len(uint(n - 1))
	if n&(n-1) != 0 {
		width += 3 // which evens out the rounding to within an eighth
	}
	high, _ := bits.Mul64(d.bits(width)<<(64-width), uint64(n))
	return int(high)
}

func (d dice) oneIn(n int) bool { return d.below(n) == n-1 }

// pick returns an index, each as often as its weight says. One weight at least is positive.
func (d dice) pick(weights []float64) (index int) {
	const width = 14
	var total float64
	for _, w := range weights {
		total += w
	}
	rest := (float64(d.bits(width)) + 0.5) / (1 << width) * total
	for i, w := range weights {
		if w > 0 && rest >= 0 {
			index, rest = i, rest-w
		}
	}
	return index
}
