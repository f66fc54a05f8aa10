package function

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// Eval settles all that depends on the arguments' types and constants, and returns the work left for
// each row. The call's own type is c.Node().DataType().
type Eval = func(c *expressions.Compiler, args Args) expressions.Evaluator

// Of1 makes an Eval of a Go func, which is not called for a NULL argument. A and R are the Go types of
// the values, as package types lists them. R is any for a func that can itself return NULL.
func Of1[A, R any](f func(A) R) Eval {
	return func(c *expressions.Compiler, args Args) expressions.Evaluator {
		return expressions.Lift1(c, args[0], f)
	}
}

// Of2 is Of1 for two arguments.
func Of2[A, B, R any](f func(A, B) R) Eval {
	return func(c *expressions.Compiler, args Args) expressions.Evaluator {
		return expressions.Lift2(c, args[0], args[1], f)
	}
}

// Of3 is Of1 for three arguments.
func Of3[A, B, C, R any](f func(A, B, C) R) Eval {
	return TryN(func(_ *expressions.Env, v []any) (R, error) { return f(v[0].(A), v[1].(B), v[2].(C)), nil })
}

// Try1 is Of1 for a func that can fail, or needs the time zone or the memory limit.
func Try1[A, R any](f func(*expressions.Env, A) (R, error)) Eval {
	return TryN(func(env *expressions.Env, v []any) (R, error) { return f(env, v[0].(A)) })
}

// Try2 is Try1 for two arguments.
func Try2[A, B, R any](f func(*expressions.Env, A, B) (R, error)) Eval {
	return TryN(func(env *expressions.Env, v []any) (R, error) { return f(env, v[0].(A), v[1].(B)) })
}

// Try3 is Try1 for three arguments.
func Try3[A, B, C, R any](f func(*expressions.Env, A, B, C) (R, error)) Eval {
	return TryN(func(env *expressions.Env, v []any) (R, error) { return f(env, v[0].(A), v[1].(B), v[2].(C)) })
}

// TryN is Try1 for any number of arguments. The func must not keep the slice.
func TryN[R any](f func(env *expressions.Env, values []any) (R, error)) Eval {
	return func(c *expressions.Compiler, args Args) expressions.Evaluator {
		return expressions.TryLiftN(c, args, func(values []any) (R, error) { return f(&c.Env, values) })
	}
}

// Lenient is TryN for a func that is called for NULL arguments too.
func Lenient[R any](f func(env *expressions.Env, values []any) (R, error)) Eval {
	return func(c *expressions.Compiler, args Args) expressions.Evaluator {
		node, evals := c.Node(), c.CompileAll(args)
		return func(row types.Row) (any, error) {
			values, err := expressions.EvalAll(evals, row)
			if err != nil {
				return nil, err
			}
			result, err := f(&c.Env, values)
			if err != nil {
				return nil, sqlerr.Locate(err, node)
			}
			return result, nil
		}
	}
}

// Constant returns the value of an argument that decides what Build builds. It must have the type t.
func Constant[V any](what string, arg expressions.Expression, t types.DataType, env expressions.Env) (value V, err error) {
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

// Builder is the type of Definition.Build.
type Builder = func(args Args, env expressions.Env) (expressions.Expression, error)

// Rewrite changes the arguments of a call, or refuses them, before they are cast.
type Rewrite = func(args Args, env expressions.Env) (Args, error)

// Rewriting gives d a Build that rewrites the arguments and then calls d itself, and returns d.
func Rewriting(d *Definition, rewrite Rewrite) *Definition {
	d.Build = func(args Args, env expressions.Env) (expression, error) {
		args, err := rewrite(args, env)
		if err != nil {
			return nil, err
		}
		return d.Of(env, args...), nil
	}
	return d
}

// Node1 makes a Builder of a node's constructor.
func Node1[N expressions.Expression](construct func(a expressions.Expression) N) Builder {
	return func(args Args, _ expressions.Env) (expression, error) { return construct(args[0]), nil }
}

// Node2 is Node1 for two arguments.
func Node2[N expressions.Expression](construct func(a, b expressions.Expression) N) Builder {
	return func(args Args, _ expressions.Env) (expression, error) { return construct(args[0], args[1]), nil }
}

// Node3 is Node1 for three arguments.
func Node3[N expressions.Expression](construct func(a, b, c expressions.Expression) N) Builder {
	return func(args Args, _ expressions.Env) (expression, error) {
		return construct(args[0], args[1], args[2]), nil
	}
}

// NodeN is Node1 for any number of arguments.
func NodeN[N expressions.Expression](construct func(args ...expressions.Expression) N) Builder {
	return func(args Args, _ expressions.Env) (expression, error) { return construct(args...), nil }
}
