package treenode

import (
	"context"

	"github.com/treekit/treekit/product/layout"
)

// TransformOption adjusts a traversal. Of two options of one kind, the later counts.
// The zero TransformOption changes nothing.
type TransformOption struct {
	prune  func(PatternBits) bool
	ruleID RuleID
	skip   skipMarks
	flags  flags
	reach  reach
	// These are boxed so that using their values does not make prune escape to the heap.
	context *context.Context
	counts  **Counts
	only    **layout.Type
	via     **layout.Type
}

type flags uint8

const (
	flagBottomUp flags = 1 << iota
	flagNoPruning
	flagChecks
	flagSharing
)

// WithPruning skips each subtree whose patterns fail cond, which must be a pure function that
// holds for every subtree in which the rule could change something. A rule is pruned by its
// parameter's type already.
func WithPruning(cond func(PatternBits) bool) TransformOption { return TransformOption{prune: cond} }

// Containing skips each subtree that has no node of type N, in its inner trees either.
func Containing[N any]() TransformOption { return WithPruning(PatternOf[N]().p.isIn) }

// ContainingAny skips each subtree that has none of the patterns. Making it allocates, so keep it in a variable.
func ContainingAny(patterns ...Pattern) TransformOption { return WithPruning(ContainsAny(patterns...)) }

// ContainingAll skips each subtree that lacks one of the patterns.
func ContainingAll(patterns ...Pattern) TransformOption { return WithPruning(ContainsAll(patterns...)) }

// WithRuleID marks each subtree in which the rule changed nothing, and skips it in later
// traversals with the same id. Use it only for a rule that depends on nothing but the subtree,
// and give each traversal its own id.
func WithRuleID(id RuleID) TransformOption { return TransformOption{ruleID: id} }

// WithoutPruning visits every node, whatever the rule's type, [WithPruning] and [WithRuleID] say.
func WithoutPruning() TransformOption { return TransformOption{flags: flagNoPruning} }

// SkipMarked leaves out each subtree whose root has the mark. The last two such options count.
func SkipMarked(mark Mark) TransformOption { return TransformOption{skip: skipMarks{first: mark}} }

type skipMarks struct{ first, second Mark }

func (s skipMarks) with(m Mark) skipMarks {
	if m == (Mark{}) || m == s.first || m == s.second {
		return s
	}
	return skipMarks{m, s.first}
}

func (s skipMarks) anyIn(notes *layout.Notes) bool {
	return notes.Marked(s.first.id) || s.second.id != 0 && notes.Marked(s.second.id)
}

// BottomUp visits children before their parent, in a traversal whose name gives no direction.
func BottomUp() TransformOption { return TransformOption{flags: flagBottomUp} }

// WithInnerTrees also enters the fields tagged tree:"inner". E is the family of the expressions
// that the nodes hold, or else the root's own. A node's expressions and inner trees are then visited
// next to it: before its children when going down, and after them when going up.
func WithInnerTrees[E any]() TransformOption { return TransformOption{via: &typedCallOf[E]().root} }

// KeepSharing visits a node once, however many slots point to it, and puts its one result in
// all of them. Time then grows with the number of distinct nodes, and not with that of the paths.
// The rule must not depend on where the node is.
func KeepSharing() TransformOption { return TransformOption{flags: flagSharing} }

// Nearest gives the rule only the first value of its type on each way down from the root, and
// never the root. [Children] are the nearest nodes of the root's family.
func Nearest() TransformOption { return TransformOption{reach: nearest} }

// WithinRoot leaves out the root's children, and so covers only what the root itself holds.
func WithinRoot() TransformOption { return TransformOption{reach: withinRoot} }

// InFamily keeps families apart as Spark does, which is how package queryplan works. The rule is
// given only nodes of family E, and an expression is never left for a plan that is not tagged
// tree:"inner". If E is the root's own family, only slots declared with it are followed.
func InFamily[E any]() TransformOption { return TransformOption{only: &typedCallOf[E]().root} }

// WithContext ends the traversal with ctx's error soon after ctx is done.
func WithContext(ctx context.Context) TransformOption {
	if ctx.Done() == nil {
		ctx = nil // it need not be asked
	}
	return TransformOption{context: &ctx}
}

// Counts tells what traversals did. A skipped subtree counts once, at its root.
type Counts struct {
	Visited     int // nodes that were looked at and not skipped
	Pruned      int // subtrees skipped for their patterns
	Ineffective int // subtrees skipped for a mark of WithRuleID
}

// WithCounts adds to counts, which no other goroutine may use meanwhile. Nil counts nothing.
func WithCounts(counts *Counts) TransformOption { return TransformOption{counts: &counts} }

// WithChecks turns on the check mode, which is for tests. A rewrite or a search then also runs
// its rule on the subtrees that pruning skips, and fails with a [*PruningError] if it applies. Every
// traversal fails with a [*MutationError] if a node was changed in place, by its own rule or,
// for nodes with a [Base], since an earlier checked traversal. It fails with a [*HiddenNodeError] as [Validate] does.
func WithChecks() TransformOption { return TransformOption{flags: flagChecks} }

// Combine returns one option with the effect of all.
func Combine(opts ...TransformOption) TransformOption {
	if len(opts) == 0 {
		return TransformOption{}
	}
	all := opts[0]
	for i := 1; i < len(opts); i++ {
		o := &opts[i]
		all.flags |= o.flags
		all.reach |= o.reach
		if o.prune != nil {
			all.prune = o.prune
		}
		if o.ruleID != (RuleID{}) {
			all.ruleID = o.ruleID
		}
		if o.skip != (skipMarks{}) {
			all.skip = all.skip.with(o.skip.second).with(o.skip.first)
		}
		if o.context != nil {
			all.context = o.context
		}
		if o.counts != nil {
			all.counts = o.counts
		}
		if o.only != nil {
			all.only = o.only
		}
		if o.via != nil {
			all.via = o.via
		}
	}
	return all
}

// pruningIn returns the condition that Combine would keep.
func pruningIn(opts []TransformOption) (cond func(PatternBits) bool) {
	for i := range opts {
		if opts[i].prune != nil {
			cond = opts[i].prune
		}
	}
	return cond
}
