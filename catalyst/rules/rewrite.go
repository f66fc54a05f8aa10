package rules

import (
	"slices"

	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// Up returns the rule on trees of type T that is [treenode.TransformUp] of rewrite. N may be of
// another family than T, as when T is a plan and N an expression.
func Up[T, N, M any](name, doc string, rewrite func(N) M, opts ...treenode.TransformOption) Rule[T] {
	own := treenode.Combine(opts...)
	return Rule[T]{Name: name, Doc: doc, Apply: func(run *Run, tree T) (T, error) {
		return treenode.TransformUp(tree, rewrite, own, run.Option()), nil
	}}
}

// Down is [Up] with parents before children.
func Down[T, N, M any](name, doc string, rewrite func(N) M, opts ...treenode.TransformOption) Rule[T] {
	own := treenode.Combine(opts...)
	return Rule[T]{Name: name, Doc: doc, Apply: func(run *Run, tree T) (T, error) {
		return treenode.TransformDown(tree, rewrite, own, run.Option()), nil
	}}
}

// LawsUp returns the rule that applies a set of laws in one pass, children before parents. It is
// pruned by the laws' types, and its changes name the laws that fired.
func LawsUp[T, E any](name, doc string, laws *match.Set[E], opts ...treenode.TransformOption) Rule[T] {
	return LawsDown[T](name, doc, laws, treenode.Combine(opts...), treenode.BottomUp())
}

// LawsDown is [LawsUp] with parents before children.
func LawsDown[T, E any](name, doc string, laws *match.Set[E], opts ...treenode.TransformOption) Rule[T] {
	own := treenode.Combine(laws.Option(), treenode.Combine(opts...))
	return Rule[T]{Name: name, Doc: doc, Laws: laws.Laws(), Apply: func(run *Run, tree T) (T, error) {
		return treenode.Transform(tree, Applying(run, laws), own, run.Option()), nil
	}}
}

// Applying returns the set's Rewrite, made to tell the run which laws fire. It is for a rule that
// has a traversal of its own.
func Applying[E any](run *Run, laws *match.Set[E]) func(E) E {
	return func(n E) E {
		result, law := laws.Apply(n)
		if law != "" && run != nil && run.fired != nil && !slices.Contains(*run.fired, law) {
			*run.fired = append(*run.fired, law)
		}
		return result
	}
}
