package text

import (
	"slices"
	"strings"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

var joins = []*function.Definition{
	{
		Name: "concat", Signature: "(values T:string|binary|array...) T",
		Doc:      "Joins strings, binaries or arrays, and is NULL if one of them is. It is also the operator ||.",
		Examples: [][2]string{{"concat('route ', 66), array(1) || array(2.5)", "route 66\t[1.0,2.5]"}},
		Build:    function.NodeN(expressions.NewConcat),
	},
	{
		Name: "concat_ws", Signature: "(separator string, values array<string>|string...) string",
		Doc:      "Joins strings and the elements of arrays with a separator between them, and skips NULLs.",
		Examples: [][2]string{{"concat_ws('/', 'usr', NULL, array('local', 'bin'))", "usr/local/bin"}},
		Nullable: func(args function.Args) bool { return expressions.Nullable(args[0]) },
		Eval: function.Lenient(func(env *environment, v []any) (any, error) {
			if v[0] == nil {
				return v[0], nil
			}
			return join(env, appendStrings(nil, v[1:]), v[0].(string))
		}),
	},
	{
		Name: "elt", Signature: "(n int, first S:string|binary, rest S...) S", Traits: function.NotFoldable, InPlans: "true",
		Doc:      "The nth of the values, counted from 1.",
		Examples: [][2]string{{"elt(2, 'gold', 'silver', 'bronze')", "silver"}},
		Inputs: func(args function.Args) []types.Expected {
			var choice types.Expected = types.String
			if lists.Every(args[1:], isBinary) {
				choice = types.Binary
			}
			return append([]types.Expected{types.Integer}, slices.Repeat([]types.Expected{choice}, len(args)-1)...)
		},
		Eval: elt,
	},
	{
		Name: "repeat", Signature: "(s string, times int) string", Nulls: function.Strict,
		Doc:      "A string so many times over.",
		Examples: [][2]string{{"repeat('na', 3)", "nanana"}},
		Eval:     function.Try2(repeat),
	},
	{
		Name: "space", Signature: "(n int) string", Nulls: function.Strict,
		Doc:      "So many spaces.",
		Examples: [][2]string{{"'[' || space(2) || ']'", "[  ]"}},
		Eval:     function.Try1(func(env *environment, n int32) (string, error) { return repeat(env, " ", n) }),
	},
}

func appendStrings(list []string, values []any) []string {
	for _, v := range values {
		switch v := v.(type) {
		case string:
			list = append(list, v)
		case types.Row:
			list = appendStrings(list, v)
		}
	}
	return list
}

func join(env *environment, pieces []string, separator string) (string, error) {
	size := 0
	for _, piece := range pieces {
		size += len(piece) + len(separator)
	}
	if err := env.CheckSize(int64(size), 1); err != nil {
		return "", err
	}
	return strings.Join(pieces, separator), nil
}

func concatenate(env *environment, pieces ...string) (string, error) { return join(env, pieces, "") }

func repeat(env *environment, s string, times int32) (string, error) {
	if err := env.CheckSize(int64(times), int64(len(s))); err != nil {
		return "", err
	}
	return strings.Repeat(s, max(int(times), 0)), nil
}

// elt computes no value but the chosen one.
func elt(c *expressions.Compiler, args function.Args) expressions.Evaluator {
	node, evals := c.Node(), c.CompileAll(args)
	return func(row types.Row) (any, error) {
		value, err := evals[0](row)
		if value == nil || err != nil {
			return nil, err
		}
		n := int(value.(int32))
		if n < 1 || n >= len(evals) {
			return nil, sqlerr.At(node, "INVALID_ARRAY_INDEX", "there is no value %d among %d", n, len(evals)-1)
		}
		return evals[n](row)
	}
}
