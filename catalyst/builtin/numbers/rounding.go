package numbers

import (
	"math"
	"strconv"
	"strings"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

var rounding = []*function.Definition{
	toScale(&function.Definition{
		Name: "round", Signature: "(x T:numeric, scale const int = 0) T",
		Doc:      "Rounds to so many digits after the point, or before it if they are negative. A half goes away from zero.",
		Examples: [][2]string{{"round(2.345, 2)", "2.35"}, {"round(-250, -2)", "-300"}},
	}, types.HalfUp),
	toScale(&function.Definition{
		Name: "bround", Signature: "(x T:numeric, scale const int = 0) T",
		Doc:      "Like round, but a half goes to the even digit.",
		Examples: [][2]string{{"bround(2.345, 2)", "2.34"}},
	}, types.HalfEven),
	toward(&function.Definition{
		Name: "ceil", Aliases: []string{"ceiling"},
		Doc:      "Rounds up to a whole number, or to so many digits after the point.",
		Examples: [][2]string{{"ceil(-1.5)", "-1"}, {"ceil(1.01, 1)", "1.1"}},
	}, types.Ceiling, math.Ceil),
	toward(&function.Definition{
		Name:     "floor",
		Doc:      "Rounds down to a whole number, or to so many digits after the point.",
		Examples: [][2]string{{"floor(-1.5)", "-2"}, {"floor(1.09, 1)", "1.0"}},
	}, types.Floor, math.Floor),
}

// maxScale lies beyond the digits of any double, so a larger scale changes nothing more.
const maxScale = 400

// toScale completes a function that rounds to a constant scale.
func toScale(d *function.Definition, mode types.Rounding) *function.Definition {
	d.Traits, d.Type = function.EntersBranches, scaledType
	d.Eval = func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
		t := c.Node().DataType()
		return expressions.TryLift2(c, args[1], args[0], func(scale int32, number any) (any, error) {
			return round(number, int(max(min(scale, maxScale), -maxScale)), mode, t)
		})
	}
	return d
}

// scaledType is the number's type. A decimal gains a digit for the carry.
func scaledType(args function.Args) types.DataType {
	t, ok := args[0].DataType().(types.DecimalType)
	if !ok {
		return args[0].DataType()
	}
	value, _ := expressions.Eval(args[1], expressions.Env{}) // A failure shows again when the call is evaluated.
	scale, _ := value.(int32)
	kept := max(min(t.Scale, int(scale)), 0)
	return types.Bounded(max(t.IntegerDigits(), -int(scale))+1+kept, kept)
}

// round takes the number as it prints, so that the double 0.285 goes to 0.29 although it lies just below.
func round(number any, scale int, mode types.Rounding, t types.DataType) (any, error) {
	exact, finite := types.DecimalOf(number)
	// A floating-point zero goes on, to lose its sign.
	isZero := number == any(0.0) || number == any(float32(0))
	if !finite || scale >= exact.Scale() && !isZero {
		return number, nil
	}
	rounded := exact.Round(scale, mode)
	switch number.(type) {
	case types.Decimal:
		if fitted, err := rounded.Fit(t.(types.DecimalType)); err == nil {
			return fitted, nil
		}
		return nil, sqlerr.New("NUMERIC_VALUE_OUT_OF_RANGE.WITHOUT_SUGGESTION", "%s is rounded to %s, which does not fit %s", exact, rounded, t)
	case float64:
		return rounded.Float64(), nil
	case float32:
		f, _ := strconv.ParseFloat(rounded.String(), 32) // infinite when out of range
		return float32(f), nil
	}
	return types.WholeValue(rounded, t)
}

// toward completes ceil or floor. Each is two functions, which differ in their types and in how they print.
func toward(d *function.Definition, mode types.Rounding, roundDouble func(float64) float64) *function.Definition {
	scaled := toScale(&function.Definition{Name: d.Name, Signature: "(x decimal, scale int) decimal"}, mode)
	whole := &function.Definition{
		Name: d.Name, Prints: strings.ToUpper(d.Name), Signature: "(x double|decimal|bigint) bigint",
		Nulls: function.StrictOrNull, Traits: function.EntersBranches, Type: wholeType,
		Eval: function.Of1(func(v any) any {
			switch v := v.(type) {
			case float64:
				return saturated(roundDouble(v))
			case types.Decimal:
				return v.Round(0, mode)
			}
			return v
		}),
	}
	d.Signature = "(x numeric, scale const int?) numeric"
	d.Build = func(args function.Args, env expressions.Env) (expression, error) {
		if len(args) == 1 {
			return whole.Of(env, args...), nil
		}
		_, err := function.Constant[int32]("the scale", args[1], types.Integer, env)
		return scaled.Of(env, args...), err
	}
	return d
}

func wholeType(args function.Args) types.DataType {
	switch t, ok := args[0].DataType().(types.DecimalType); {
	case !ok:
		return types.Long
	case t.Scale == 0:
		return t
	default:
		return types.Bounded(t.IntegerDigits()+1, 0)
	}
}

// saturated drops the fraction as Java does: NaN gives 0, and a number past the range of bigint its nearer end.
func saturated(x float64) int64 {
	switch {
	case math.IsNaN(x):
		return 0
	case x >= math.MaxInt64:
		return math.MaxInt64
	}
	return int64(max(x, math.MinInt64))
}
