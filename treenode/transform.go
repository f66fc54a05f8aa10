package treenode

import (
	"cmp"
	"errors"

	"github.com/treekit/treekit/product/layout"
)

// TransformDown applies rule to each node of type N, parents before children (pre-order), and
// returns the rewritten tree. After a replacement it goes on with the replacement's children.
// It is also Spark's transform.
//
// The rule returns its argument to leave a node alone, and nil to clear its slot.
// A replacement that nothing could tell from the original is dropped. If no node is replaced
// the result is n itself, and the call allocates nothing.
func TransformDown[T, N any](n T, rule func(N) T, opts ...TransformOption) T {
	return must(transform(n, scopeOf[T, N](), wholeTree, rule, opts, topDown))
}

// TransformUp is like [TransformDown], but goes children before parents (post-order): the rule
// is given each node with its children already rewritten, and does not see its own results again.
func TransformUp[T, N any](n T, rule func(N) T, opts ...TransformOption) T {
	return must(transform(n, scopeOf[T, N](), wholeTree, rule, opts, bottomUp))
}

// TryTransformDown is [TransformDown] for a rule that can fail. It stops at the first error.
func TryTransformDown[T, N any](n T, rule func(N) (T, error), opts ...TransformOption) (T, error) {
	return tryTransform(n, scopeOf[T, N](), wholeTree, rule, opts, topDown)
}

// TryTransformUp is [TransformUp] for a rule that can fail. It stops at the first error.
func TryTransformUp[T, N any](n T, rule func(N) (T, error), opts ...TransformOption) (T, error) {
	return tryTransform(n, scopeOf[T, N](), wholeTree, rule, opts, bottomUp)
}

// transform's rule returns M, the family of the nodes that it is given.
func transform[T, M, N any](n T, s *scope, reach Reach, rule func(N) M, opts []TransformOption, order order) (T, error) {
	w := walker{mode: rewriting, reach: reach, order: order}
	h := hooks{prune: pruningIn(opts), rule: func(n ref, word layout.Word) (ref, bool) {
		return newsOf(n, rule(layout.As[N](n, word)))
	}}
	return runOn(&w, &h, n, s, opts)
}

func tryTransform[T, M, N any](n T, s *scope, reach Reach, rule func(N) (M, error), opts []TransformOption, order order) (T, error) {
	w := walker{mode: rewriting, reach: reach, order: order}
	h := hooks{prune: pruningIn(opts), rule: func(n ref, word layout.Word) (ref, bool) {
		result, err := rule(layout.As[N](n, word))
		if err != nil {
			w.Fail(err)
			return n, true
		}
		return newsOf(n, result)
	}}
	return runOn(&w, &h, n, s, opts)
}

// newsOf is what a hook returns for a rule that was given n.
func newsOf(n ref, result any) (ref, bool) {
	id := layout.IdentityOf(result)
	if id != n {
		return id, true
	}
	return id, false
}

func runOn[T any](w *walker, h *hooks, n T, s *scope, opts []TransformOption) (T, error) {
	root := layout.IdentityOf(n)
	result, err := w.run(h, root, s, opts)
	if result == root {
		return n, err
	}
	return layout.Convert[T](s.family, result.Value()), nil
}

// TransformUpWithBeforeAndAfter is [TransformUp] for a rule that needs each node both as it was
// and with its children rewritten. The rule returns after to leave it alone. It is Spark's
// transformUpWithBeforeAndAfterRuleOnChildren.
func TransformUpWithBeforeAndAfter[T, N any](n T, rule func(before, after N) T, opts ...TransformOption) T {
	w := walker{mode: rewriting, order: bottomUp}
	w.ruled.wanted = true
	h := hooks{prune: pruningIn(opts), rule: func(after ref, word layout.Word) (ref, bool) {
		before := cmp.Or(w.ruled.before, after) // a leaf is given to the rule without a visit
		w.ruled.before = ref{}
		return newsOf(after, rule(layout.As[N](before, word), layout.As[N](after, word)))
	}}
	return must(runOn(&w, &h, n, scopeOf[T, N](), opts))
}

// MaxNormalizeRounds is the number of passes after which [Normalize] gives up.
const MaxNormalizeRounds = 1000

// ErrNoFixedPoint is the error of a [Normalize] whose rule does not stop changing the tree.
var ErrNoFixedPoint = errors.New("treenode: the rule still changes the tree after 1000 passes: " +
	"make it return its argument once there is nothing left to do")

// Normalize repeats [TransformUp] until a pass changes nothing, so that the rule applies
// nowhere in the result. For several rules, use a batch of package rules.
func Normalize[T, N any](n T, rule func(N) T, opts ...TransformOption) (T, error) {
	tree := n
	for range MaxNormalizeRounds {
		next, err := transform(tree, scopeOf[T, N](), wholeTree, rule, opts, bottomUp)
		if err != nil {
			return n, err
		}
		if layout.Same(next, tree) {
			return next, nil
		}
		tree = next
	}
	return n, ErrNoFixedPoint
}
