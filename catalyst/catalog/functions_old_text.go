package catalog

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"unicode/utf8"
)

var _ = undefined(
	// Strings.
	fn(1, 1, unary(expressions.NewUpper), "upper", "ucase"),
	fn(1, 1, unary(expressions.NewLower), "lower", "lcase"),
	fn(1, 1, unary(expressions.NewLength), "length", "len", "char_length", "character_length"),
	fn(0, Variadic, variadic(expressions.NewConcat), "concat"),
	fn(1, Variadic, variadic(expressions.NewConcatWs), "concat_ws"),
	fn(2, 3, ternary(expressions.NewSubstring), "substring", "substr"),
	fn(2, 2, binary(expressions.NewLeft), "left"),
	fn(2, 2, binary(expressions.NewRight), "right"),
	fn(1, 2, trim(expressions.TrimBoth), "trim"),
	fn(1, 2, trim(expressions.TrimLeading), "ltrim"),
	fn(1, 2, trim(expressions.TrimTrailing), "rtrim"),
	fn(2, 3, ternary(expressions.NewStringReplace), "replace"),
	fn(2, 3, ternary(expressions.NewStringLPad), "lpad"),
	fn(2, 3, ternary(expressions.NewStringRPad), "rpad"),
	fn(2, 2, binary(expressions.NewStringInstr), "instr"),
	fn(2, 2, binary(expressions.NewStartsWith), "startswith"),
	fn(2, 2, binary(expressions.NewEndsWith), "endswith"),
	fn(2, 2, binary(expressions.NewContains), "contains"),
	fn(2, 3, withEscape(expressions.NewLike), "like"),
	fn(2, 3, withEscape(expressions.NewILike), "ilike"),
	fn(2, 2, binary(expressions.NewRLike), "rlike", "regexp", "regexp_like"),
	fn(2, 3, ternary(expressions.NewRegExpExtract), "regexp_extract"),
	fn(3, 4, regexpReplace, "regexp_replace"),
)

// trim takes the characters to remove, if they are given, before the string.
func trim(side expressions.TrimSide) builder {
	return func(args []expression, _ expressions.Env) (expression, error) {
		if len(args) == 1 {
			return expressions.NewStringTrim(side, args[0], nil), nil
		}
		return expressions.NewStringTrim(side, args[1], args[0]), nil
	}
}

func withEscape[N expression](construct func(s, pattern expression, escape rune) N) builder {
	return func(args []expression, env expressions.Env) (expression, error) {
		given := optional(args, 2, expressions.Lit(string(expressions.DefaultEscape)))
		text, _ := function.Constant[string]("the escape", given, types.String, env) // empty on failure
		if utf8.RuneCountInString(text) != 1 {
			return nil, sqlerr.New("INVALID_ESCAPE_CHAR", "the escape must be one constant character, not %s", expressions.Quoted(given))
		}
		return construct(args[0], args[1], []rune(text)[0]), nil
	}
}

func regexpReplace(args []expression, _ expressions.Env) (expression, error) {
	position := optional(args, 3, expressions.Lit(1))
	return &expressions.RegExpReplace{Source: args[0], Pattern: args[1], With: args[2], Position: position}, nil
}
