package treenode

import (
	"sync/atomic"

	"github.com/treekit/treekit/product/layout"
)

// Lazy is a value derived from a node's subtree and kept in its [Base], like a lazy val in
// Scala. Declare one variable for each property; the zero Lazy is ready to use, and must not
// be copied.
type Lazy[V any] struct {
	_    [0]atomic.Bool // makes go vet report copies
	memo layout.Memo[V]
}

// Get returns the value kept for n, or else calls compute, which must depend on nothing but
// n's subtree. Goroutines that race may each call it, and all get the first result. Nothing is
// kept for a node that pruning cannot skip.
func (l *Lazy[V]) Get(n any, compute func() V) V {
	base, notes := notesOf(n)
	if kept := l.memo.Load(notes); kept != nil {
		return *kept
	}
	value := compute()
	if base != nil {
		if set := summaryOf(n); !isOpen(set) {
			return l.memo.Store(base, set, value)
		}
	}
	return value
}

// notesOf returns n's Base if that can be written to, and its marks and lazy values if it has any.
func notesOf(n any) (*layout.Base, *layout.Notes) {
	if layout.IsNil(n) {
		return nil, nil
	}
	t, id := nodeTypes.Get(n), layout.IdentityOf(n)
	if t == nil {
		t = addNodeType(n)
	}
	if !t.cacheable {
		return nil, nil
	}
	_, notes := t.base.In(id).Caches(id.Key())
	return t.base.In(id), notes
}

// Mark is a flag that can be raised on a node in place, and that no copy of the node inherits.
// It records a fact about the node's subtree, such as that it has been analyzed.
// The zero Mark is never set; use [NewMark].
type Mark struct{ id uint32 }

var lastMark atomic.Uint32

// NewMark returns a mark that is set on no node.
func NewMark() Mark { return Mark{lastMark.Add(1)} }

// Set raises the mark on n. It does nothing to a node without a [Base] or held by value.
func (m Mark) Set(n any) {
	if base, _ := notesOf(n); base != nil && m.id != 0 {
		if set := summaryOf(n); set != openSet {
			base.MakeNotes(set).Mark(m.id)
		}
	}
}

// IsSet reports whether the mark was raised on n.
func (m Mark) IsSet(n any) bool {
	_, notes := notesOf(n)
	return notes.Marked(m.id)
}

// RuleID identifies one traversal whose rule depends on nothing but the subtree it is given.
// See [WithRuleID].
type RuleID struct{ ineffective Mark }

// NewRuleID returns an id that differs from all others. Keep it in a package-level variable.
func NewRuleID() RuleID { return RuleID{NewMark()} }

// IsRuleIneffective reports whether the rule is known to change nothing in n's subtree.
func IsRuleIneffective(n any, id RuleID) bool { return id.ineffective.IsSet(n) }

// MarkRuleAsIneffective records that the rule changes nothing in n's subtree. Traversals that
// are given [WithRuleID] do this themselves.
func MarkRuleAsIneffective(n any, id RuleID) { id.ineffective.Set(n) }
