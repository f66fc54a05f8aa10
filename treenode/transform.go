package treenode

import (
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
	return must(transform(n, scopeOf[T, N](wholeTree), rule, directed(opts, flagTopDown)))
}

// TransformUp is like [TransformDown], but goes children before parents (post-order): the rule
// is given each node with its children already rewritten, and does not see its own results again.
func TransformUp[T, N any](n T, rule func(N) T, opts ...TransformOption) T {
	return must(transform(n, scopeOf[T, N](wholeTree), rule, directed(opts, flagBottomUp)))
}

// TryTransformDown is [TransformDown] for a rule that can fail. It stops at the first error.
func TryTransformDown[T, N any](n T, rule func(N) (T, error), opts ...TransformOption) (T, error) {
	return tryTransform(n, scopeOf[T, N](wholeTree), rule, directed(opts, flagTopDown))
}

// TryTransformUp is [TransformUp] for a rule that can fail. It stops at the first error.
func TryTransformUp[T, N any](n T, rule func(N) (T, error), opts ...TransformOption) (T, error) {
	return tryTransform(n, scopeOf[T, N](wholeTree), rule, directed(opts, flagBottomUp))
}

func transform[T, N any](n T, s scope, rule func(N) T, o TransformOption) (T, error) {
	w := walker{mode: rewriting}
	h := hooks{prune: o.prune, rule: func(n ref, word layout.Word) ref { return layout.IdentityOf(rule(layout.As[N](n, word))) }}
	return runOn(&w, &h, n, s, &o)
}

// tryTransform's rule returns M, the family of the nodes that it is given.
func tryTransform[T, M, N any](n T, s scope, rule func(N) (M, error), o TransformOption) (T, error) {
	w := walker{mode: rewriting}
	h := hooks{prune: o.prune, rule: func(n ref, word layout.Word) ref {
		result, err := rule(layout.As[N](n, word))
		if err != nil {
			w.Fail(err)
			return n
		}
		return layout.IdentityOf(result)
	}}
	return runOn(&w, &h, n, s, &o)
}

func runOn[T any](w *walker, h *hooks, n T, s scope, o *TransformOption) (T, error) {
	root := any(n)
	result, err := w.run(h, root, s, o)
	if layout.Same(result, root) {
		return n, err
	}
	rewritten, _ := result.(T)
	return rewritten, nil
}

// TransformUpWithBeforeAndAfter is [TransformUp] for a rule that needs each node both as it was
// and with its children rewritten. The rule returns after to leave it alone. It is Spark's
// transformUpWithBeforeAndAfterRuleOnChildren.
func TransformUpWithBeforeAndAfter[T, N any](n T, rule func(before, after N) T, opts ...TransformOption) T {
	w, o := walker{mode: rewriting}, directed(opts, flagBottomUp)
	h := hooks{prune: o.prune, rule: func(after ref, word layout.Word) ref {
		before := after
		if w.rebuilt.to == after {
			before = w.rebuilt.from
		}
		return layout.IdentityOf(rule(layout.As[N](before, word), layout.As[N](after, word)))
	}}
	return must(runOn(&w, &h, n, scopeOf[T, N](wholeTree), &o))
}

// MaxNormalizeRounds is the number of passes after which [Normalize] gives up.
const MaxNormalizeRounds = 1000

// ErrNoFixedPoint is the error of a [Normalize] whose rule does not stop changing the tree.
var ErrNoFixedPoint = errors.New("treenode: the rule still changes the tree after 1000 passes: " +
	"make it return its argument once there is nothing left to do")

// Normalize repeats [TransformUp] until a pass changes nothing, so that the rule applies
// nowhere in the result. For several rules, use a batch of package rules.
func Normalize[T, N any](n T, rule func(N) T, opts ...TransformOption) (T, error) {
	s, o, tree := scopeOf[T, N](wholeTree), directed(opts, flagBottomUp), n
	for range MaxNormalizeRounds {
		next, err := transform(tree, s, rule, o)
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
