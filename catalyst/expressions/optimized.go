package expressions

import "github.com/treekit/treekit/catalyst/types"

// The nodes of this file have no name in SQL: only the optimizer makes them.

// UnscaledValue is the digits of a decimal of at most 18, as a bigint, which is faster to sum.
type UnscaledValue struct{ Unary }

// NewUnscaledValue returns the digits of child.
func NewUnscaledValue(child Expression) *UnscaledValue { return &UnscaledValue{Unary{Child: child}} }

// DataType is bigint.
func (*UnscaledValue) DataType() types.DataType { return types.Long }

// PrettyName is "UnscaledValue".
func (*UnscaledValue) PrettyName() string { return "UnscaledValue" }

// Compile drops the decimal point.
func (e *UnscaledValue) Compile(c *Compiler) Evaluator {
	return Lift1(c, e.Child, func(d types.Decimal) int64 {
		digits, _ := d.Unscaled()
		return digits
	})
}

// MakeDecimal is the inverse of UnscaledValue.
type MakeDecimal struct {
	Strict
	Child Expression
	Type  types.DecimalType
}

// NewMakeDecimal returns the decimal of type t whose digits are child.
func NewMakeDecimal(child Expression, t types.DecimalType) *MakeDecimal {
	return &MakeDecimal{Child: child, Type: t}
}

// DataType returns Type.
func (e *MakeDecimal) DataType() types.DataType { return e.Type }

// Compile fails if there are too many digits.
func (e *MakeDecimal) Compile(c *Compiler) Evaluator {
	return TryLift1(c, e.Child, func(digits int64) (types.Decimal, error) {
		return types.NewDecimal(digits, e.Type.Scale).Fit(e.Type)
	})
}

// Print writes MakeDecimal(a,17,2).
func (e *MakeDecimal) Print(p *Printer) {
	p.Printf("MakeDecimal(%v,%v,%v)", e.Child, e.Type.Precision, e.Type.Scale)
}

// passThrough is the mixin of a node that has its child's type and, unless it says otherwise, value.
type passThrough struct {
	Node
	Child Expression
}

func (e *passThrough) DataType() types.DataType      { return e.Child.DataType() }
func (e *passThrough) Compile(c *Compiler) Evaluator { return c.Compile(e.Child) }

// NormalizeNaNAndZero gives equal floating-point numbers equal bits, so that they can be hashed.
type NormalizeNaNAndZero struct{ passThrough }

// NewNormalizeNaNAndZero returns child with -0.0 made 0.0, and every NaN the same.
func NewNormalizeNaNAndZero(child Expression) *NormalizeNaNAndZero {
	return &NormalizeNaNAndZero{passThrough{Child: child}}
}

// Compile applies types.NormalizeFloat.
func (e *NormalizeNaNAndZero) Compile(c *Compiler) Evaluator {
	if e.DataType() == types.Float {
		return Lift1(c, e.Child, types.NormalizeFloat[float32])
	}
	return Lift1(c, e.Child, types.NormalizeFloat[float64])
}

// KnownFloatingPointNormalized marks an expression that needs no further NormalizeNaNAndZero.
type KnownFloatingPointNormalized struct{ passThrough }

// NewKnownFloatingPointNormalized returns child with the mark.
func NewKnownFloatingPointNormalized(child Expression) *KnownFloatingPointNormalized {
	return &KnownFloatingPointNormalized{passThrough{Child: child}}
}

// KnownNotNull marks an expression that is never NULL where it stands.
type KnownNotNull struct{ passThrough }

// NewKnownNotNull returns child with the mark.
func NewKnownNotNull(child Expression) *KnownNotNull { return &KnownNotNull{passThrough{Child: child}} }

// Nullable is false.
func (*KnownNotNull) Nullable() bool { return false }
