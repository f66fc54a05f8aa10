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
	// These are boxed so that using their values does not make prune escape to the heap.
	context *context.Context
	counts  **Counts
	holder  **layout.Type
}

type flags uint8

const (
	flagBottomUp flags = 1 << iota
	flagNoPruning
	flagChecks
)

// WithPruning skips each subtree whose patterns fail cond, which must be a pure function that
// holds for every subtree in which the rule could change something. A rule whose parameter is
// narrower than the family is pruned by that type already.
func WithPruning(cond func(PatternBits) bool) TransformOption { return TransformOption{prune: cond} }

// Containing skips each subtree that has no node of type N, in its held and inner trees either.
func Containing[N any]() TransformOption { return WithPruning(PatternOf[N]().p.isIn) }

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

// WithInnerTrees also visits the trees of the root's family in fields tagged tree:"inner": the
// nodes' own, and those within the trees of family E that the nodes hold. Name the root's
// family for E if they hold none.
func WithInnerTrees[E any]() TransformOption {
	return TransformOption{holder: &scopeOf[E, E]().family}
}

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
// for nodes with a [Base], since an earlier checked traversal.
func WithChecks() TransformOption { return TransformOption{flags: flagChecks} }

// Combine returns one option with the effect of all.
func Combine(opts ...TransformOption) TransformOption {
	var all TransformOption
	for i := range opts {
		o := &opts[i]
		all.flags |= o.flags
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
		if o.holder != nil {
			all.holder = o.holder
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
