package treenode

import (
	"context"

	"github.com/treekit/treekit/product/layout"
)

// ref is how the walker passes a node, or nil.
type ref = layout.Identity

// hooks are the callbacks of one traversal. They are kept apart from the walker, whose contents
// reach the heap, so that the callers' closures stay on the stack.
type hooks struct {
	// rule is given each node that matches, and returns it or its replacement.
	rule  func(n ref, word layout.Word) ref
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
	// rebuilt is the last node that was copied for its children's sake before the rule got it.
	rebuilt struct{ from, to ref }

	prunes       bool         // there is a reason to look at summaries
	skipChildren bool         // of the node that the rule was just given
	twin         *layout.Type // a type met that is the rule's but for a star

	ruleID RuleID
	skip   skipMarks
	ctx    context.Context
	ticks  uint8
	counts *Counts
	cursor *cursor

	checks    bool
	audit     *PruningError // set within a subtree that is visited only to check its pruning
	inAudit   map[ref]bool  // what such visits have seen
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
	result := layout.IdentityOf(root)
	switch {
	case w.Halted:
	case s.reach.staysInRoot():
		result = w.visit(h, result, k)
	default:
		result = w.gate(h, result, k)
	}
	if err := w.outcome(root, k, before); err != nil {
		return root, err
	}
	return result.Value(), nil
}

// begin prepares the walk and returns the root's kind, or nil if there is nothing to traverse.
func (w *walker) begin(h *hooks, root any, s scope, o *TransformOption) (*kind, error) {
	if o.holder != nil {
		if s.inner = true; s.held == nil && *o.holder != s.family {
			s.held = *o.holder
		}
	}
	s.bottomUp, s.pace = o.flags&flagBottomUp != 0, w.configure(h, o)
	r := routeFor(s)
	if w.route = r; layout.IsNil(root) {
		return nil, r.err
	}
	k := r.kindOf(root).asRoot
	if k.err != nil {
		return nil, k.err
	}
	// A subquery's summary covers its plans' expressions only if their Base names that family.
	summarized := !r.inner || r.held == nil || k.typ.Held == r.held
	if o.flags&flagNoPruning == 0 && summarized {
		w.ruleID = o.ruleID
		w.prunes = h.prune != nil || r.wanted.p != nil || w.ruleID != RuleID{}
	}
	return k, nil
}

func (w *walker) configure(h *hooks, o *TransformOption) pace {
	w.skip, w.checks = o.skip, o.flags&flagChecks != 0
	if o.context != nil && (*o.context).Done() != nil {
		w.ctx = *o.context
	}
	if o.counts != nil {
		w.counts = *o.counts
	}
	switch {
	case w.counts != nil || w.cursor != nil || h.enter != nil:
		return observed
	case w.checks || h.prune != nil || w.ctx != nil || o.ruleID != RuleID{} || w.skip != skipMarks{}:
		return gated
	default:
		return plain
	}
}

func (w *walker) outcome(root any, k *kind, before snapshot) error {
	if err := w.Err(); err != nil {
		return err
	}
	if w.twin != nil && !w.route.matchesAny(root, k) {
		return &RuleTypeError{Param: w.route.param.Reflect, Family: w.route.ruleFamily().Reflect, Instead: w.twin.Reflect}
	}
	return before.verify()
}

// matchesAny reports whether the route's rule would be given any node.
func (r *route) matchesAny(root any, k *kind) bool {
	w := walker{route: r}
	w.visit(&hooks{rule: func(n ref, _ layout.Word) ref {
		w.Halted = true
		return n
	}}, layout.IdentityOf(root), k)
	return w.Halted
}

// visit applies the rule to n and, before or after that, visits what n holds.
func (w *walker) visit(h *hooks, n ref, k *kind) ref {
	if k.ruleBefore {
		if result := h.rule(n, k.word); result != n {
			return w.replace(h, n, result, k)
		}
		if w.skipChildren {
			return n
		}
	}
	result := n
	if len(k.places) > 0 && !w.Halted {
		var p *layout.Place
		w.Enter(n)
		for i := 0; i < len(k.places) && !w.Halted; i++ {
			if p = &k.places[i]; p.Form != layout.Direct {
				result = w.visitContainer(h, k, n, result, p)
				continue
			}
			child, surely := n.Load(p)
			if !surely && p.Absent(child) {
				continue
			}
			// The rest is step, less the calls that most children do not need.
			var after ref
			switch ck := w.route.kinds.Lookup(child); {
			case ck == nil:
				after = w.step(h, child)
			case ck.move == apply:
				if after = h.rule(child, ck.word); after == child {
					continue
				}
				after = w.replace(h, child, after, ck)
			case ck.move == enter || ck.move == tryEnter && ck.base.Holds(child, w.admitted):
				after = w.visit(h, child, ck)
			case ck.move == pass:
				continue
			default:
				after = w.gate(h, child, ck)
			}
			if after != child {
				result = w.Store(k.typ, n, result, p, after)
			}
		}
		w.Leave(n, p)
	}
	if k.ruleAfter && !w.Halted {
		if result != n {
			w.rebuilt.from, w.rebuilt.to = n, result
		}
		if after := h.rule(result, k.word); after != result {
			return w.replace(h, result, after, k)
		}
	}
	return result
}

// replace deals with a rule that returned another object, and going down goes on below it.
func (w *walker) replace(h *hooks, old, replacement ref, k *kind) ref {
	n := w.settle(old.Value(), replacement.Value(), k)
	if !k.ruleBefore || w.skipChildren || layout.IsNil(n) {
		return layout.IdentityOf(n)
	}
	return w.visit(h, layout.IdentityOf(n), w.route.kindOf(n).ruled)
}

// visitContainer visits the nodes in any one place of parent. current is parent or its copy.
func (w *walker) visitContainer(h *hooks, k *kind, parent, current ref, p *layout.Place) ref {
	if p.Form == layout.General {
		return w.visitGeneral(h, k, parent, current, p)
	}
	list := parent.Elements(p)
	for i := 0; i < list.Len() && !w.Halted; i++ {
		if child, surely := list.Load(i); surely || !p.Absent(child) {
			if after := w.step(h, child); after != child {
				w.StoreElement(&list, i, after)
			}
		}
	}
	return k.typ.StoreElements(parent, current, p, &list)
}

func (w *walker) visitGeneral(h *hooks, k *kind, parent, current ref, p *layout.Place) ref {
	if w.cursor != nil {
		w.cursor.top().node = parent.Value()
	}
	return w.MapPlace(k.typ, parent, current, p, func(child any, _ *layout.Place) any {
		return w.step(h, layout.IdentityOf(child)).Value()
	})
}

// step moves on to a child.
func (w *walker) step(h *hooks, child ref) ref {
	k := w.route.kinds.Lookup(child)
	if k == nil {
		k = w.route.addKind(child.Value())
	}
	switch k.move {
	case pass:
		return child
	case apply:
		if after := h.rule(child, k.word); after != child {
			return w.replace(h, child, after, k)
		}
		return child
	case enter:
		return w.visit(h, child, k)
	default:
		return w.gate(h, child, k)
	}
}

// deepRewrite is the depth at which a top-down rewrite makes sure that its input has no cycle.
// A rule that copies the nodes of a cycle would otherwise hide it until MaxDepth.
const deepRewrite = 256

// settle returns what takes old's place, given that the rule returned another object.
func (w *walker) settle(old, replacement any, k *kind) any {
	if w.mode == verbatim {
		return replacement
	}
	if layout.SameType(old, replacement) && !layout.IsNil(replacement) && k.typ.Indistinguishable(old, replacement, &w.unequal) {
		return old
	}
	if w.audit != nil {
		w.audit.Node = old
		w.Fail(w.audit)
		return old
	}
	if w.Depth >= deepRewrite && !w.route.bottomUp && !w.isAcyclic && k.node.cached(old) == nil {
		w.ruleOutCycle(old)
	}
	if meta := k.typ.MetaOf(old); meta != nil && w.mode == rewriting && !layout.IsNil(replacement) {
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
