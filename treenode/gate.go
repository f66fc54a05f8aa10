package treenode

import "github.com/treekit/treekit/product/layout"

// verdict is what pruning makes of a subtree.
type verdict uint8

const (
	admitted    verdict = iota
	unwanted            // it has no node of the rule's type
	pruned              // it fails the pruning condition
	ineffective         // the rule left it alone before
	excluded            // it has the mark to skip, or the walk has failed
)

// gate visits n unless it is to be skipped, with all that the options ask for around the visit.
func (w *walker) gate(h *hooks, n ref, k *kind) ref {
	if w.audit != nil && w.audited(n) {
		return n
	}
	v, set := w.judge(h, n.Value(), k)
	if w.counts != nil {
		w.counts.add(v)
	}
	if v != admitted {
		if w.checks && w.mode == rewriting && (v == pruned || v == ineffective) {
			w.auditSkipped(h, n, k, v)
		}
		return n
	}
	if k.twin {
		w.twin = k.node.Type
	}
	var result ref
	if w.route.pace == observed {
		result = layout.IdentityOf(w.observe(h, n.Value(), k))
	} else {
		result = w.visit(h, n, k)
	}
	if w.ruleID != (RuleID{}) && result == n {
		w.markIneffective(n.Value(), k, set)
	}
	return result
}

// judge returns the verdict on n's subtree, and its summary if that was needed and is complete.
func (w *walker) judge(h *hooks, n any, k *kind) (verdict, *layout.Set) {
	if w.ctx != nil && w.cancelled() || w.skip != (skipMarks{}) && w.skip.anyIn(k.node.notes(n)) {
		return excluded, nil
	}
	if !w.prunes || !k.prunable {
		return admitted, nil
	}
	set, err := k.node.summary(n)
	switch wanted := w.route.wanted; {
	case err != nil:
		w.Fail(err)
		return excluded, nil
	case isOpen(set):
		return admitted, nil
	case set == w.admitted:
	case wanted.p != nil && !(PatternBits{set.Bits}).ContainsPattern(wanted):
		return unwanted, set
	case h.prune != nil && !h.prune(PatternBits{set.Bits}):
		return pruned, set
	case len(k.places) > 0:
		w.admitted = set
	}
	if w.ruleID != (RuleID{}) && k.node.notes(n).Marked(w.ruleID.ineffective.id) {
		return ineffective, set
	}
	return admitted, set
}

// cancelled asks the context at the root, and then at every 256th node.
func (w *walker) cancelled() bool {
	if w.ticks++; w.ticks == 1 && w.ctx.Err() != nil {
		w.Fail(w.ctx.Err())
	}
	return w.Halted
}

// markIneffective records a complete visit that changed nothing.
func (w *walker) markIneffective(n any, k *kind, set *layout.Set) {
	if set != nil && !w.Halted && w.mode != reading {
		k.node.makeNotes(n, set).Mark(w.ruleID.ineffective.id)
	}
}

func (c *Counts) add(v verdict) {
	switch v {
	case admitted:
		c.Visited++
	case unwanted, pruned:
		c.Pruned++
	case ineffective:
		c.Ineffective++
	case excluded:
	}
}

// observe visits n between the hooks' enter and leave, and keeps the cursor on it.
func (w *walker) observe(h *hooks, n any, k *kind) any {
	if w.cursor != nil {
		w.cursor.push(n)
	}
	result := n
	if h.enter == nil || h.enter(n) {
		result = w.visit(h, layout.IdentityOf(n), k).Value()
		w.skipChildren = false
	}
	if h.leave != nil && !w.Halted {
		result = h.leave(n, result)
	}
	if w.cursor != nil {
		result = w.cursor.pop(result)
	}
	return result
}
