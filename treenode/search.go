package treenode

import (
	"iter"

	"github.com/treekit/treekit/product/layout"
)

// read gives f each node that matches, until f returns false.
func read[N any](root any, s *scope, reach Reach, opts []TransformOption, f func(N) bool) error {
	w := walker{reach: reach}
	h := hooks{prune: pruningIn(opts), rule: func(n ref, word layout.Word) (ref, bool) {
		if f(layout.As[N](n, word)) {
			return ref{}, false
		}
		w.Halted = true
		return n, true
	}}
	_, err := w.run(&h, layout.IdentityOf(root), s, opts)
	return err
}

// Foreach calls f for each node of type N, parents before children.
func Foreach[T, N any](n T, f func(N)) { foreach(n, f, topDown) }

// ForeachUp calls f for each node of type N, children before parents.
func ForeachUp[T, N any](n T, f func(N)) { foreach(n, f, bottomUp) }

func foreach[T, N any](n T, f func(N), order order) {
	w := walker{order: order}
	h := hooks{rule: func(n ref, word layout.Word) (ref, bool) {
		f(layout.As[N](n, word))
		return ref{}, false
	}}
	_, err := w.run(&h, layout.IdentityOf(n), scopeOf[T, N](), nil)
	check(err)
}

// All yields each node of type N: parents before children, unless it is given [BottomUp].
func All[N, T any](n T, opts ...TransformOption) iter.Seq[N] {
	return func(yield func(N) bool) { check(read(n, scopeOf[T, N](), wholeTree, opts, yield)) }
}

// Find returns the first node of type N, in the order of [All], that satisfies pred.
func Find[T, N any](n T, pred func(N) bool, opts ...TransformOption) (N, bool) {
	return CollectFirst(n, func(node N) (N, bool) { return node, pred(node) }, opts...)
}

// Exists reports whether any node of type N satisfies pred.
func Exists[T, N any](n T, pred func(N) bool, opts ...TransformOption) bool {
	_, found := CollectFirst(n, func(node N) (struct{}, bool) { return struct{}{}, pred(node) }, opts...)
	return found
}

// CollectFirst returns the first value that f gives together with true.
func CollectFirst[T, N, B any](n T, f func(N) (B, bool), opts ...TransformOption) (first B, found bool) {
	auditSearch(n, f, opts)
	check(read(n, scopeOf[T, N](), wholeTree, opts, func(node N) bool {
		if value, ok := f(node); ok {
			first, found = value, true
		}
		return !found
	}))
	return first, found
}

// Collect returns all the values that f gives together with true, in the order of [All].
func Collect[T, N, B any](n T, f func(N) (B, bool), opts ...TransformOption) []B {
	var values []B
	auditSearch(n, f, opts)
	check(read(n, scopeOf[T, N](), wholeTree, opts, func(node N) bool {
		if value, ok := f(node); ok {
			values = append(values, value)
		}
		return true
	}))
	return values
}

// Map returns f of each node of type N, in the order of [All].
func Map[T, N, B any](n T, f func(N) B, opts ...TransformOption) []B {
	return Collect(n, func(node N) (B, bool) { return f(node), true }, opts...)
}

// FlatMap joins the slices that f gives for each node of type N, in the order of [All].
func FlatMap[T, N, B any](n T, f func(N) []B, opts ...TransformOption) []B {
	var values []B
	for node := range All[N](n, opts...) {
		values = append(values, f(node)...)
	}
	return values
}
