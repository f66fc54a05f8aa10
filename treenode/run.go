package treenode

import "github.com/treekit/treekit/product/layout"

// run traverses root and returns what stands in its place, which after an error is root.
func (w *walker) run(h *hooks, root ref, s *scope, opts []TransformOption) (result ref, err error) {
	k, err := w.begin(h, root, s, opts)
	if k == nil {
		return root, err
	}
	if w.openCredit(root, k); w.checks {
		result = w.startChecked(h, root, k)
	} else {
		result = w.start(h, root, k)
	}
	if w.credit.ranOut && !w.Halted {
		w.summarize(root)
	}
	if w.Halted || w.twin != nil {
		if err := w.outcome(root, k); err != nil {
			return root, err
		}
	}
	return result, nil
}

// begin prepares the walk and returns the root's kind, or nil if there is nothing to traverse.
func (w *walker) begin(h *hooks, root ref, s *scope, opts []TransformOption) (k *kind, err error) {
	if len(opts) > 0 {
		s = w.configure(s, opts)
	}
	slot := &s.routes[w.reach][w.order/bottomUp][w.pace]
	r := slot.Load()
	if r == nil {
		slot.CompareAndSwap(nil, newRoute(s.signature, w.reach, w.order == bottomUp, w.pace))
		r = slot.Load()
	}
	if w.route, w.kinds, w.admitted = r, &r.kinds, openSet; layout.IsNil(root.Value()) {
		return nil, r.err
	}
	if k = r.kinds.Find(root.Key().Variant(asRoot)); k == nil {
		if k, err = r.addRootKind(root); err != nil {
			return nil, err
		}
	}
	// A subquery's summary covers its plans' expressions only if their Base names that family.
	if w.unpruned || r.inner && r.held != nil && k.node.Held != r.held {
		w.ruleID = RuleID{}
	} else {
		w.prunes = r.wanted.p != nil || h.prune != nil || w.ruleID != RuleID{}
	}
	return k, nil
}

// configure takes in the options but for their pruning condition, and returns the scope that they ask for.
func (w *walker) configure(s *scope, opts []TransformOption) *scope {
	o := &opts[0]
	if len(opts) > 1 {
		o = new(Combine(opts...))
	}
	w.ruleID, w.skip, w.checks, w.unpruned = o.ruleID, o.skip, o.flags&flagChecks != 0, o.flags&flagNoPruning != 0
	if w.order == optedOrder && o.flags&flagBottomUp != 0 {
		w.order = bottomUp
	}
	if o.context != nil {
		w.ctx = *o.context
	}
	if o.counts != nil {
		w.counts = *o.counts
	}
	if w.counts != nil {
		w.pace = max(w.pace, observed)
	} else if w.checks || o.prune != nil || w.ctx != nil || w.ruleID != (RuleID{}) || w.skip != (skipMarks{}) {
		w.pace = max(w.pace, gated)
	}
	if o.holder != nil {
		return s.withInnerTrees(*o.holder)
	}
	return s
}

func (w *walker) start(h *hooks, root ref, k *kind) (result ref) {
	if k.move == useGate {
		result, _ = w.gate(h, root, k)
	} else {
		result, _ = w.visit(h, root, k)
	}
	return result
}

// outcome returns the error of a walk that has ended, if it has one.
func (w *walker) outcome(root ref, k *kind) error {
	if err := w.Err(); err != nil {
		return err
	}
	if w.twin != nil && !w.route.matchesAny(root, k) {
		return &RuleTypeError{Param: w.route.param.Reflect, Family: w.route.ruleFamily().Reflect, Instead: w.twin.Reflect}
	}
	return nil
}

// matchesAny reports whether the route's rule would be given any node.
func (r *route) matchesAny(root ref, k *kind) bool {
	w := walker{route: r, kinds: &r.kinds}
	w.visit(&hooks{rule: func(n ref, _ layout.Word) (ref, bool) {
		w.Halted = true
		return n, true
	}}, root, k)
	return w.Halted
}
