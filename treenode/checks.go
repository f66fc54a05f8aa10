package treenode

import (
	"math/bits"
	"reflect"

	"github.com/treekit/treekit/product/layout"
)

// auditSkipped runs the rule over a subtree that pruning skips. Any change fails the walk.
func (w *walker) auditSkipped(h *hooks, n ref, k *kind, reason verdict) {
	counts := w.counts
	w.audit, w.counts, w.prunes = &PruningError{Node: n.Value(), Ineffective: reason == ineffective}, nil, false
	if w.gate(h, n, k) != n {
		w.Fail(w.audit)
	}
	w.audit, w.counts, w.prunes = nil, counts, true
}

// snapshot is the fingerprint of each node that a traversal can reach, as it was before.
type snapshot []fingerprinted

type fingerprinted struct {
	node   any
	places []layout.Place
	sum    uint64
}

// firstFingerprint is what a node with a Base was like when the check mode first saw it.
var firstFingerprint Lazy[uint64]

func (w *walker) snapshot(root any, k *kind) snapshot {
	var nodes snapshot
	seen := map[layout.Identity]bool{}
	var record func(n any, k *kind) any
	record = func(n any, k *kind) any {
		if id := layout.IdentityOf(n); !seen[id] {
			w.Map(k.node.Type, n, k.places, func(part any, _ *layout.Place) any { return record(part, w.route.kindOf(part)) })
			seen[id] = true
			if !w.Halted {
				nodes = append(nodes, w.fingerprint(n, k))
			}
		}
		return n
	}
	record(root, k)
	return nodes
}

func (w *walker) fingerprint(n any, k *kind) fingerprinted {
	f := fingerprinted{node: n, places: k.places}
	if k.node.Family != nil {
		f.places = k.node.places
	}
	f.sum = f.current()
	if _, err := k.node.summary(n); err != nil {
		w.Fail(err)
	} else if firstFingerprint.Get(n, func() uint64 { return f.sum }) != f.sum {
		w.Fail(&MutationError{n})
	}
	return f
}

// current covers the node's own memory, and the slots that it holds behind pointers.
func (f fingerprinted) current() uint64 {
	t := layout.TypeOf(f.node)
	sum := t.Fingerprint(f.node)
	_ = layout.Each(t, f.node, f.places, func(part any, _ *layout.Place) { // a runaway was reported before
		if layout.TypeOf(part).Kind == reflect.Pointer {
			sum = bits.RotateLeft64(sum, 7) ^ layout.IdentityOf(part).Hash()
		}
	})
	return sum
}

func (s snapshot) verify() error {
	for _, f := range s {
		if f.current() != f.sum {
			return &MutationError{f.node}
		}
	}
	return nil
}
