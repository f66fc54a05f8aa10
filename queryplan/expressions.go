package queryplan

import (
	"iter"

	"github.com/treekit/treekit/treenode"
)

// Expressions returns the expressions of one operator in field order, without their descendants.
func Expressions[E, P any](plan P) []E {
	var few [16]E
	found := few[:0]
	EachExpression[E](plan)(func(e E) bool {
		found = append(found, e)
		return true
	})
	if len(found) == 0 {
		return nil
	}
	return append(make([]E, 0, len(found)), found...)
}

// EachExpression yields the [Expressions] of one operator, and allocates nothing.
func EachExpression[E, P any](plan P) iter.Seq[E] {
	return func(yield func(E) bool) { eachExpression(plan, yield) }
}

// eachExpression is apart so that EachExpression inlines, and its caller's loop stays on the stack.
func eachExpression[E, P any](plan P, yield func(E) bool) {
	treenode.All[E](plan, treenode.InFamily[E](), rootsOnly)(yield)
}

var rootsOnly = treenode.Combine(treenode.WithinRoot(), treenode.Nearest())

// AllExpressions yields the nodes of type N in the expressions of plan and of all operators below it.
func AllExpressions[E, N, P any](plan P, opts ...treenode.TransformOption) iter.Seq[N] {
	return func(yield func(N) bool) {
		treenode.All[N](plan, treenode.Combine(opts...), treenode.InFamily[E]())(yield)
	}
}

// MapExpressions returns one operator with f of each of its [Expressions] in that expression's
// place, or plan itself if f changes none.
func MapExpressions[P, E any](plan P, f func(E) E) P {
	return treenode.Transform(plan, f, treenode.InFamily[E](), rootsOnly)
}

// TryMapExpressions is [MapExpressions] for an f that can fail.
func TryMapExpressions[P, E any](plan P, f func(E) (E, error)) (P, error) {
	return treenode.TryTransform(plan, f, treenode.InFamily[E](), rootsOnly)
}

// TransformExpressionsDown runs [treenode.TransformDown] on each expression of one operator.
// It is also Spark's transformExpressions.
func TransformExpressionsDown[P, E, N any](plan P, rule func(N) E, opts ...treenode.TransformOption) P {
	return treenode.Transform(plan, rule, treenode.Combine(opts...), treenode.InFamily[E](), treenode.WithinRoot())
}

// TryTransformExpressionsDown is [TransformExpressionsDown] for a rule that can fail.
func TryTransformExpressionsDown[P, E, N any](plan P, rule func(N) (E, error), opts ...treenode.TransformOption) (P, error) {
	return treenode.TryTransform(plan, rule, treenode.Combine(opts...), treenode.InFamily[E](), treenode.WithinRoot())
}

// TransformExpressionsUp runs [treenode.TransformUp] on each expression of one operator.
func TransformExpressionsUp[P, E, N any](plan P, rule func(N) E, opts ...treenode.TransformOption) P {
	return treenode.TransformUp(plan, rule, treenode.Combine(opts...), treenode.InFamily[E](), treenode.WithinRoot())
}

// TryTransformExpressionsUp is [TransformExpressionsUp] for a rule that can fail.
func TryTransformExpressionsUp[P, E, N any](plan P, rule func(N) (E, error), opts ...treenode.TransformOption) (P, error) {
	return treenode.TryTransformUp(plan, rule, treenode.Combine(opts...), treenode.InFamily[E](), treenode.WithinRoot())
}

// TransformAllExpressions runs [TransformExpressionsDown] on plan and on every operator below
// it. Given [treenode.BottomUp], it goes up through both the operators and their expressions.
func TransformAllExpressions[P, E, N any](plan P, rule func(N) E, opts ...treenode.TransformOption) P {
	return treenode.Transform(plan, rule, treenode.Combine(opts...), treenode.InFamily[E]())
}

// TryTransformAllExpressions is [TransformAllExpressions] for a rule that can fail.
func TryTransformAllExpressions[P, E, N any](plan P, rule func(N) (E, error), opts ...treenode.TransformOption) (P, error) {
	return treenode.TryTransform(plan, rule, treenode.Combine(opts...), treenode.InFamily[E]())
}
