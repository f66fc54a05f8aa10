package catalog

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"strings"
)

// The builders of this first group fit a constructor's shape. They pass nil for an argument that the
// call leaves out.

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

func optional(args []expression, i int, absent expression) expression {
	if i < len(args) {
		return args[i]
	}
	return absent
}

type builder = function.Builder

var old []*function.Definition

func undefined(list ...*function.Definition) bool {
	old = append(old, list...)
	return true
}

func fn(least, most int, build builder, names ...string) *function.Definition {
	params := strings.Repeat("a any, ", least) + strings.Repeat("a any?, ", max(most-least, 0))
	if most == Variadic {
		params += "a any..."
	}
	return &function.Definition{Name: names[0], Aliases: names[1:], Signature: "(" + strings.TrimSuffix(params, ", ") + ") any", Build: build}
}
