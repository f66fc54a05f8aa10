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
	// owner is the Base's own address, or that of Notes which hold it. A copy made by
	// assignment has another address, and so knows that the caches are not its own.
	owner string
	set   string // a *Set, valid while owner is
	meta  *Meta
}

var baseType = reflect.TypeFor[Base]()

func hidden(s *string) *unsafe.Pointer { return (*unsafe.Pointer)(unsafe.Pointer(s)) }

// BaseAt is where a node type keeps its Base.
type BaseAt struct{ offset uint32 }

// In returns the Base of node, which must have one.
func (at BaseAt) In(node Identity) *Base { return (*Base)(unsafe.Add(node.data, at.offset)) }

// Cacheable reports whether values of t have a Base that may be written to. One held by value
// may sit in read-only memory.
func (t *Type) Cacheable() bool { return t.Family != nil && t.Kind == reflect.Pointer }

// Meta returns the origin and tags, or nil.
func (b *Base) Meta() *Meta { return b.meta }

// Hints reports whether s is the cached set, without asking if an assignment copied it from another node.
func (b *Base) Hints(s *Set) bool { return atomic.LoadPointer(hidden(&b.set)) == unsafe.Pointer(s) }

// Caches returns the pattern set and the notes of a node whose type has the given key. Both may
// be nil, but not the set alone.
func (b *Base) Caches(root Key) (*Set, *Notes) {
	if set, notes := b.anyCaches(); set != nil && set.Root == root {
		return set, notes
	}
	return nil, nil
}

// Set returns the pattern set, which may be that of a node that embeds this one or that it embeds.
func (b *Base) Set() *Set {
	set, _ := b.anyCaches()
	return set
}

func (b *Base) anyCaches() (*Set, *Notes) {
	owner := atomic.LoadPointer(hidden(&b.owner))
	if owner == unsafe.Pointer(b) {
		owner = nil
	} else if owner == nil || pointerAt(unsafe.Add(owner, unsafe.Offsetof(Notes{}.owner))) != unsafe.Pointer(b) {
		return nil, nil
	}
	return (*Set)(atomic.LoadPointer(hidden(&b.set))), (*Notes)(owner)
}

// Keep caches the node's pattern set, and drops whatever an assignment copied from another node.
func (b *Base) Keep(s *Set) {
	stale := atomic.LoadPointer(hidden(&b.owner))
	if b.Set() == nil {
		atomic.StorePointer(hidden(&b.set), unsafe.Pointer(s))
		atomic.CompareAndSwapPointer(hidden(&b.owner), stale, unsafe.Pointer(b))
	}
}

// MakeNotes returns the notes of a node whose set is s, and creates them if need be.
func (b *Base) MakeNotes(s *Set) *Notes {
	if _, notes := b.anyCaches(); notes != nil {
		return notes
	}
	return b.adopt(s, new(Notes))
}

// adopt makes fresh the notes of a node whose set is s unless it has some, and returns its notes.
func (b *Base) adopt(s *Set, fresh *Notes) *Notes {
	fresh.owner = unsafe.Pointer(b)
	for !atomic.CompareAndSwapPointer(hidden(&b.owner), unsafe.Pointer(b), unsafe.Pointer(fresh)) {
		if _, notes := b.anyCaches(); notes != nil {
			return notes
		}
		b.Keep(s)
	}
	return fresh
}
