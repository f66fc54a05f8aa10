package treenode

import "github.com/treekit/treekit/product/layout"

// around calls enter before and leave after the descendants of each node. The node's slot gets
// what leave returns.
func around(root any, s *scope, enter func(any) bool, leave func(before, after any) any) (any, error) {
	w := walker{mode: verbatim, pace: observed}
	h := hooks{rule: func(n ref, _ layout.Word) (ref, bool) { return n, false }, enter: enter, leave: leave}
	result, err := w.run(&h, layout.IdentityOf(root), s, nil)
	return result.Value(), err
}

// Fold computes a value from the leaves up: f is given each node and the values of its children.
// f must not keep the slice. A nil tree gives the zero R.
func Fold[T, R any](n T, f func(node T, children []R) R) R {
	return must(TryFold(n, func(node T, children []R) (R, error) { return f(node, children), nil }))
}

// TryFold is [Fold] for an f that can fail. It stops at the first error.
func TryFold[T, R any](n T, f func(node T, children []R) (R, error)) (R, error) {
	s := scopeOf[T, T]()
	return fold(n, s, nil, func(node any, children []R) (R, error) { return f(layout.Convert[T](s.family, node), children) })
}

// fold computes a shared subtree's value once if it is given a map to remember them in.
func fold[R any](root any, s *scope, known map[layout.Identity]R, f func(any, []R) (R, error)) (R, error) {
	var (
		values []R   // of the finished children of each node on the path
		starts []int // where each of those nodes' values begin
		failed error
	)
	_, err := around(root, s, func(n any) bool {
		starts = append(starts, len(values))
		_, done := known[layout.IdentityOf(n)]
		return !done && failed == nil
	}, func(n, _ any) any {
		start := starts[len(starts)-1]
		value, done := known[layout.IdentityOf(n)]
		if !done && failed == nil {
			value, failed = f(n, values[start:len(values):len(values)])
		}
		if known != nil && start < len(values) {
			known[layout.IdentityOf(n)] = value
		}
		values, starts = append(values[:start], value), starts[:len(starts)-1]
		return n
	})
	if failed != nil {
		err = failed
	}
	if err != nil || len(values) == 0 {
		var zero R
		return zero, err
	}
	return values[0], nil
}

// Height returns the number of nodes on the longest way down from n: 1 for a leaf, 0 for nil.
func Height[T any](n T) int { return must(height(n, scopeOf[T, T]())) }

func height(root any, s *scope) (int, error) {
	return fold(root, s, map[layout.Identity]int{}, func(_ any, children []int) (int, error) {
		tallest := 0
		for _, h := range children {
			tallest = max(tallest, h)
		}
		return tallest + 1, nil
	})
}

// CollectLeaves returns the nodes that have no children, from left to right.
func CollectLeaves[T any](n T) []T {
	var leaves []T
	Fold(n, func(node T, children []struct{}) struct{} {
		if len(children) == 0 {
			leaves = append(leaves, node)
		}
		return struct{}{}
	})
	return leaves
}

// Clone returns a copy of every node of n's tree, with its origin and tags and without caches
// or marks. Payload is shared with the original, and a subtree that n has twice is copied once.
func Clone[T any](n T) T {
	clones := map[layout.Identity]any{}
	clone, _ := must(around(n, scopeOf[T, T](), func(node any) bool {
		return clones[layout.IdentityOf(node)] == nil
	}, func(before, after any) any {
		id := layout.IdentityOf(before)
		if clones[id] == nil {
			if clones[id] = after; layout.Same(before, after) {
				clones[id] = layout.TypeOf(before).Copy(before)
			}
		}
		return clones[id]
	})).(T)
	return clone
}
