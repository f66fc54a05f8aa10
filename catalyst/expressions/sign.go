package expressions

import (
	"math"

	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// signed is the mixin of a function that changes at most the sign of a number or an interval.
type signed struct{ Unary }

// IsTotal marks the node as [Total].
func (*signed) IsTotal() {}

func (s *signed) DataType() types.DataType   { return s.Child.DataType() }
func (*signed) InputTypes() []types.Expected { return []types.Expected{types.NumericOrInterval} }

// UnaryMinus is -child.
type UnaryMinus struct{ signed }

// NewUnaryMinus returns -child.
func NewUnaryMinus(child Expression) *UnaryMinus { return &UnaryMinus{signed{Unary{Child: child}}} }

// Compile fails for the least value of a type, which has no opposite.
func (e *UnaryMinus) Compile(c *Compiler) Evaluator {
	t, overflow := e.DataType(), "ARITHMETIC_OVERFLOW"
	if types.IsInterval(t) {
		overflow = "INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION"
	}
	return TryLift1(c, e.Child, func(v any) (any, error) { return negated(v, t, overflow) })
}

// Print writes -a or (- a).
func (e *UnaryMinus) Print(p *Printer) {
	if p.IsPlan() {
		p.Printf("-%v", e.Child)
		return
	}
	p.Printf("(- %v)", e.Child)
}

func negated(value any, t types.DataType, overflowClass string) (any, error) {
	switch v := value.(type) {
	case float32:
		return -v, nil
	case float64:
		return -v, nil
	case types.Decimal:
		return v.Neg(), nil
	}
	n := types.Int64(value)
	if result, fits := types.FromInt64(-n, t); fits && n != math.MinInt64 {
		return result, nil
	}
	return nil, sqlerr.New(overflowClass, "%s has no opposite in %s", types.Format(value, t, nil), t)
}

// UnaryPositive is +child.
type UnaryPositive struct{ signed }

// NewUnaryPositive returns +child.
func NewUnaryPositive(child Expression) *UnaryPositive {
	return &UnaryPositive{signed{Unary{Child: child}}}
}

// Replacement is the child.
func (e *UnaryPositive) Replacement() Expression { return e.Child }

// Print writes positive(a) or (+ a).
func (e *UnaryPositive) Print(p *Printer) {
	if p.IsPlan() {
		p.Call("positive", e.Child)
		return
	}
	p.Printf("(+ %v)", e.Child)
}

// Abs is a number or an interval without its sign.
type Abs struct{ signed }

// NewAbs returns abs(child).
func NewAbs(child Expression) *Abs { return &Abs{signed{Unary{Child: child}}} }

// Compile fails where UnaryMinus does.
func (e *Abs) Compile(c *Compiler) Evaluator {
	t := e.DataType()
	return TryLift1(c, e.Child, func(v any) (any, error) {
		if math.Signbit(types.Float64(v)) {
			return negated(v, t, "ARITHMETIC_OVERFLOW")
		}
		return v, nil
	})
}
