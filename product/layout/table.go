package layout

import (
	"sync/atomic"
	"unsafe"
)

// Key stands for a dynamic type in a [Table].
type Key struct{ word unsafe.Pointer }

// Key returns the key of id's type.
func (id Identity) Key() Key { return Key{id.typ} }

// Variant returns a further key for the same type, one for each n from 1 to 7.
func (k Key) Variant(n uint8) Key { return Key{unsafe.Add(k.word, n)} }

// Table maps dynamic types to values without locks. The zero Table is empty and ready to use.
type Table[V any] struct {
	buckets [256]atomic.Pointer[tableEntry[V]]
}

type tableEntry[V any] struct {
	value V
	key   Key
	next  *tableEntry[V]
}

// Get returns the value for v's dynamic type, or nil.
func (t *Table[V]) Get(v any) *V { return t.Find(*(*Key)(unsafe.Pointer(&v))) }

// Add is Put for v's dynamic type.
func (t *Table[V]) Add(v any, value V) *V { return t.Put(IdentityOf(v).Key(), value) }

// Find returns the value for key, or nil.
func (t *Table[V]) Find(key Key) *V {
	for e := t.buckets[key.bucket()].Load(); e != nil; e = e.next {
		if e.key == key {
			return &e.value
		}
	}
	return nil
}

// Put stores value for key unless another goroutine was first, and returns the value that the table holds.
func (t *Table[V]) Put(key Key, value V) *V {
	e := &tableEntry[V]{value: value, key: key}
	bucket := &t.buckets[key.bucket()]
	for {
		e.next = bucket.Load()
		if first := t.Find(key); first != nil {
			return first
		}
		if bucket.CompareAndSwap(e.next, e) {
			return &e.value
		}
	}
}

func (k Key) bucket() uint32 { return uint32(uintptr(k.word)) * 0x9E3779B1 >> 24 }
