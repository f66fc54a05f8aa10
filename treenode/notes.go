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
	if kept := l.memo.Load(notesOf(n)); kept != nil {
		return *kept
	}
	value := compute()
	if set := summaryOf(n); set != nil && !isOpen(set) {
		return l.memo.Store(set.Root.Base.In(layout.IdentityOf(n)), set, value)
	}
	return value
}

// notesOf returns n's marks and lazy values, or nil.
func notesOf(n any) *layout.Notes {
	if layout.IsNil(n) {
		return nil
	}
	_, notes := layout.TypeOf(n).Caches(layout.IdentityOf(n))
	return notes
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
	if set := summaryOf(n); m.id != 0 && set != nil && set != openSet {
		set.Root.Base.In(layout.IdentityOf(n)).MakeNotes(set).Mark(m.id)
	}
}

// IsSet reports whether the mark was raised on n.
func (m Mark) IsSet(n any) bool { return notesOf(n).Marked(m.id) }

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
