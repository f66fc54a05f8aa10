package strictmath

import "math"

// The hyperbolic functions use the identities that fdlibm does, over the same ranges.

// saturated is where exp(-x) no longer counts beside exp(x).
const saturated = 22

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	size, half := math.Abs(x), math.Copysign(0.5, x)
	switch t := math.Expm1(size); {
	case size < 1:
		return half * (2*t - t*t/(t+1))
	case size < saturated:
		return half * (t + t/(t+1))
	}
	return math.Copysign(halfExp(size), x)
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	size := math.Abs(x)
	switch t := math.Expm1(size); {
	case size < math.Ln2/2:
		return 1 + t*t/(2*(1+t))
	case size < saturated:
		return Exp(size)/2 + 0.5/Exp(size)
	}
	return halfExp(size)
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	size := math.Abs(x)
	if size < 1 {
		t := math.Expm1(-2 * size)
		return math.Copysign(t/(t+2), x)
	}
	return math.Copysign(1-2/(math.Expm1(2*size)+2), x)
}

// halfExp returns exp(x)/2, also where exp(x) itself overflows.
func halfExp(x float64) float64 {
	if whole := Exp(x); !math.IsInf(whole, 0) {
		return whole / 2
	}
	root := Exp(x / 2)
	return root / 2 * root
}
