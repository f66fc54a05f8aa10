package numbers

import (
	"cmp"
	"math"
	"strings"

	"github.com/treekit/treekit/catalyst/builtin/numbers/internal/strictmath"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/types"
)

var realFunctions = []*function.Definition{
	euler,
	constant("pi", math.Pi, "The ratio of a circle's circumference to its diameter.", "3.141592653589793"),

	ofDouble("sqrt", math.Sqrt, "The square root.", "sqrt(2.25)", "1.5"),
	ofDouble("cbrt", math.Cbrt, "The cube root.", "cbrt(-8)", "-2.0"),
	ofDouble("exp", strictmath.Exp, "e to the power x.", "exp(2)", "7.38905609893065"),
	ofDouble("expm1", math.Expm1, "exp(x) - 1, with all its digits where x is near 0.", "expm1(1e-20)", "1.0E-20"),
	ofDouble("log10", above(0, strictmath.Log10), "The logarithm to base 10, or NULL unless x is positive.", "log10(1000)", "3.0"),
	ofDouble("log2", above(0, func(x float64) float64 { return math.Log(x) / math.Ln2 }),
		"The logarithm to base 2, or NULL unless x is positive.", "log2(8)", "3.0"),
	ofDouble("log1p", above(-1, math.Log1p), "ln(1 + x), with all its digits where x is near 0.", "log1p(1e-20)", "1.0E-20"),
	printedInLowerCase(ofDouble("ln", above(0, math.Log), "The natural logarithm, or NULL unless x is positive.", "ln(e())", "1.0")),
	printedInLowerCase(ofDouble("rint", math.RoundToEven, "The nearest whole number, and the even one of two.", "rint(2.5)", "2.0")),

	ofDouble("sin", strictmath.Sin, "The sine of an angle in radians.", "sin(1)", "0.8414709848078965"),
	ofDouble("cos", strictmath.Cos, "The cosine of an angle in radians.", "cos(pi())", "-1.0"),
	ofDouble("tan", strictmath.Tan, "The tangent of an angle in radians.", "tan(1)", "1.5574077246549023"),
	ofDouble("csc", reciprocal(strictmath.Sin), "1 / sin(x).", "csc(pi() / 2)", "1.0"),
	ofDouble("sec", reciprocal(strictmath.Cos), "1 / cos(x).", "sec(pi())", "-1.0"),
	ofDouble("cot", reciprocal(strictmath.Tan), "1 / tan(x).", "cot(0)", "Infinity"),
	ofDouble("asin", strictmath.Asin, "The angle whose sine is x.", "asin(1)", "1.5707963267948966"),
	ofDouble("acos", strictmath.Acos, "The angle whose cosine is x.", "acos(-1)", "3.141592653589793"),
	ofDouble("atan", strictmath.Atan, "The angle whose tangent is x.", "atan(2)", "1.1071487177940904"),
	ofDouble("sinh", strictmath.Sinh, "The hyperbolic sine.", "sinh(2)", "3.626860407847019"),
	ofDouble("cosh", strictmath.Cosh, "The hyperbolic cosine.", "cosh(2)", "3.7621956910836314"),
	ofDouble("tanh", strictmath.Tanh, "The hyperbolic tangent.", "tanh(2)", "0.9640275800758169"),
	ofDouble("asinh", inverseHyperbolic(1, math.Asinh), "The inverse of sinh.", "asinh(2)", "1.4436354751788103"),
	ofDouble("acosh", inverseHyperbolic(-1, math.Acosh), "The inverse of cosh.", "acosh(2)", "1.3169578969248166"),
	ofDouble("atanh", func(x float64) float64 { return (math.Log1p(x) - math.Log1p(-x)) / 2 },
		"The inverse of tanh.", "atanh(1)", "Infinity"),
	ofDouble("degrees", func(x float64) float64 { return x * (180 / math.Pi) }, "An angle in radians, as degrees.", "degrees(pi() / 2)", "90.0"),
	ofDouble("radians", func(x float64) float64 { return x * (math.Pi / 180) }, "An angle in degrees, as radians.", "radians(90)", "1.5707963267948966"),

	{
		Name: "power", Aliases: []string{"pow"}, Prints: "POWER", Signature: "(base double, exponent double) double",
		Nulls: function.Strict, Traits: function.EntersBranches,
		Doc:      "The base raised to a power.",
		Examples: [][2]string{{"pow(2, 10)", "1024.0"}},
		Eval:     function.Of2(strictmath.Pow),
	},
	{
		Name: "hypot", Prints: "HYPOT", Signature: "(x double, y double) double", Nulls: function.Strict, Traits: function.EntersBranches,
		Doc:      "The distance of the point (x, y) from the origin.",
		Examples: [][2]string{{"hypot(5, 12)", "13.0"}},
		Eval:     function.Of2(strictmath.Hypot),
	},
	{
		Name: "atan2", Prints: "ATAN2", Signature: "(y double, x double) double", Nulls: function.Strict, Traits: function.EntersBranches,
		Doc:      "The angle of the point (x, y), from -pi to pi.",
		Examples: [][2]string{{"atan2(0, -1)", "3.141592653589793"}},
		Eval: function.Of2(func(y, x float64) float64 {
			return strictmath.Atan2(types.NormalizeFloat(y), types.NormalizeFloat(x))
		}),
	},
	{
		Name: "log", Signature: "(base double, x double?) double",
		Doc:      "The logarithm of x to a base, or NULL unless both are positive. Of one argument, the natural logarithm.",
		Examples: [][2]string{{"log(4, 2)", "0.5"}, {"log(1)", "0.0"}},
		Build: func(args function.Args, env expressions.Env) (expression, error) {
			if len(args) == 1 {
				return logarithm.Of(env, euler.Of(env), args[0]), nil
			}
			return logarithm.Of(env, args...), nil
		},
	},
	{
		Name: "signum", Aliases: []string{"sign"}, Prints: "SIGNUM", Signature: "(x double|year_month|day_time) double",
		Nulls: function.StrictOrNull, Traits: function.EntersBranches,
		Doc:      "-1.0, 0.0 or 1.0, by the sign of a number or an interval.",
		Examples: [][2]string{{"sign(-0.5)", "-1.0"}},
		Eval:     function.Of1(signum),
	},
}

var euler = constant("e", math.E, "The base of the natural logarithm.", "2.718281828459045")

var logarithm = &function.Definition{
	Name: "log", Prints: "LOG", Signature: "(base double, x double) double", Nulls: function.StrictOrNull, Traits: function.EntersBranches,
	Eval: function.Of2(func(base, x float64) any {
		if base <= 0 || x <= 0 {
			return nil
		}
		return math.Log(x) / math.Log(base)
	}),
}

func constant(name string, value float64, doc, printed string) *function.Definition {
	return &function.Definition{
		Name: name, Prints: strings.ToUpper(name), Signature: "() double", Nulls: function.NeverNull,
		Doc: doc, Examples: [][2]string{{name + "()", printed}},
		Eval: function.TryN(func(*expressions.Env, []any) (float64, error) { return value, nil }),
	}
}

// ofDouble defines a function from one double to another. As in Spark, it is nullable even if it is
// defined everywhere.
func ofDouble[R any](name string, f func(float64) R, doc, example, result string) *function.Definition {
	return &function.Definition{
		Name: name, Prints: strings.ToUpper(name), Signature: "(x double) double", Nulls: function.StrictOrNull, Traits: function.EntersBranches,
		Doc: doc, Examples: [][2]string{{example, result}}, Eval: function.Of1(f),
	}
}

func printedInLowerCase(d *function.Definition) *function.Definition {
	d.Prints = ""
	return d
}

// above makes a function NULL at a bound and below it.
func above(bound float64, f func(float64) float64) func(float64) any {
	return func(x float64) any {
		if x <= bound {
			return nil
		}
		return f(x)
	}
}

func reciprocal(f func(float64) float64) func(float64) float64 {
	return func(x float64) float64 { return 1 / f(x) }
}

// inverseHyperbolic computes ln(x + sqrt(x*x + term)) as it stands, for Spark's last digits, but not
// where that loses the answer.
func inverseHyperbolic(term float64, exact func(float64) float64) func(float64) float64 {
	return func(x float64) float64 {
		if square := float64(x * x); 1e-6 < square && square < 1e6 {
			return math.Log(x + math.Sqrt(square+term))
		}
		return exact(x)
	}
}

// signum leaves NaN and both zeros as they are.
func signum(v any) float64 {
	x, isDouble := v.(float64)
	switch {
	case !isDouble:
		return float64(cmp.Compare(types.Int64(v), 0))
	case x == 0 || math.IsNaN(x):
		return x
	}
	return math.Copysign(1, x)
}
