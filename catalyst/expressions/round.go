package expressions

import (
	"math"
	"strconv"

	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// maxScale lies beyond the digits of any double, so a larger scale changes nothing more.
const maxScale = 400

// Round rounds the number Left to Right digits after the point, or before it if Right is negative.
// It is round, and also ceil and floor with two arguments.
type Round struct {
	Node
	Left, Right Expression
	// Mode is HalfUp, Ceiling or Floor.
	Mode types.Rounding
}

// NewRound returns the number rounded to a scale, which must be a constant.
func NewRound(mode types.Rounding, number, scale Expression) *Round {
	return &Round{Left: number, Right: scale, Mode: mode}
}

// DataType is the number's. A decimal gains a digit for the carry.
func (r *Round) DataType() types.DataType {
	t, ok := r.Left.DataType().(types.DecimalType)
	if !ok {
		return r.Left.DataType()
	}
	scale := intConstant(r.Right)
	kept := max(min(t.Scale, scale), 0)
	return types.Bounded(max(t.IntegerDigits(), -scale)+1+kept, kept)
}

// InputTypes is any number for round and a decimal for the others, and then an int.
func (r *Round) InputTypes() []types.Expected {
	if r.Mode == types.HalfUp {
		return []types.Expected{types.Numeric, types.Integer}
	}
	return []types.Expected{types.AnyDecimal, types.Integer}
}

// CheckInputs demands a constant scale.
func (r *Round) CheckInputs() *Mismatch { return CheckFoldable("scale", r.Right) }

// Nullable is true, as in Spark.
func (*Round) Nullable() bool { return true }

// PrettyName is round, floor, ceil or ceiling.
func (r *Round) PrettyName() string {
	switch r.Mode {
	case types.Floor:
		return "floor"
	case types.Ceiling:
		return CalledAs(r, "ceil")
	default:
		return "round"
	}
}

// Compile rounds the number as it prints, so that the double 0.285 goes to 0.29 although it lies just below.
func (r *Round) Compile(c *Compiler) Evaluator {
	t := r.DataType()
	return TryLift2(c, r.Right, r.Left, func(digits int32, number any) (any, error) {
		scale := int(max(min(digits, maxScale), -maxScale))
		exact, finite := toDecimal(number)
		// A floating-point zero goes on, to lose its sign.
		isZero := number == any(0.0) || number == any(float32(0))
		if !finite || scale >= exact.Scale() && !isZero {
			return number, nil
		}
		rounded := exact.Round(scale, r.Mode)
		switch number.(type) {
		case types.Decimal:
			return rounded.Fit(t.(types.DecimalType))
		case float64:
			return rounded.Float64(), nil
		case float32:
			f, _ := strconv.ParseFloat(rounded.String(), 32) // infinite when out of range
			return float32(f), nil
		}
		return wholeValue(rounded, t)
	})
}

// wholeValue returns a whole number as a value of an integral or an interval type.
func wholeValue(d types.Decimal, t types.DataType) (any, error) {
	n, isInt64 := d.Int64()
	if value, fits := types.FromInt64(n, t); isInt64 && fits {
		return value, nil
	}
	return nil, sqlerr.New("ARITHMETIC_OVERFLOW", "the result is too large for the type %s", t)
}

// RoundToWhole is ceil or floor with one argument.
type RoundToWhole struct {
	Unary
	// Mode is Ceiling or Floor.
	Mode types.Rounding
}

// NewRoundToWhole returns ceil(number) or floor(number).
func NewRoundToWhole(mode types.Rounding, number Expression) *RoundToWhole {
	return &RoundToWhole{Unary{Child: number}, mode}
}

// DataType is a decimal for a decimal, and otherwise bigint.
func (r *RoundToWhole) DataType() types.DataType {
	switch t, ok := r.Child.DataType().(types.DecimalType); {
	case !ok:
		return types.Long
	case t.Scale == 0:
		return t
	default:
		return types.Bounded(t.IntegerDigits()+1, 0)
	}
}

// InputTypes is a double, a decimal or a bigint.
func (*RoundToWhole) InputTypes() []types.Expected {
	return []types.Expected{types.OneOf{types.Double, types.AnyDecimal, types.Long}}
}

// Nullable is true, as in Spark.
func (*RoundToWhole) Nullable() bool { return true }

// PrettyName is FLOOR, CEIL or ceiling.
func (r *RoundToWhole) PrettyName() string {
	if r.Mode == types.Floor {
		return "FLOOR"
	}
	return CalledAs(r, "CEIL")
}

// Compile follows Java for doubles: NaN gives 0, and one past the range of bigint gives its nearer end.
func (r *RoundToWhole) Compile(c *Compiler) Evaluator {
	switch r.Child.DataType() {
	case types.Long:
		return c.Compile(r.Child)
	case types.Double:
		round := math.Ceil
		if r.Mode == types.Floor {
			round = math.Floor
		}
		return Lift1(c, r.Child, func(x float64) int64 {
			switch {
			case math.IsNaN(x):
				return 0
			case x >= math.MaxInt64:
				return math.MaxInt64
			}
			return int64(round(max(x, math.MinInt64)))
		})
	}
	return Lift1(c, r.Child, func(d types.Decimal) types.Decimal { return d.Round(0, r.Mode) })
}
