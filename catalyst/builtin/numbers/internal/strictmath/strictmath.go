// Package strictmath computes the functions whose last digits in Go differ from those of Java's
// StrictMath, which Spark uses. Plans show folded constants in full, so the last digit matters.
package strictmath

import (
	"math"
	"math/big"
)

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
	square, series := r*r, 0.0
	for _, coefficient := range [...]float64{
		4.13813679705723846039e-08, -1.65339022054652515390e-06, 6.61375632143793436117e-05,
		-2.77777777770155933842e-03, 1.66666666666666019037e-01,
	} {
		series = float64(square * (coefficient + series))
	}
	c := r - series
	return math.Ldexp(1-((low-r*c/(2-c))-high), int(k))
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

// maxWholePower bounds the part of an exponent that Pow multiplies out.
const maxWholePower = 1 << 16

// Pow returns x**y. The rounding errors of math.Pow grow with the exponent, so the whole part of that
// is multiplied out in 128 bits. A whole power is then correctly rounded, as most of Java's are.
func Pow(x, y float64) float64 {
	if math.IsNaN(y) || math.Abs(x) == 1 && math.IsInf(y, 0) {
		return math.NaN()
	}
	rough := math.Pow(x, y)
	if size := math.Abs(y); size <= 1 || y == 2 || size > maxWholePower || rough == 0 || math.IsInf(rough, 0) || math.IsNaN(rough) {
		return rough
	}
	whole, fraction := math.Modf(y)
	wide := func(f float64) *big.Float { return big.NewFloat(f).SetPrec(128) }
	result, factor := wide(math.Pow(x, fraction)), wide(x)
	if y < 0 {
		factor.Quo(wide(1), factor)
	}
	for n := int(math.Abs(whole)); n > 0; n /= 2 {
		if n%2 == 1 {
			result.Mul(result, factor)
		}
		factor.Mul(factor, factor)
	}
	rounded, _ := result.Float64()
	return rounded
}
