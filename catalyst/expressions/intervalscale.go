package expressions

import (
	"math"
	"math/big"

	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// ScaleInterval is the interval Left multiplied or divided by the number Right, rounded half up to a
// whole month or microsecond. Spark has a class for each of the four cases, such as MultiplyYMInterval.
type ScaleInterval struct {
	Binary
	// Type is YearMonthInterval or DayTimeInterval.
	Type   types.DataType `tree:"-"`
	Divide bool
}

// IsTotal marks the node as [Total].
func (*ScaleInterval) IsTotal() {}

// NewMultiplyYMInterval returns interval * factor for a year-month interval.
func NewMultiplyYMInterval(interval, factor Expression) *ScaleInterval {
	return &ScaleInterval{Binary{Left: interval, Right: factor}, types.YearMonthInterval, false}
}

// NewMultiplyDTInterval returns interval * factor for a day-time interval.
func NewMultiplyDTInterval(interval, factor Expression) *ScaleInterval {
	return &ScaleInterval{Binary{Left: interval, Right: factor}, types.DayTimeInterval, false}
}

// NewDivideYMInterval returns interval / divisor for a year-month interval.
func NewDivideYMInterval(interval, divisor Expression) *ScaleInterval {
	return &ScaleInterval{Binary{Left: interval, Right: divisor}, types.YearMonthInterval, true}
}

// NewDivideDTInterval returns interval / divisor for a day-time interval.
func NewDivideDTInterval(interval, divisor Expression) *ScaleInterval {
	return &ScaleInterval{Binary{Left: interval, Right: divisor}, types.DayTimeInterval, true}
}

// DataType returns Type.
func (s *ScaleInterval) DataType() types.DataType { return s.Type }

// InputTypes is an interval of the result's kind, and a number.
func (s *ScaleInterval) InputTypes() []types.Expected {
	if s.Type == types.YearMonthInterval {
		return []types.Expected{types.AnyYearMonthInterval, types.Numeric}
	}
	return []types.Expected{types.AnyDayTimeInterval, types.Numeric}
}

// Print writes (interval * factor) or (interval / divisor).
func (s *ScaleInterval) Print(p *Printer) {
	if s.Divide {
		p.Infix(s.Left, "/", s.Right)
	} else {
		p.Infix(s.Left, "*", s.Right)
	}
}

// Compile computes exactly, unless the number is a float or a double.
func (s *ScaleInterval) Compile(c *Compiler) Evaluator {
	floating := types.IsFloating(s.Right.DataType())
	return TryLift2(c, s.Left, s.Right, func(interval, number any) (any, error) {
		amount := types.NewDecimal(types.Int64(interval), 0)
		by, finite := toDecimal(number)
		switch {
		case s.Divide && finite && by.Sign() == 0:
			return nil, sqlerr.New("INTERVAL_DIVIDED_BY_ZERO", "an interval is divided by zero")
		case floating:
			return s.scaleFloating(float64(types.Int64(interval)), number)
		case s.Divide:
			return types.WholeValue(amount.Quo(by, 0, types.HalfUp), s.Type)
		}
		return types.WholeValue(amount.Mul(by).Round(0, types.HalfUp), s.Type)
	})
}

func (s *ScaleInterval) scaleFloating(amount float64, number any) (any, error) {
	by, isDouble := number.(float64)
	if !isDouble {
		by = float64(number.(float32))
	}
	scaled := amount * by
	if s.Divide {
		scaled = amount / by
	}
	if math.IsNaN(scaled) || math.IsInf(scaled, 0) {
		return nil, sqlerr.New("ARITHMETIC_OVERFLOW", "an interval cannot be %v", scaled)
	}
	whole, _ := big.NewFloat(math.Round(scaled)).Int(nil)
	return types.WholeValue(types.NewBigDecimal(whole, 0), s.Type)
}
