// Package strictmath computes the functions whose last digits in Go differ from those of Java's
// StrictMath, which Spark uses. Plans show folded constants in full, so the last digit matters.
package strictmath

import "math"

// Each product below is converted, which keeps the compiler from fusing it with a sum.

// Exp returns e**x by the reduction and the polynomial of fdlibm, where math.Exp may use another.
func Exp(x float64) float64 {
	const (
		ln2High = 6.93147180369123816490e-01
		ln2Low  = 1.90821492927058770002e-10
	)
	if size := math.Abs(x); !(0x1p-28 <= size && size <= 708) {
		return math.Exp(x)
	}
	k := math.Round(x * math.Log2E)
	high, low := x-float64(k*ln2High), float64(k*ln2Low)
	r := high - low
	c := expKernel(r)
	return math.Ldexp(1-((low-r*c/(2-c))-high), int(k))
}

// expKernel returns the c for which e**r is 1 + r + r*c/(2-c), where r is at most half of ln 2.
func expKernel(r float64) float64 {
	square, series := r*r, 0.0
	for _, coefficient := range [...]float64{
		4.13813679705723846039e-08, -1.65339022054652515390e-06, 6.61375632143793436117e-05,
		-2.77777777770155933842e-03, 1.66666666666666019037e-01,
	} {
		series = float64(square * (coefficient + series))
	}
	return r - series
}

// Log10 returns the decimal logarithm of a positive x. Unlike math.Log10, it is exact at powers of ten.
func Log10(x float64) float64 {
	const (
		log2High = 3.01029995663611771306e-01
		log2Low  = 3.69423907715893078616e-13
	)
	fraction, exponent := math.Frexp(x)
	if x >= 1 {
		fraction, exponent = 2*fraction, exponent-1
	}
	n := float64(exponent)
	return float64(n*log2Low) + float64(math.Log10E*math.Log(fraction)) + float64(n*log2High)
}

// Pow returns x**y. Like fdlibm, it takes y*ln(x) to twice the digits, so that all the error comes from
// expKernel. That of math.Pow grows with the exponent.
func Pow(x, y float64) float64 {
	if math.IsNaN(y) || math.Abs(x) == 1 && math.IsInf(y, 0) {
		return math.NaN()
	}
	rough := math.Pow(x, y)
	if size := math.Abs(rough); y == 0 || y == 2 || y == 0.5 || math.Abs(y) == 1 || !(0 < size && size <= math.MaxFloat64) {
		return rough
	}
	r, power := logOf(math.Abs(x)).times(wide{high: y}).lessDoublings()
	c := expKernel(r.high)
	excess := r.high*c/(c-2) - (r.low + float64(r.high*r.low))
	return math.Copysign(math.Ldexp(1-(excess-r.high), power), rough)
}
