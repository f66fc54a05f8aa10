package layout

import (
	"sync/atomic"
	"unsafe"
)

// Notes are the marks and lazy values of one node. A nil *Notes reads as empty.
type Notes struct {
	memos atomic.Pointer[memoLink]
	owner unsafe.Pointer // where a Base has a zero, so that none passes for Notes
	marks marks
}

// marks is a block of a set of small integers.
type marks [marksPerBlock / 64]atomic.Uint64

const marksPerBlock = 256

// furtherMarks keeps the blocks after the first.
var furtherMarks Memo[*markBlock]

type markBlock struct {
	marks
	number uint32
	next   atomic.Pointer[markBlock]
}

// Marked reports whether Mark was called with id.
func (n *Notes) Marked(id uint32) bool {
	if n == nil {
		return false
	}
	if id >= marksPerBlock {
		return n.markedFurther(id)
	}
	return n.marks.has(id)
}

func (m *marks) has(id uint32) bool { return m[id%marksPerBlock/64].Load()&(1<<(id%64)) != 0 }

func (n *Notes) markedFurther(id uint32) bool {
	first := furtherMarks.Load(n)
	if first == nil {
		return false
	}
	b := *first
	for b != nil && b.number != id/marksPerBlock {
		b = b.next.Load()
	}
	return b != nil && b.has(id)
}

// Mark adds id to the node's marks.
func (n *Notes) Mark(id uint32) {
	m := &n.marks
	if id >= marksPerBlock {
		m = n.block(id / marksPerBlock)
	}
	m[id%marksPerBlock/64].Or(1 << (id % 64))
}

func (n *Notes) block(number uint32) *marks {
	if furtherMarks.Load(n) == nil {
		furtherMarks.add(n, &markBlock{number: number})
	}
	b := *furtherMarks.Load(n)
	for ; b.number != number; b = b.next.Load() {
		if b.next.Load() == nil {
			b.next.CompareAndSwap(nil, &markBlock{number: number})
		}
	}
	return &b.marks
}

// Memo is a key, known by its address, under which Notes keep a V.
type Memo[V any] struct{ _ byte }

type memoLink struct {
	key  unsafe.Pointer
	next *memoLink
}

type memoEntry[V any] struct {
	memoLink
	value V
}

// Load returns the value kept in n, or nil.
func (m *Memo[V]) Load(n *Notes) *V {
	if n == nil {
		return nil
	}
	for link := n.memos.Load(); link != nil; link = link.next {
		if link.key == unsafe.Pointer(m) {
			return &(*memoEntry[V])(unsafe.Pointer(link)).value
		}
	}
	return nil
}

// Store keeps value in the notes of a node whose set is s, unless another goroutine was first,
// and returns the value that they keep.
func (m *Memo[V]) Store(b *Base, s *Set, value V) V {
	_, notes := b.anyCaches()
	if notes == nil {
		first := &struct { // one allocation for both
			Notes
			entry memoEntry[V]
		}{entry: memoEntry[V]{memoLink{key: unsafe.Pointer(m)}, value}}
		first.memos.Store(&first.entry.memoLink)
		if notes = b.adopt(s, &first.Notes); notes == &first.Notes {
			return value
		}
	}
	return m.add(notes, value)
}

func (m *Memo[V]) add(n *Notes, value V) V {
	entry := &memoEntry[V]{memoLink{key: unsafe.Pointer(m)}, value}
	for {
		entry.next = n.memos.Load()
		if first := m.Load(n); first != nil {
			return *first
		}
		if n.memos.CompareAndSwap(entry.next, &entry.memoLink) {
			return value
		}
	}
}
