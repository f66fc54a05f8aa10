package treenode

import "github.com/treekit/treekit/product/layout"

// replace deals with a rule's news, and going down goes on below its result.
func (w *walker) replace(h *hooks, old, result ref, k *kind) (_ ref, news bool) {
	if w.audit != nil || !k.node.PlainlyDiffers(old, result) || k.node.MetaIn(old) != nil || k.ruleBefore && w.Depth >= deepRewrite {
		result = w.settle(old, result, k.node)
	}
	if k.ruleBefore && !w.skipChildren && !w.Halted && !layout.IsNil(result.Value()) {
		result, _ = w.visit(h, result, w.route.kindOf(result, asReplacement))
	}
	return result, result != old || w.Halted
}

// deepRewrite is the depth at which a top-down rewrite makes sure that its input has no cycle.
// A rule that copies the nodes of a cycle would otherwise hide it until MaxDepth.
const deepRewrite = 256

// settle returns what takes the place of old, a t, given what the rule returned.
func (w *walker) settle(old, replacement ref, t *nodeType) ref {
	if w.mode == verbatim || replacement == old {
		return replacement
	}
	absent := layout.IsNil(replacement.Value())
	if !absent && !t.PlainlyDiffers(old, replacement) && t.Indistinguishable(old.Value(), replacement.Value(), &w.unequal) {
		return old
	}
	if w.audit != nil {
		w.audit.Node = old.Value()
		w.Fail(w.audit)
		return old
	}
	if w.Depth >= deepRewrite && !w.route.bottomUp && !w.isAcyclic {
		w.ruleOutCycle(old, t)
	}
	if meta := t.MetaIn(old); meta != nil && w.mode == rewriting && !absent {
		return layout.IdentityOf(w.inherit(old.Value(), t, meta, replacement.Value()))
	}
	return replacement
}

func (w *walker) ruleOutCycle(n ref, t *nodeType) {
	if set := t.known(n); set == nil || set == openSet {
		w.isAcyclic = true
		s := scopeFor(signature{family: w.route.ruleFamily(), param: layout.TypeFor[any]()})
		if _, err := height(n.Value(), s); err != nil {
			w.Fail(err)
		}
	}
}
