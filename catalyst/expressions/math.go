package expressions

import (
	"cmp"
	"math"

	"github.com/treekit/treekit/catalyst/expressions/internal/strictmath"
	"github.com/treekit/treekit/catalyst/types"
)

// MathFunction is a function from one double to another.
type MathFunction uint8

// The functions of a UnaryMath.
const (
	Sqrt MathFunction = iota
	Exp
	Ln
	Log10
)

var mathFunctions = [...]struct {
	name  string
	apply func(float64) any
}{
	Sqrt:  {"SQRT", func(x float64) any { return math.Sqrt(x) }},
	Exp:   {"EXP", func(x float64) any { return strictmath.Exp(x) }},
	Ln:    {"ln", logarithm(math.Log)},
	Log10: {"LOG10", logarithm(strictmath.Log10)},
}

// logarithm makes a function NULL at zero and below.
func logarithm(log func(float64) float64) func(float64) any {
	return func(x float64) any {
		if x <= 0 {
			return nil
		}
		return log(x)
	}
}

// UnaryMath applies a MathFunction.
type UnaryMath struct {
	Unary
	Function MathFunction
}

// NewUnaryMath returns function(child).
func NewUnaryMath(function MathFunction, child Expression) *UnaryMath {
	return &UnaryMath{Unary{Child: child}, function}
}

// DataType is double.
func (*UnaryMath) DataType() types.DataType { return types.Double }

// InputTypes is one double.
func (*UnaryMath) InputTypes() []types.Expected { return []types.Expected{types.Double} }

// Nullable is true, as in Spark, even for a function that is defined everywhere.
func (*UnaryMath) Nullable() bool { return true }

// PrettyName is the function's.
func (m *UnaryMath) PrettyName() string { return mathFunctions[m.Function].name }

// Compile applies the function.
func (m *UnaryMath) Compile(c *Compiler) Evaluator {
	return Lift1(c, m.Child, mathFunctions[m.Function].apply)
}

// Signum is -1.0, 0.0 or 1.0, by the sign of a number or an interval.
type Signum struct{ Unary }

// NewSignum returns signum(child).
func NewSignum(child Expression) *Signum { return &Signum{Unary{Child: child}} }

// DataType is double.
func (*Signum) DataType() types.DataType { return types.Double }

// InputTypes is a double or an interval.
func (*Signum) InputTypes() []types.Expected {
	return []types.Expected{types.OneOf{types.Double, types.AnyYearMonthInterval, types.AnyDayTimeInterval}}
}

// Nullable is true, as in Spark.
func (*Signum) Nullable() bool { return true }

// PrettyName is SIGNUM or sign.
func (s *Signum) PrettyName() string { return CalledAs(s, "SIGNUM") }

// Compile leaves NaN and both zeros as they are.
func (s *Signum) Compile(c *Compiler) Evaluator {
	return Lift1(c, s.Child, func(v any) float64 {
		x, isDouble := v.(float64)
		switch {
		case !isDouble:
			return float64(cmp.Compare(types.Int64(v), 0))
		case x == 0 || math.IsNaN(x):
			return x
		}
		return math.Copysign(1, x)
	})
}

// Pow raises Left to the power Right.
type Pow struct{ Binary }

// IsTotal marks the node as [Total].
func (*Pow) IsTotal() {}

// NewPow returns pow(base, exponent).
func NewPow(base, exponent Expression) *Pow { return &Pow{Binary{Left: base, Right: exponent}} }

// DataType is double.
func (*Pow) DataType() types.DataType { return types.Double }

// InputTypes is two doubles.
func (*Pow) InputTypes() []types.Expected { return []types.Expected{types.Double, types.Double} }

// PrettyName is POWER or pow.
func (p *Pow) PrettyName() string { return CalledAs(p, "POWER") }

// Compile follows Java, where 1 to an infinite or undefined power is NaN.
func (p *Pow) Compile(c *Compiler) Evaluator { return Lift2(c, p.Left, p.Right, strictmath.Pow) }
