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
	return treenode.Held[E, E](plan, treenode.HeldRoots)
}

// AllExpressions yields the nodes of type N in the expressions of plan and of all operators below it.
func AllExpressions[E, N, P any](plan P, opts ...treenode.TransformOption) iter.Seq[N] {
	return treenode.Held[E, N](plan, treenode.AllHeldTrees, opts...)
}

// MapExpressions returns one operator with f of each of its [Expressions] in that expression's
// place, or plan itself if f changes none.
func MapExpressions[P, E any](plan P, f func(E) E) P {
	return treenode.TransformHeld(plan, treenode.HeldRoots, f)
}

// TryMapExpressions is [MapExpressions] for an f that can fail.
func TryMapExpressions[P, E any](plan P, f func(E) (E, error)) (P, error) {
	return treenode.TryTransformHeld(plan, treenode.HeldRoots, f)
}

// TransformExpressionsDown runs [treenode.TransformDown] on each expression of one operator.
// It is also Spark's transformExpressions.
func TransformExpressionsDown[P, E, N any](plan P, rule func(N) E, opts ...treenode.TransformOption) P {
	return treenode.TransformHeld(plan, treenode.HeldTrees, rule, opts...)
}

// TryTransformExpressionsDown is [TransformExpressionsDown] for a rule that can fail.
func TryTransformExpressionsDown[P, E, N any](plan P, rule func(N) (E, error), opts ...treenode.TransformOption) (P, error) {
	return treenode.TryTransformHeld(plan, treenode.HeldTrees, rule, opts...)
}

// TransformExpressionsUp runs [treenode.TransformUp] on each expression of one operator.
func TransformExpressionsUp[P, E, N any](plan P, rule func(N) E, opts ...treenode.TransformOption) P {
	return treenode.TransformHeld(plan, treenode.HeldTrees, rule, treenode.Combine(opts...), treenode.BottomUp())
}

// TryTransformExpressionsUp is [TransformExpressionsUp] for a rule that can fail.
func TryTransformExpressionsUp[P, E, N any](plan P, rule func(N) (E, error), opts ...treenode.TransformOption) (P, error) {
	return treenode.TryTransformHeld(plan, treenode.HeldTrees, rule, treenode.Combine(opts...), treenode.BottomUp())
}

// TransformAllExpressions runs [TransformExpressionsDown] on plan and on every operator below
// it. Given [treenode.BottomUp], it goes up through both the operators and their expressions.
func TransformAllExpressions[P, E, N any](plan P, rule func(N) E, opts ...treenode.TransformOption) P {
	return treenode.TransformHeld(plan, treenode.AllHeldTrees, rule, opts...)
}

// TryTransformAllExpressions is [TransformAllExpressions] for a rule that can fail.
func TryTransformAllExpressions[P, E, N any](plan P, rule func(N) (E, error), opts ...treenode.TransformOption) (P, error) {
	return treenode.TryTransformHeld(plan, treenode.AllHeldTrees, rule, opts...)
}
