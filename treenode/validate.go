package treenode

import (
	"fmt"

	"github.com/treekit/treekit/product/layout"
)

// Validate checks what traversals take for granted. It returns a [*CycleError] or [*DepthError]
// for a tree that has no end, and a [*HiddenNodeError] for a node that no rule can reach: one in a
// map's key, or behind another package's unexported field. It also reports misspelt tags.
// It reads more than a traversal does, so it is meant for tests.
func Validate[T any](n T) error {
	k := rootKind(n)
	if k == nil {
		return nil
	}
	var w layout.Walk
	root := k.member(n)
	inspect(&w, root, root.links, func(m member) {
		if field, tag := m.typ.Misspelt(); field != "" && m.isNode {
			w.Fail(fmt.Errorf(`treenode: %s.%s has the tag %s: write tree:"-", tree:"inner", tree:"child" or product:"-"`, m.typ.Body(), field, tag))
		}
	})
	return w.Err()
}

// inspect calls f once for the root and for each value below the given links of it, children
// first. It fails the walk at a hidden node.
func inspect(w *layout.Walk, root member, links *layout.Link, f func(member)) {
	seen, scanners := map[ref]bool{}, map[layout.Holder]*layout.Scanner{}
	findHidden := func(payload any, slot *layout.Place) any {
		if scanners[slot.Holder] == nil {
			scanners[slot.Holder] = new(layout.Scanner)
		}
		if hidden, err := scanners[slot.Holder].Find(payload, slot); err != nil {
			w.Fail(err)
		} else if hidden != nil {
			w.Fail(&HiddenNodeError{Field: slot.Name(), Node: hidden.Reflect})
		}
		return payload
	}
	var visit func(m member, links *layout.Link)
	visit = func(m member, links *layout.Link) {
		w.Map(m.node, links, func(part any, slot *layout.Place) any {
			if p := memberIn(slot, part); !seen[p.id()] {
				visit(p, p.links)
			}
			return part
		})
		w.Map(m.node, m.typ.Links(layout.Queries{{Holder: m.holder, Roles: layout.Hidden}}), findHidden)
		if seen[m.id()] = true; !w.Halted {
			f(m)
		}
	}
	visit(root, links)
}
