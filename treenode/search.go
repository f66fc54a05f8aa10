package treenode

import (
	"iter"

	"github.com/treekit/treekit/product/layout"
)

// read gives f each node that matches, until f returns false.
func read[N any](root any, s *call, reach reach, opts []TransformOption, f func(N) bool) error {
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
func Foreach[R, N any](root R, f func(N)) { foreach(root, f, topDown) }

// ForeachUp calls f for each node of type N, children before parents.
func ForeachUp[R, N any](root R, f func(N)) { foreach(root, f, bottomUp) }

func foreach[R, N any](root R, f func(N), order order) {
	w := walker{order: order}
	h := hooks{rule: func(n ref, word layout.Word) (ref, bool) {
		f(layout.As[N](n, word))
		return ref{}, false
	}}
	_, err := w.run(&h, layout.IdentityOf(root), callOf[R, N, N](), nil)
	check(err)
}

// All yields each value of type N at or below root: parents before children, unless it is given [BottomUp].
func All[N, R any](root R, opts ...TransformOption) iter.Seq[N] {
	return func(yield func(N) bool) { check(read(root, callOf[R, N, N](), 0, opts, yield)) }
}

// Find returns the first node of type N, in the order of [All], that satisfies pred.
func Find[R, N any](root R, pred func(N) bool, opts ...TransformOption) (N, bool) {
	return CollectFirst(root, func(node N) (N, bool) { return node, pred(node) }, opts...)
}

// Exists reports whether any node of type N satisfies pred.
func Exists[R, N any](root R, pred func(N) bool, opts ...TransformOption) bool {
	_, found := CollectFirst(root, func(node N) (struct{}, bool) { return struct{}{}, pred(node) }, opts...)
	return found
}

// CollectFirst returns the first value that f gives together with true.
func CollectFirst[R, N, B any](root R, f func(N) (B, bool), opts ...TransformOption) (first B, found bool) {
	auditSearch(root, f, opts)
	check(read(root, callOf[R, N, N](), 0, opts, func(node N) bool {
		if value, ok := f(node); ok {
			first, found = value, true
		}
		return !found
	}))
	return first, found
}

// Collect returns all the values that f gives together with true, in the order of [All].
func Collect[R, N, B any](root R, f func(N) (B, bool), opts ...TransformOption) []B {
	var values []B
	auditSearch(root, f, opts)
	check(read(root, callOf[R, N, N](), 0, opts, func(node N) bool {
		if value, ok := f(node); ok {
			values = append(values, value)
		}
		return true
	}))
	return values
}

// Map returns f of each node of type N, in the order of [All].
func Map[R, N, B any](root R, f func(N) B, opts ...TransformOption) []B {
	return Collect(root, func(node N) (B, bool) { return f(node), true }, opts...)
}

// FlatMap joins the slices that f gives for each node of type N, in the order of [All].
func FlatMap[R, N, B any](root R, f func(N) []B, opts ...TransformOption) []B {
	var values []B
	for node := range All[N](root, opts...) {
		values = append(values, f(node)...)
	}
	return values
}
