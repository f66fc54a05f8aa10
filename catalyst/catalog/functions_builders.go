package catalog

import (
	"unicode/utf8"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// The builders of this first group fit a constructor's shape. They pass nil for an argument that the
// call leaves out.

func nullary[N any, P interface {
	*N
	expression
}]([]expression, expressions.Env) (expression, error) {
	return P(new(N)), nil
}

func unary[N expression](construct func(expression) N) builder {
	return func(args []expression, _ expressions.Env) (expression, error) { return construct(args[0]), nil }
}

func unaryOf[K any, N expression](construct func(K, expression) N, kind K) builder {
	return unary(func(arg expression) N { return construct(kind, arg) })
}

func binary[N expression](construct func(a, b expression) N) builder {
	return func(args []expression, _ expressions.Env) (expression, error) {
		return construct(args[0], args[1]), nil
	}
}

func ternary[N expression](construct func(a, b, c expression) N) builder {
	return func(args []expression, _ expressions.Env) (expression, error) {
		return construct(args[0], args[1], optional(args, 2, nil)), nil
	}
}

func variadic[N expression](construct func(...expression) N) builder {
	return func(args []expression, _ expressions.Env) (expression, error) { return construct(args...), nil }
}

func zoned[N expression](construct func(a, b expression, env expressions.Env) N) builder {
	return func(args []expression, env expressions.Env) (expression, error) {
		return construct(args[0], args[1], env), nil
	}
}

func optional(args []expression, i int, absent expression) expression {
	if i < len(args) {
		return args[i]
	}
	return absent
}

// constant returns the value of an argument that decides what node to build. It must have the type t.
func constant[V any](what string, arg expression, t types.DataType, env expressions.Env) (value V, err error) {
	var v any
	if arg.DataType() == t && expressions.Foldable(arg) {
		if v, err = expressions.Eval(arg, env); err != nil {
			return value, err
		}
	}
	if v == nil {
		return value, sqlerr.New("NON_FOLDABLE_ARGUMENT", "%s must be a constant %s, not %s", what, t, expressions.Quoted(arg))
	}
	return v.(V), nil
}

func castTo(t types.DataType) builder {
	return unary(func(arg expression) expression { return expressions.NewCast(arg, t) })
}

func round(args []expression, _ expressions.Env) (expression, error) {
	return expressions.NewRound(types.HalfUp, args[0], optional(args, 1, expressions.Lit(0))), nil
}

func roundToward(mode types.Rounding) builder {
	return func(args []expression, env expressions.Env) (expression, error) {
		if len(args) == 1 {
			return expressions.NewRoundToWhole(mode, args[0]), nil
		}
		_, err := constant[int32]("the scale", args[1], types.Integer, env)
		return expressions.NewRound(mode, args[0], args[1]), err
	}
}

func seeded[N expression](construct func(seed expression) N) builder {
	return func(args []expression, _ expressions.Env) (expression, error) {
		if !expressions.AllFoldable(args) {
			return nil, unfoldableSeed(args[0])
		}
		return construct(optional(args, 0, nil)), nil
	}
}

func uuid(args []expression, env expressions.Env) (expression, error) {
	node := &expressions.UUID{}
	if len(args) == 0 || expressions.IsNullLiteral(args[0]) {
		return node, nil
	}
	if t := args[0].DataType(); t != types.Integer && t != types.Long || !expressions.Foldable(args[0]) {
		return nil, unfoldableSeed(args[0])
	}
	seed, err := constant[int64]("the seed", expressions.NewCast(args[0], types.Long), types.Long, env)
	return node.WithSeed(seed), err
}

func unfoldableSeed(seed expression) error {
	return sqlerr.New("SEED_EXPRESSION_IS_UNFOLDABLE", "the seed must be a constant integer, not %s", expressions.Quoted(seed))
}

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
		text, _ := constant[string]("the escape", given, types.String, env) // empty on failure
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

func timeField(field expressions.TimeField) builder {
	return func(args []expression, env expressions.Env) (expression, error) {
		return expressions.NewGetTimeField(field, args[0], env), nil
	}
}

func extract(args []expression, env expressions.Env) (expression, error) {
	return expressions.NewExtract(args[0], args[1], env)
}

// shiftDate makes the few casts that date_add and date_sub allow, as their nodes allow none.
func shiftDate[N expression](construct func(date, days expression) N) builder {
	return binary(func(date, days expression) N {
		if t := date.DataType(); t == types.String || t == types.Timestamp {
			date = expressions.NewCast(date, types.Date)
		}
		if days.DataType() == types.String {
			days = expressions.NewCast(days, types.Integer)
		}
		return construct(date, days)
	})
}

func byUnit[N expression](construct func(unit string, a, b expression, env expressions.Env) N) builder {
	return func(args []expression, env expressions.Env) (expression, error) {
		unit, err := constant[string]("the unit", args[0], types.String, env)
		return construct(unit, args[1], args[2], env), err
	}
}

func parseAs(t types.DataType) builder {
	return func(args []expression, env expressions.Env) (expression, error) {
		return expressions.NewParseDatetime(t, args[0], optional(args, 1, nil), env), nil
	}
}

func current(t types.DataType) builder {
	return func(_ []expression, env expressions.Env) (expression, error) {
		return expressions.NewCurrentTime(t, env), nil
	}
}

func count(args []expression, _ expressions.Env) (expression, error) {
	if len(args) == 0 {
		return nil, sqlerr.New("WRONG_NUM_ARGS.WITH_SUGGESTION", "count needs an argument; count(*) counts rows")
	}
	return expressions.NewCount(args...), nil
}

func pick[N expression](construct func(value expression, ignoreNulls bool) N) builder {
	return func(args []expression, env expressions.Env) (expression, error) {
		ignoreNulls, err := ignoresNulls(args, 1, env)
		return construct(args[0], ignoreNulls), err
	}
}

func ignoresNulls(args []expression, i int, env expressions.Env) (bool, error) {
	return constant[bool]("whether to ignore NULLs", optional(args, i, expressions.Lit(false)), types.Boolean, env)
}

func ntile(args []expression, _ expressions.Env) (expression, error) {
	return expressions.NewNTile(optional(args, 0, expressions.Lit(1))), nil
}

func offsetRow[N expression](construct func(input, offset, fallback expression, ignoreNulls bool) N) builder {
	return func(args []expression, env expressions.Env) (expression, error) {
		ignoreNulls, err := ignoresNulls(args, 3, env)
		offset, fallback := optional(args, 1, expressions.Lit(1)), optional(args, 2, expressions.Null(types.Null))
		return construct(args[0], offset, fallback, ignoreNulls), err
	}
}

func nthValue(args []expression, _ expressions.Env) (expression, error) {
	return expressions.NewNthValue(args[0], args[1], false), nil
}
