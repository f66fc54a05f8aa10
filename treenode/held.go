package treenode

import (
	"iter"
)

// Reach says how much of the trees of a second family a traversal covers. A node holds such a
// tree as an operator holds an expression, and package queryplan gives these calls their usual names.
type Reach uint8

const (
	wholeTree    Reach = iota // the nodes of the root's own family
	childrenOnly              // the root's children

	// HeldRoots covers the roots of the trees that one node holds.
	HeldRoots
	// HeldTrees covers all nodes of the trees that one node holds.
	HeldTrees
	// AllHeldTrees covers all nodes of the trees that a node and its descendants hold.
	AllHeldTrees
)

// staysInRoot reports whether the reach leaves the root's descendants alone.
func (r Reach) staysInRoot() bool { return r != wholeTree && r != AllHeldTrees }

// held keeps a caller's reach among the exported ones.
func (r Reach) held() Reach { return min(max(r, HeldRoots), AllHeldTrees) }

// Held yields the nodes of type N in the trees of family E that n holds.
func Held[E, N, T any](n T, reach Reach, opts ...TransformOption) iter.Seq[N] {
	return func(yield func(N) bool) { check(read(n, heldScopeOf[T, E, N](), reach.held(), opts, yield)) }
}

// TransformHeld applies rule to the nodes of type N in the trees of family E that n holds, as
// [TransformDown] does or, given [BottomUp], as [TransformUp] does.
func TransformHeld[T, E, N any](n T, reach Reach, rule func(N) E, opts ...TransformOption) T {
	return must(transform(n, heldScopeOf[T, E, N](), reach.held(), rule, opts, optedOrder))
}

// TryTransformHeld is [TransformHeld] for a rule that can fail.
func TryTransformHeld[T, E, N any](n T, reach Reach, rule func(N) (E, error), opts ...TransformOption) (T, error) {
	return tryTransform(n, heldScopeOf[T, E, N](), reach.held(), rule, opts, optedOrder)
}
