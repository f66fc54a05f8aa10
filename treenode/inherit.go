package treenode

import "github.com/treekit/treekit/product/layout"

// inherit returns replacement with the origin and tags of matched where it has none of its own.
// It cannot tell a new node from a shared one, so it writes only to copies.
func (w *walker) inherit(matched any, t *nodeType, meta *layout.Meta, replacement any) any {
	if meta.HasOrigin() {
		h := heir{matched: matched, matchedType: t, family: w.route.ruleFamily(), origin: meta, indexed: w.indexed}
		h.shallow = w.route.reach == childrenOnly
		if meta.Tags != nil {
			h.origin = &layout.Meta{Origin: meta.Origin}
		}
		replacement = h.pass(replacement, h.family)
		w.indexed = h.indexed
		if err := h.Err(); err != nil {
			w.Fail(err)
		}
	}
	if len(meta.Tags) == 0 {
		return replacement
	}
	if own, rt := metaOf(replacement), layout.TypeOf(replacement); own.Tags == nil && rt.Family != nil {
		return rt.WithMeta(replacement, &layout.Meta{Origin: own.Origin, Tags: meta.Tags})
	}
	return replacement
}

// passOrigin gives the nodes that were inserted beside matched its origin, as if they replaced it.
func (w *walker) passOrigin(matched any, inserted []any) {
	for i, n := range inserted {
		if meta := metaOf(matched); meta.HasOrigin() && !layout.IsNil(n) {
			inserted[i] = w.inherit(matched, nodeTypeOf(matched), &layout.Meta{Origin: meta.Origin}, n)
		}
	}
}

// heir passes the origin of one matched node on to its replacement.
type heir struct {
	layout.Walk
	matched     any
	matchedType *nodeType
	family      *layout.Type
	origin      *layout.Meta
	// shallow stops at nodes that have an origin. A recursion through MapChildren has dealt with
	// what is below them, and would otherwise do so again at every level.
	shallow bool

	scans  int // of the matched node's own parts, which are cheaper than an index while they are few
	visits int
	done   map[layout.Identity]any // once the replacement proves large, keeps shared parts shared

	// indexed holds each node that lacks an origin, or has one below it that does, under any
	// node matched so far. It is built once a traversal, and settles most questions at once.
	indexed map[layout.Identity]bool
	// found and frontier are a breadth-first search from matched, taken only as far as needed.
	found    map[layout.Identity]bool
	frontier []member
}

// member is a node with the family of the slot that it was found in.
type member struct {
	node   any
	family *layout.Type
}

const (
	smallReplacement = 32
	fewScans         = 4
)

func (h *heir) pass(n any, family *layout.Type) any {
	t, id := nodeTypeOf(n), layout.IdentityOf(n)
	needsOrigin := t.Family != nil && !t.MetaIn(id).HasOrigin()
	if !needsOrigin && (t.Family != nil && (h.shallow || t.links == nil) || !h.lacksOrigins(n, t)) || h.reaches(n, t) {
		return n
	}
	if h.done != nil && h.done[id] != nil {
		return h.done[id]
	}
	result := h.Map(n, t.linksIn(family), func(part any, slot *layout.Place) any { return h.pass(part, slot.Family) })
	if needsOrigin {
		meta := h.origin
		if own := t.MetaIn(layout.IdentityOf(n)); own != nil {
			meta = &layout.Meta{Origin: meta.Origin, Tags: own.Tags}
		}
		if layout.Same(result, n) {
			result = t.Copy(n)
		}
		t.SetMeta(result, meta)
	}
	if h.visits++; h.visits == smallReplacement {
		h.done = map[layout.Identity]any{}
	}
	if h.done != nil {
		h.done[id] = result
	}
	return result
}

// lacksOrigins reports whether n's subtree may have a node that could take an origin.
func (h *heir) lacksOrigins(n any, t *nodeType) bool {
	set, err := t.summary(layout.IdentityOf(n))
	if err != nil {
		h.Fail(err)
		return false
	}
	return isOpen(set) || set.HasFlag(bitNoOrigin)
}

// reaches reports whether n, whose subtree lacks origins, is reachable from the matched node.
func (h *heir) reaches(n any, t *nodeType) bool {
	if h.matchedType.links == nil || !h.lacksOrigins(h.matched, h.matchedType) {
		return layout.Same(n, h.matched)
	}
	// Summarizing the matched node has cached every node below it that can hold others.
	if set := h.matchedType.known(layout.IdentityOf(h.matched)); set != nil && !isOpen(set) && t.links != nil && t.known(layout.IdentityOf(n)) == nil {
		return false
	}
	if h.found == nil {
		isPart := false
		if h.eachPart(member{h.matched, h.family}, func(part member) { isPart = isPart || layout.Same(part.node, n) }); isPart && h.scans < fewScans {
			h.scans++
			return true
		}
		if h.indexed == nil {
			h.indexed = map[layout.Identity]bool{}
		}
		h.index(h.matched, h.family)
		h.found = map[layout.Identity]bool{layout.IdentityOf(h.matched): true}
		h.frontier = []member{{h.matched, h.family}}
	}
	id := layout.IdentityOf(n)
	for h.indexed[id] && !h.found[id] && len(h.frontier) > 0 && !h.Halted {
		next := h.frontier[0]
		h.frontier = h.frontier[1:]
		h.eachPart(next, func(part member) {
			if id := layout.IdentityOf(part.node); h.indexed[id] && !h.found[id] {
				h.found[id] = true
				h.frontier = append(h.frontier, part)
			}
		})
	}
	return h.found[id]
}

func (h *heir) index(n any, family *layout.Type) {
	if id := layout.IdentityOf(n); !h.indexed[id] && h.lacksOrigins(n, nodeTypeOf(n)) {
		h.indexed[id] = true
		h.eachPart(member{n, family}, func(part member) { h.index(part.node, part.family) })
	}
}

func (h *heir) eachPart(m member, f func(member)) {
	h.Map(m.node, nodeTypeOf(m.node).linksIn(m.family), func(part any, slot *layout.Place) any {
		f(member{part, slot.Family})
		return part
	})
}
