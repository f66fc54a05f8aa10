package treenode

import (
	"context"

	"github.com/treekit/treekit/product/layout"
)

// hooks are the callbacks of one traversal. They are kept apart from the walker, whose contents
// reach the heap, so that the callers' closures stay on the stack.
type hooks struct {
	// rule is given each node that matches, and returns it or its replacement.
	rule  func(n any, word layout.Word) any
	prune func(PatternBits) bool
	// enter and leave surround the visit of every node. If enter returns false, the node's
	// subtree is left out, and leave is still called.
	enter func(n any) bool
	leave func(before, after any) any
}

// walker is the one traversal on which every operation of the package runs.
type walker struct {
	layout.Walk
	route *route
	mode  mode
	// admitted is the last set that passed pruning. Neighbours often share it.
	admitted *layout.Set

	topDown      bool
	prunes       bool // there is a reason to look at summaries
	plain        bool // nothing but the rule's type and the rule itself has a say
	observed     bool // every node is to be seen, leaves that cannot match too
	skipChildren bool // of the node that the rule was just given
	fired        bool
	twin         *layout.Type

	ruleID RuleID
	skip   Mark
	ctx    context.Context
	ticks  uint8
	counts *Counts
	cursor *cursor

	checks    bool
	audit     *PruningError // set within a subtree that is visited only to check its pruning
	unequal   layout.Differences
	indexed   map[layout.Identity]bool // see heir.reaches
	isAcyclic bool
}

// mode says what becomes of the nodes that a rule returns.
type mode uint8

const (
	reading   mode = iota // there are none
	rewriting             // they are dropped if nothing tells them from the old, and inherit origin and tags
	replacing             // they are dropped likewise, and inherit nothing
	verbatim              // they are stored as they are
)

// run traverses root and returns what stands in its place.
func (w *walker) run(h *hooks, root any, s scope, o *TransformOption) (any, error) {
	k, err := w.begin(h, root, s, o)
	if k == nil {
		return root, err
	}
	var before snapshot
	if w.checks {
		before = w.snapshot(root, k)
	}
	result := root
	switch {
	case w.Halted:
	case s.reach.staysInRoot():
		result = w.visit(h, root, k)
	default:
		result = w.gate(h, root, k)
	}
	if err := w.outcome(before); err != nil {
		return root, err
	}
	return result, nil
}

// begin prepares the walk and returns the root's kind, or nil if there is nothing to traverse.
func (w *walker) begin(h *hooks, root any, s scope, o *TransformOption) (*kind, error) {
	if o.holder != nil {
		if s.inner = true; s.held == nil && *o.holder != s.family {
			s.held = *o.holder
		}
	}
	s.bottomUp = o.flags&flagBottomUp != 0
	if w.route = routeFor(s); w.route.err != nil || layout.IsNil(root) {
		return nil, w.route.err
	}
	k := w.route.kindOf(root).asRoot
	if k.err != nil {
		return nil, k.err
	}
	w.configure(h, o, k)
	return k, nil
}

func (w *walker) configure(h *hooks, o *TransformOption, root *kind) {
	r := w.route
	w.topDown, w.skip, w.checks = !r.bottomUp, o.skip, o.flags&flagChecks != 0
	// A subquery's summary covers its plans' expressions only if their Base names that family.
	summarized := !r.inner || r.held == nil || root.node.Held == r.held
	if o.flags&flagNoPruning == 0 && summarized {
		w.ruleID = o.ruleID
		w.prunes = h.prune != nil || r.wanted.p != nil || w.ruleID != RuleID{}
	}
	if o.context != nil && (*o.context).Done() != nil {
		w.ctx = *o.context
	}
	if o.counts != nil {
		w.counts = *o.counts
	}
	w.observed = w.counts != nil || w.cursor != nil || h.enter != nil
	w.plain = !w.observed && !w.checks && h.prune == nil && w.ctx == nil && w.ruleID == RuleID{} && w.skip == Mark{}
}

func (w *walker) outcome(before snapshot) error {
	if err := w.Err(); err != nil {
		return err
	}
	if w.twin != nil && !w.fired {
		return &RuleTypeError{Param: w.route.param.Reflect, Family: w.route.ruleFamily().Reflect, Instead: w.twin.Reflect}
	}
	return before.verify()
}

// visit applies the rule to n and, before or after that, visits what n holds.
func (w *walker) visit(h *hooks, n any, k *kind) any {
	if k.matches && w.topDown {
		w.fired = true
		if result := h.rule(n, k.word); !layout.Same(result, n) {
			if n = w.settle(n, result, k); layout.IsNil(n) {
				return n
			}
			k = w.route.kindOf(n)
		}
		if w.skipChildren {
			w.skipChildren = false
			return n
		}
	}
	if len(k.places) > 0 && !w.Halted {
		draft := k.node.Draft(n)
		w.Enter(n)
		for i := 0; i < len(k.places) && !w.Halted; i++ {
			p := &k.places[i]
			if !p.Direct || w.observed {
				w.visitPlace(h, n, &draft, p)
			} else if child := draft.Load(p); child != nil {
				// This is step, less the calls that most children do not need.
				result, ck := child, w.route.kinds.Get(child)
				switch {
				case ck == nil || ck.node.IsNil(child):
					result = w.step(h, child)
				case ck.inert:
					continue
				case !w.plain || ck.twin:
					result = w.gate(h, child, ck)
				case len(ck.places) == 0:
					w.fired = true
					if result = h.rule(child, ck.word); !layout.Same(result, child) {
						result = w.settle(child, result, ck)
					}
				case !w.prunes || !ck.prunable || ck.node.BaseOf(child).Is(w.admitted):
					result = w.visit(h, child, ck)
				default:
					result = w.gate(h, child, ck)
				}
				if !layout.Same(result, child) {
					w.Store(&draft, p, result)
				}
			}
			if w.Halted {
				w.Interrupted(p)
			}
		}
		w.Leave(n)
		if draft.Changed() {
			n = k.node.Finish(&draft)
		}
	}
	if k.matches && !w.topDown && !w.Halted {
		w.fired = true
		if result := h.rule(n, k.word); !layout.Same(result, n) {
			n = w.settle(n, result, k)
		}
	}
	return n
}

// visitPlace visits the nodes in any one place of parent.
func (w *walker) visitPlace(h *hooks, parent any, draft *layout.Draft, p *layout.Place) {
	if w.cursor != nil {
		w.cursor.top().node = parent
	}
	w.MapPlace(draft, p, func(child any, _ *layout.Place) any { return w.step(h, child) })
}

// step moves on to a child.
func (w *walker) step(h *hooks, child any) any {
	k := w.route.kindOf(child)
	if k.inert && !w.observed || k.node.IsNil(child) {
		return child
	}
	return w.gate(h, child, k)
}

// deepRewrite is the depth at which a top-down rewrite makes sure that its input has no cycle.
// A rule that copies the nodes of a cycle would otherwise hide it until MaxDepth.
const deepRewrite = 256

// settle returns what takes old's place, given that the rule returned another object.
func (w *walker) settle(old, replacement any, k *kind) any {
	if w.mode == verbatim {
		return replacement
	}
	if layout.SameType(old, replacement) && !k.node.IsNil(replacement) && k.node.Indistinguishable(old, replacement, &w.unequal) {
		return old
	}
	if w.audit != nil {
		w.audit.Node = old
		w.Fail(w.audit)
		return old
	}
	if w.Depth >= deepRewrite && w.topDown && !w.isAcyclic && k.node.cached(old) == nil {
		w.ruleOutCycle(old)
	}
	if meta := k.node.MetaOf(old); meta != nil && w.mode == rewriting && !layout.IsNil(replacement) {
		return w.inherit(old, k.node, meta, replacement)
	}
	return replacement
}

func (w *walker) ruleOutCycle(n any) {
	w.isAcyclic = true
	if _, err := height(n, w.route.ruleFamily()); err != nil {
		w.Fail(err)
	}
}
