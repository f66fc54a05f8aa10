package strictmath

import "math"

// wide is a number held as the sum of two doubles, which gives it about 32 digits. A result computed in
// them rounds to the nearest double, as nearly all of Java's do.
type wide struct{ high, low float64 }

func sumOf(a, b float64) wide {
	sum := a + b
	part := sum - a
	return wide{sum, (a - (sum - part)) + (b - part)}
}

func productOf(a, b float64) wide {
	product := float64(a * b)
	return wide{product, math.FMA(a, b, -product)}
}

func (a wide) negated() wide { return wide{-a.high, -a.low} }

func (a wide) plus(b wide) wide {
	sum := sumOf(a.high, b.high)
	return sumOf(sum.high, sum.low+a.low+b.low)
}

func (a wide) times(b wide) wide {
	product := productOf(a.high, b.high)
	return sumOf(product.high, product.low+a.high*b.low+a.low*b.high)
}

func (a wide) over(b wide) wide {
	rough := a.high / b.high
	return sumOf(rough, a.plus(b.times(wide{high: -rough})).high/b.high)
}

var ln2 = wide{0.6931471805599453, 2.3190468138462996e-17}

// lessDoublings takes the nearest multiple of ln 2 off a.
func (a wide) lessDoublings() (rest wide, doublings int) {
	n := math.Round(a.high * math.Log2E)
	return a.plus(ln2.times(wide{high: -n})), int(n)
}

// logOf improves the logarithm of a positive x by a step of Newton's method, for which it sums the Taylor
// series of the exponential.
func logOf(x float64) wide {
	rough := math.Log(x)
	rest, power := wide{high: -rough}.lessDoublings()
	inverse, term := wide{}, wide{high: 1}
	for n := 1.0; n < 20; n++ {
		inverse, term = inverse.plus(term), term.times(rest).over(wide{high: n})
	}
	return inverse.times(wide{high: math.Ldexp(x, power)}).plus(wide{high: -1}).plus(wide{high: rough})
}
