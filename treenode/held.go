package treenode

import (
	"iter"

	"github.com/treekit/treekit/product/layout"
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

func heldScope[T, E, N any](reach Reach) scope {
	s := scopeOf[T, N](min(max(reach, HeldRoots), AllHeldTrees))
	s.held = layout.TypeFor[E]()
	return s
}

// Held yields the nodes of type N in the trees of family E that n holds.
func Held[E, N, T any](n T, reach Reach, opts ...TransformOption) iter.Seq[N] {
	return func(yield func(N) bool) { check(read(n, heldScope[T, E, N](reach), Combine(opts...), yield)) }
}

// TransformHeld applies rule to the nodes of type N in the trees of family E that n holds, as
// [TryTransformDown] does or, given [BottomUp], as [TryTransformUp] does.
func TransformHeld[T, E, N any](n T, reach Reach, rule func(N) (E, error), opts ...TransformOption) (T, error) {
	return tryTransform(n, heldScope[T, E, N](reach), rule, Combine(opts...))
}
