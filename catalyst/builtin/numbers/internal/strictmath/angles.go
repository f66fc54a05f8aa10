package strictmath

import "math"

// isOrdinary reports whether sinCos gains anything for x. Package math is exact for smaller ones, and
// reduces larger ones better.
func isOrdinary(x float64) bool { return 0x1p-27 < math.Abs(x) && math.Abs(x) < 0x1p40 }

// sinCos takes whole quarter turns off x, and sums the Taylor series of the rest.
func sinCos(x float64) (sin, cos wide) {
	quarters, rest := math.Round(x/(math.Pi/2)), wide{high: x}
	for _, part := range [...]float64{1.5707963267948966, 6.123233995736766e-17, -1.4973849048591698e-33} {
		rest = rest.plus(productOf(-quarters, part))
	}
	term := wide{high: 1}
	for n := 1.0; n < 22; n += 2 {
		cos = cos.plus(term)
		term = term.times(rest).over(wide{high: n})
		sin = sin.plus(term)
		term = term.times(rest).over(wide{high: -n - 1})
	}
	for range int64(quarters) & 3 {
		sin, cos = cos, sin.negated()
	}
	return sin, cos
}

func ofAngle(x float64, rough func(float64) float64, exact func(sin, cos wide) wide) float64 {
	if !isOrdinary(x) {
		return rough(x)
	}
	return exact(sinCos(x)).high
}

// Sin returns the sine of x.
func Sin(x float64) float64 { return ofAngle(x, math.Sin, func(sin, _ wide) wide { return sin }) }

// Cos returns the cosine of x.
func Cos(x float64) float64 { return ofAngle(x, math.Cos, func(_, cos wide) wide { return cos }) }

// Tan returns the tangent of x.
func Tan(x float64) float64 { return ofAngle(x, math.Tan, wide.over) }

// angleOf improves the angle of the point (x, y) by a step of Newton's method.
func angleOf(y, x wide) float64 {
	angle := math.Atan2(y.high, x.high)
	sin, cos := sinCos(angle)
	step := y.times(cos).plus(x.times(sin).negated()).high / x.times(cos).plus(y.times(sin)).high
	if angle == 0 || !(math.Abs(step) < 1e-12) {
		return angle
	}
	return angle + step
}

// leg returns the square root of 1 - x*x.
func leg(x float64) wide {
	square := productOf(-x, x).plus(wide{high: 1})
	root := math.Sqrt(square.high)
	if root == 0 {
		return wide{}
	}
	return sumOf(root, square.plus(productOf(-root, root)).high/(2*root))
}

// Atan returns the angle whose tangent is x.
func Atan(x float64) float64 { return angleOf(wide{high: x}, wide{high: 1}) }

// Atan2 returns the angle of the point (x, y). Like fdlibm, it rounds their quotient first.
func Atan2(y, x float64) float64 {
	angle := Atan(math.Abs(y / x))
	if x == 0 || math.IsNaN(angle) {
		return math.Atan2(y, x)
	}
	if x < 0 {
		angle = math.Pi - (angle - 1.2246467991473532e-16)
	}
	return math.Copysign(angle, y)
}

// Asin returns the angle whose sine is x.
func Asin(x float64) float64 { return angleOf(wide{high: x}, leg(x)) }

// Acos returns the angle whose cosine is x.
func Acos(x float64) float64 { return angleOf(leg(x), wide{high: x}) }

// Hypot returns the square root of x*x + y*y.
func Hypot(x, y float64) float64 {
	rough := math.Hypot(x, y)
	if !(0x1p-450 < rough && rough < 0x1p450) {
		return rough
	}
	return rough + productOf(x, x).plus(productOf(y, y)).plus(productOf(-rough, rough)).high/(2*rough)
}
