package layout

import (
	"sync/atomic"
	"unsafe"
)

// Table maps dynamic types to values without locks. The zero Table is empty and ready to use.
type Table[V any] struct {
	buckets [256]atomic.Pointer[TableEntry[V]]
}

// TableEntry is the value for one type.
type TableEntry[V any] struct {
	key, typ unsafe.Pointer // key is typ, or the first word of a Cell
	Value    V
	next     *TableEntry[V]
}

// IsFor reports whether the entry is that of c.
func (e *TableEntry[V]) IsFor(c Cell) bool { return e.key == c.word }

// Node returns the node in a cell that the entry is for.
func (e *TableEntry[V]) Node(c Cell) Identity { return Identity{e.typ, c.data} }

// First returns nil or the entry that is most likely that of c. It is for the hottest loops,
// which turn to [Table.Entry] if it is not.
func (t *Table[V]) First(c Cell) *TableEntry[V] { return t.buckets[bucketOf(c.word)].Load() }

// Entry returns the entry for the node at which s is, and takes a new one's value from value.
func (t *Table[V]) Entry(s *Scan, value func(Identity) *V) *TableEntry[V] {
	key := s.Cell().word
	if e := t.find(key); e != nil {
		return e
	}
	return t.add(&TableEntry[V]{key: key, typ: s.Node().typ, Value: *value(s.Node())})
}

// Get returns the value for v's dynamic type, or nil.
func (t *Table[V]) Get(v any) *V {
	key := (*Identity)(unsafe.Pointer(&v)).typ
	for e := t.buckets[bucketOf(key)].Load(); e != nil; e = e.next {
		if e.key == key {
			return &e.Value
		}
	}
	return nil
}

// Add stores value for v's dynamic type unless another goroutine was first, and returns the
// value that the table holds.
func (t *Table[V]) Add(v any, value V) *V {
	typ := IdentityOf(v).typ
	return &t.add(&TableEntry[V]{key: typ, typ: typ, Value: value}).Value
}

func (t *Table[V]) find(key unsafe.Pointer) *TableEntry[V] {
	e := t.buckets[bucketOf(key)].Load()
	for e != nil && e.key != key {
		e = e.next
	}
	return e
}

func (t *Table[V]) add(e *TableEntry[V]) *TableEntry[V] {
	bucket := &t.buckets[bucketOf(e.key)]
	for {
		e.next = bucket.Load()
		if first := t.find(e.key); first != nil {
			return first
		}
		if bucket.CompareAndSwap(e.next, e) {
			return e
		}
	}
}

func bucketOf(key unsafe.Pointer) uint32 { return uint32(uintptr(key)) * 0x9E3779B1 >> 24 }
