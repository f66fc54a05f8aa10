package types

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"github.com/treekit/treekit/catalyst/sqlerr"
)

// Decimal is an immutable exact number with a scale, so that 1.5 and 1.50 differ. Its arithmetic never
// rounds or overflows; Fit brings a result to a type. Compare with Cmp or Equal, not with ==.
// The zero value is not a number: use NewDecimal(0, 0).
type Decimal struct{ n *apd.Decimal }

// Rounding says what becomes of the digits that a scale has no room for.
type Rounding uint8

// The ways to round.
const (
	HalfUp Rounding = iota
	TowardZero
	Floor
	Ceiling
	HalfEven
)

// maxExponent keeps a text such as 1e99999 from costing time and memory.
const maxExponent = 2000

// NewDecimal returns unscaled × 10^-scale.
func NewDecimal(unscaled int64, scale int) Decimal { return Decimal{apd.New(unscaled, int32(-scale))} }

// NewBigDecimal is NewDecimal for any number of digits.
func NewBigDecimal(unscaled *big.Int, scale int) Decimal {
	return Decimal{apd.NewWithBigInt(new(apd.BigInt).SetMathBigInt(unscaled), int32(-scale))}
}

// ParseDecimal reads a number such as -1.50 or 2e3. The result has the scale that was written, and
// never a negative one.
func ParseDecimal(text string) (Decimal, bool) {
	if len(text) > maxExponent || strings.Contains(text, ".-") || strings.Contains(text, ".+") {
		return Decimal{}, false
	}
	n, _, err := apd.NewFromString(text)
	if err != nil || n.Form != apd.Finite || n.Exponent > maxExponent {
		return Decimal{}, false
	}
	if n.Exponent < -2*maxExponent { // so small that it rounds to zero in every type
		return NewDecimal(0, maxExponent), true
	}
	d := normalized(n)
	return d.Round(max(d.Scale(), 0), HalfUp), true
}

// DecimalFromFloat returns f with the digits that it prints with. It reports false for NaN and
// the infinities.
func DecimalFromFloat(f float64) (Decimal, bool) {
	return ParseDecimal(strconv.FormatFloat(f, 'e', fractionDigits(f, 64), 64))
}

// normalized takes the sign off a zero.
func normalized(n *apd.Decimal) Decimal {
	n.Negative = n.Negative && !n.IsZero()
	return Decimal{n}
}

// Scale is the number of digits after the point.
func (d Decimal) Scale() int { return int(-d.n.Exponent) }

// Precision is the number of digits, without leading zeros.
func (d Decimal) Precision() int { return int(d.n.NumDigits()) }

// Type returns the smallest type that holds d at its scale.
func (d Decimal) Type() DecimalType { return DecimalType{max(d.Precision(), d.Scale()), d.Scale()} }

// Sign returns -1, 0 or 1.
func (d Decimal) Sign() int { return d.n.Sign() }

// Cmp compares the values, whatever their scales.
func (d Decimal) Cmp(other Decimal) int { return d.n.Cmp(other.n) }

// Equal reports whether both the values and the scales are the same.
func (d Decimal) Equal(other Decimal) bool { return d.Scale() == other.Scale() && d.Cmp(other) == 0 }

// Hash agrees with Equal.
func (d Decimal) Hash() uint64 { return d.n.Coeff.Uint64()*3 + uint64(d.Sign()) }

// Neg returns -d.
func (d Decimal) Neg() Decimal { return normalized(new(apd.Decimal).Neg(d.n)) }

// Add returns d + other.
func (d Decimal) Add(other Decimal) Decimal { return exact((*apd.Context).Add, d, other) }

// Sub returns d - other.
func (d Decimal) Sub(other Decimal) Decimal { return exact((*apd.Context).Sub, d, other) }

// Mul returns d × other.
func (d Decimal) Mul(other Decimal) Decimal { return exact((*apd.Context).Mul, d, other) }

func exact(op func(c *apd.Context, result, x, y *apd.Decimal) (apd.Condition, error), x, y Decimal) Decimal {
	result := new(apd.Decimal)
	// The base context does not round, and fails only for exponents far beyond maxExponent.
	_, _ = op(&apd.BaseContext, result, x.n, y.n)
	return normalized(result)
}

// Quo returns d ÷ divisor at the given scale, rounded once. The divisor must not be zero.
func (d Decimal) Quo(divisor Decimal, scale int, mode Rounding) Decimal {
	var numerator, denominator, remainder apd.BigInt
	shift := scale - d.Scale() + divisor.Scale()
	numerator.Mul(&d.n.Coeff, powerOfTen(max(shift, 0)))
	denominator.Mul(&divisor.n.Coeff, powerOfTen(max(-shift, 0)))
	q := &apd.Decimal{Exponent: int32(-scale), Negative: d.n.Negative != divisor.n.Negative}
	q.Coeff.QuoRem(&numerator, &denominator, &remainder)
	if remainder.Sign() != 0 {
		half := remainder.Add(&remainder, &remainder).Cmp(&denominator)
		if rounders[mode].ShouldAddOne(&q.Coeff, q.Negative, half) {
			q.Coeff.Add(&q.Coeff, powerOfTen(0))
		}
	}
	return normalized(q)
}

var rounders = [...]apd.Rounder{
	HalfUp: apd.RoundHalfUp, TowardZero: apd.RoundDown, Floor: apd.RoundFloor, Ceiling: apd.RoundCeiling,
	HalfEven: apd.RoundHalfEven,
}

func powerOfTen(n int) *apd.BigInt {
	if n <= 18 {
		return apd.NewBigInt(int64(math.Pow10(n)))
	}
	return new(apd.BigInt).Exp(apd.NewBigInt(10), apd.NewBigInt(int64(n)), nil)
}

// Rem returns what is left of d after whole divisions by divisor, with the sign of d.
func (d Decimal) Rem(divisor Decimal) Decimal {
	return d.Sub(d.Quo(divisor, 0, TowardZero).Mul(divisor))
}

var one = NewDecimal(1, 0)

// Round returns d at another scale. A negative scale rounds to tens, hundreds and so on.
func (d Decimal) Round(scale int, mode Rounding) Decimal {
	if scale == d.Scale() {
		return d
	}
	return d.Quo(one, scale, mode)
}

// Fit rounds d half up to the scale of t, and fails if the result has too many digits for t.
func (d Decimal) Fit(t DecimalType) (Decimal, error) {
	rounded := d.Round(t.Scale, HalfUp)
	if rounded.Precision() > t.Precision {
		return Decimal{}, sqlerr.New("NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", "%s does not fit %s", d, t)
	}
	return rounded, nil
}

// Unscaled returns the digits of d as an integer, and reports whether they fit an int64.
func (d Decimal) Unscaled() (int64, bool) {
	var signed apd.BigInt
	signed.Set(&d.n.Coeff)
	if d.n.Negative {
		signed.Neg(&signed)
	}
	return signed.Int64(), signed.IsInt64()
}

// Int64 returns d without its fraction, and reports whether that fits.
func (d Decimal) Int64() (int64, bool) { return d.Round(0, TowardZero).Unscaled() }

// Float64 returns the nearest float64.
func (d Decimal) Float64() float64 {
	f, _ := d.n.Float64() // Out of range, it is the infinity that we want.
	return f
}

// String writes all digits, without an exponent.
func (d Decimal) String() string { return d.n.Text('f') }

// Scientific is String, but for a number below 0.000001, which it writes as Java does: 1.5E-7, 0E-10.
func (d Decimal) Scientific() string {
	if d.Sign() == 0 && d.Scale() > 6 {
		return "0E-" + strconv.Itoa(d.Scale())
	}
	return d.n.Text('G')
}
