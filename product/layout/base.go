package layout

import (
	"reflect"
	"sync/atomic"
	"unsafe"
)

// Base is the memory behind treenode.Base.
//
// The caches are pointers kept as the data words of empty strings. The collector follows them,
// while ==, reflect.DeepEqual and fmt see only "".
type Base struct {
	// owner is the Base's own address, or that of Notes which begin with it. A copy made by
	// assignment has another address, and so knows that the caches are not its own.
	owner string
	set   string // a *Set, valid while owner is
	meta  *Meta
}

var baseType = reflect.TypeFor[Base]()

func hidden(s *string) *unsafe.Pointer { return (*unsafe.Pointer)(unsafe.Pointer(s)) }

// BaseOf returns the Base of node, a non-nil pointer of type t to a struct that has one.
func (t *Type) BaseOf(node any) *Base {
	return (*Base)(unsafe.Add(IdentityOf(node).data, t.baseOffset))
}

// BaseAt is where a node type keeps its Base, for loops too hot to ask the Type.
type BaseAt struct{ offset uintptr }

// BaseAt returns where the struct that t points to has its Base.
func (t *Type) BaseAt() BaseAt { return BaseAt{t.baseOffset} }

// Holds reports cheaply whether s is node's cached set. It may answer false for a node with notes.
func (at BaseAt) Holds(node Identity, s *Set) bool {
	b := (*Base)(unsafe.Add(node.data, at.offset))
	return atomic.LoadPointer(hidden(&b.set)) == unsafe.Pointer(s) && atomic.LoadPointer(hidden(&b.owner)) == unsafe.Pointer(b)
}

// Cacheable reports whether values of t have a Base that may be written to. One held by value
// may sit in read-only memory.
func (t *Type) Cacheable() bool { return t.Family != nil && t.Kind == reflect.Pointer }

// Set returns the cached pattern set, or nil.
func (b *Base) Set() *Set {
	owner := atomic.LoadPointer(hidden(&b.owner))
	if owner != unsafe.Pointer(b) && (owner == nil || atomic.LoadPointer((*unsafe.Pointer)(owner)) != unsafe.Pointer(b)) {
		return nil
	}
	return (*Set)(atomic.LoadPointer(hidden(&b.set)))
}

// Keep caches the node's pattern set, and drops whatever an assignment copied from another node.
func (b *Base) Keep(s *Set) {
	stale := atomic.LoadPointer(hidden(&b.owner))
	if b.Set() == nil {
		atomic.StorePointer(hidden(&b.set), unsafe.Pointer(s))
		atomic.CompareAndSwapPointer(hidden(&b.owner), stale, unsafe.Pointer(b))
	}
}

// Notes returns the notes of a Base whose Set is cached, or nil when it has none.
func (b *Base) Notes() *Notes {
	if owner := atomic.LoadPointer(hidden(&b.owner)); owner != unsafe.Pointer(b) {
		return (*Notes)(owner)
	}
	return nil
}

// MakeNotes is like Notes, but creates them if need be.
func (b *Base) MakeNotes() *Notes {
	if b.Notes() == nil {
		notes := &Notes{owner: unsafe.Pointer(b)}
		atomic.CompareAndSwapPointer(hidden(&b.owner), unsafe.Pointer(b), unsafe.Pointer(notes))
	}
	return b.Notes()
}

// Notes are the marks and lazy values of one node. A nil *Notes reads as empty.
type Notes struct {
	owner unsafe.Pointer
	marks marks
	memos atomic.Pointer[memoLink]
}

// marks is one block in a list that holds a set of small integers.
type marks struct {
	bits  [2]atomic.Uint64
	block int
	next  atomic.Pointer[marks]
}

const marksPerBlock = 128

// Marked reports whether Mark was called with id.
func (n *Notes) Marked(id int) bool {
	if n == nil {
		return false
	}
	m := &n.marks
	for m != nil && m.block != id/marksPerBlock {
		m = m.next.Load()
	}
	return m != nil && m.bits[id/64%2].Load()&(1<<(id%64)) != 0
}

// Mark adds id to the node's marks.
func (n *Notes) Mark(id int) {
	m := &n.marks
	for ; m.block != id/marksPerBlock; m = m.next.Load() {
		if m.next.Load() == nil {
			m.next.CompareAndSwap(nil, &marks{block: id / marksPerBlock})
		}
	}
	m.bits[id/64%2].Or(1 << (id % 64))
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

// Store keeps value in n unless another goroutine was first, and returns the value that n keeps.
func (m *Memo[V]) Store(n *Notes, value V) V {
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
