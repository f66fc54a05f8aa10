package text

import (
	"strings"

	"github.com/treekit/treekit/catalyst/builtin/datetime"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/internal/memo"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

var formats = []*function.Definition{
	vetted(checkArgumentIndex, &function.Definition{
		Name: "format_string", Aliases: []string{"printf"}, Signature: "(format string, values any...) string",
		Doc:      "Fills in a format as Java's String.format does. The conversions %a, %h and %t are not supported.",
		Examples: [][2]string{{"format_string('%-5s|%,d|%06.2f', 'tea', 12000, 2.5D)", "tea  |12,000|002.50"}},
		Nullable: func(args function.Args) bool { return expressions.Nullable(args[0]) },
		Eval: func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
			valueTypes := lists.Map(args[1:], expression.DataType)
			return function.Lenient(func(env *environment, v []any) (any, error) {
				if v[0] == nil {
					return v[0], nil
				}
				return printf(env, v[0].(string), v[1:], valueTypes)
			})(c, args)
		},
	}),
	{
		Name: "format_number", Signature: "(x numeric, format int|string) string", Nulls: function.StrictOrNull, Traits: function.ExactTypes,
		Doc:      "A number with commas and so many decimals, or by a pattern of Java's DecimalFormat. Ties round to the even digit.",
		Examples: [][2]string{{"format_number(1234.565, 2), format_number(-0.25, '0.0%;(0.0%)')", "1,234.56\t(25.0%)"}},
		Eval:     formatNumber,
	},
	toChar("to_char"), toChar("to_varchar"),
	toNumber("to_number", "The decimal that a string stands for in a format such as to_char takes.", "'$1,204.5-', '$9,999.99MI'", "-1204.50", true),
	toNumber("try_to_number", "to_number, with NULL for a string that does not fit the format.", "'1204', '999'", "NULL", false),
}

func checkArgumentIndex(args function.Args, _ environment) error {
	if format, ok := args[0].(*expressions.Literal); ok && strings.Contains(expressions.String(format), "%0$") {
		return sqlerr.New("INVALID_PARAMETER_VALUE.ZERO_INDEX", "the values of a format are counted from %%1$, so there is no %%0$")
	}
	return nil
}

func formatNumber(c *expressions.Compiler, args function.Args) expressions.Evaluator {
	parse := memo.Last(parseDecimalFormat)
	return expressions.TryLift2(c, args[0], args[1], func(x, format any) (text any, _ error) {
		pattern, isPattern := format.(string)
		parsed, err := parse(pattern)
		if err != nil {
			return nil, err
		}
		if !isPattern {
			parsed.leastDecimals = min(int(format.(int32)), maxDecimals)
			parsed.mostDecimals = parsed.leastDecimals
		}
		if parsed.leastDecimals >= 0 {
			text = parsed.format(x)
		}
		return text, nil
	})
}

func toChar(name string) *function.Definition {
	return &function.Definition{
		Name: name, Signature: "(value decimal|timestamp|binary, format string) string",
		Doc: "A number in a format made of 0 and 9 for digits, a point or D, commas or G, $, and S, MI or PR for the sign. " +
			"A date or a timestamp takes the patterns of date_format, and a binary takes hex, base64 or utf-8.",
		Examples: [][2]string{{name + "(-1204.5, '9,999.99PR'), " + name + "(x'6F6B', 'base64')", "<1,204.50>\tb2s="}},
		Build: func(args function.Args, env environment) (expression, error) {
			switch {
			case types.IsDatetime(args[0].DataType()):
				return datetime.DateFormat.Of(env, args...), nil
			case !isBinary(args[0]):
				return numberToChar.Build(args, env)
			}
			call, err := binaryToChar(args, env)
			if err == nil && name != "to_char" {
				call = expressions.WithFunctionAlias(call, name) // Spark keeps the other name for binaries alone.
			}
			return call, err
		},
	}
}

func binaryToChar(args function.Args, env environment) (expression, error) {
	format, err := function.Constant[string]("the format", args[1], types.String, env)
	switch {
	case err != nil && args[1].DataType() == types.String && expressions.Foldable(args[1]):
		return nil, sqlerr.New("INVALID_PARAMETER_VALUE.NULL", "the format of a binary must not be NULL")
	case err != nil:
		return nil, err
	case strings.EqualFold(format, "hex"):
		return toHex.Of(env, args[0]), nil
	case strings.EqualFold(format, "base64"):
		return toBase64.Of(env, args[0]), nil
	case strings.EqualFold(format, "utf-8"):
		return decode.Of(env, args...), nil
	}
	return nil, sqlerr.New("INVALID_PARAMETER_VALUE.BINARY_FORMAT", "the format of a binary must be hex, base64 or utf-8, not %q", format)
}

var numberToChar = vetted(checkPicture, &function.Definition{
	Name: "to_char", Signature: "(x decimal, format const string) string", Nulls: function.Strict,
	Eval: withPicture(func(p *picture, x types.Decimal) (any, error) { return p.format(x), nil }),
})

func toNumber(name, doc, example, result string, strict bool) *function.Definition {
	nulls := function.StrictOrNull
	if strict {
		nulls = function.Strict
	}
	return vetted(func(args function.Args, env environment) error {
		if t := pictureType(args, env); t.Precision > types.MaxPrecision {
			return sqlerr.New("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "the format has %d digits, and a decimal at most %d", t.Precision, types.MaxPrecision)
		}
		return checkPicture(args, env)
	}, &function.Definition{
		Name: name, Signature: "(s string, format const string) decimal", Nulls: nulls,
		Doc:      doc,
		Examples: [][2]string{{name + "(" + example + ")", result}},
		Type:     func(args function.Args) types.DataType { return pictureType(args, environment{}) },
		Eval: withPicture(func(p *picture, s string) (number any, err error) {
			if x, ok := p.parse(s); ok {
				number = x
			} else if strict {
				err = sqlerr.New("INVALID_FORMAT.MISMATCH_INPUT", "%.100q does not fit the format; try_to_number gives NULL for such a string", s)
			}
			return number, err
		}),
	})
}

func checkPicture(args function.Args, env environment) (err error) {
	if format, ok := constantText(args[1], env); ok {
		_, err = parsePicture(format)
	}
	return err
}

func pictureType(args function.Args, env environment) types.DecimalType {
	format, _ := constantText(args[1], env)
	if p, err := parsePicture(format); err == nil {
		return types.DecimalType{Precision: p.width + p.scale, Scale: p.scale}
	}
	return types.UserDefaultDecimal
}

func withPicture[A any](f func(*picture, A) (any, error)) function.Eval {
	return func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
		parse := memo.Last(parsePicture)
		return expressions.TryLift2(c, args[0], args[1], func(value A, format string) (any, error) {
			p, err := parse(format)
			if err != nil {
				return nil, err
			}
			return f(p, value)
		})
	}
}
