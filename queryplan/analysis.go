package queryplan

import "github.com/treekit/treekit/treenode"

var (
	analyzed     = treenode.NewMark()
	skipAnalyzed = treenode.SkipMarked(analyzed)
)

// Analyzed reports whether [SetAnalyzed] was called on plan or on a plan above it. No copy of a
// node is analyzed, and neither is a node without a Base.
func Analyzed[P any](plan P) bool { return analyzed.IsSet(plan) }

// SetAnalyzed marks plan and all operators below it, in place, so that the Resolve functions skip them.
func SetAnalyzed[P any](plan P) {
	for operator := range treenode.All[P](plan, treenode.BottomUp(), treenode.InFamily[P](), skipAnalyzed) {
		analyzed.Set(operator)
	}
}

// ResolveOperatorsDown is [treenode.TransformDown], less the subtrees that are [Analyzed].
// It is also Spark's resolveOperators.
func ResolveOperatorsDown[P, N any](plan P, rule func(N) P, opts ...treenode.TransformOption) P {
	return treenode.TransformDown(plan, rule, treenode.Combine(opts...), treenode.InFamily[P](), skipAnalyzed)
}

// TryResolveOperatorsDown is [ResolveOperatorsDown] for a rule that can fail.
func TryResolveOperatorsDown[P, N any](plan P, rule func(N) (P, error), opts ...treenode.TransformOption) (P, error) {
	return treenode.TryTransformDown(plan, rule, treenode.Combine(opts...), treenode.InFamily[P](), skipAnalyzed)
}

// ResolveOperatorsUp is [treenode.TransformUp], less the subtrees that are [Analyzed].
func ResolveOperatorsUp[P, N any](plan P, rule func(N) P, opts ...treenode.TransformOption) P {
	return treenode.TransformUp(plan, rule, treenode.Combine(opts...), treenode.InFamily[P](), skipAnalyzed)
}

// TryResolveOperatorsUp is [ResolveOperatorsUp] for a rule that can fail.
func TryResolveOperatorsUp[P, N any](plan P, rule func(N) (P, error), opts ...treenode.TransformOption) (P, error) {
	return treenode.TryTransformUp(plan, rule, treenode.Combine(opts...), treenode.InFamily[P](), skipAnalyzed)
}

// ResolveExpressions is [TransformAllExpressions], less the subtrees that are [Analyzed].
func ResolveExpressions[P, E, N any](plan P, rule func(N) E, opts ...treenode.TransformOption) P {
	return TransformAllExpressions(plan, rule, treenode.Combine(opts...), skipAnalyzed)
}

// TryResolveExpressions is [ResolveExpressions] for a rule that can fail.
func TryResolveExpressions[P, E, N any](plan P, rule func(N) (E, error), opts ...treenode.TransformOption) (P, error) {
	return TryTransformAllExpressions(plan, rule, treenode.Combine(opts...), skipAnalyzed)
}
