package expressions

import "github.com/treekit/treekit/catalyst/types"

// The nodes of this file have no name in SQL: only the optimizer makes them.

// UnscaledValue is the digits of a decimal of at most 18, as a bigint, which is faster to sum.
type UnscaledValue struct{ Unary }

// IsTotal marks the node as [Total].
func (*UnscaledValue) IsTotal() {}

// NewUnscaledValue returns the digits of child.
func NewUnscaledValue(child Expression) *UnscaledValue { return &UnscaledValue{Unary{Child: child}} }

// DataType is bigint.
func (*UnscaledValue) DataType() types.DataType { return types.Long }

// Print writes UnscaledValue(a) in a plan, and the name in lower case elsewhere.
func (e *UnscaledValue) Print(p *Printer) {
	if p.IsPlan() {
		p.Call("UnscaledValue", e.Child)
	} else {
		p.Call(PrettyName(e), e.Child)
	}
}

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

// IsTotal marks the node as [Total].
func (*MakeDecimal) IsTotal() {}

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
