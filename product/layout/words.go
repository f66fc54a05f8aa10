package layout

import (
	"reflect"
	"sync/atomic"
	"unsafe"
)

const wordSize = unsafe.Sizeof(uintptr(0))

// Identity is the two words of an interface value. It tells objects apart without looking
// inside them, so it can key a map whatever the value's type. Unlike an any it can be compared
// in registers, so the hottest loop passes nodes in this form.
type Identity struct{ typ, data unsafe.Pointer }

// IdentityOf returns the identity of v.
func IdentityOf(v any) Identity { return *(*Identity)(unsafe.Pointer(&v)) }

// Value is the inverse of IdentityOf.
func (id Identity) Value() any { return *(*any)(unsafe.Pointer(&id)) }

// Hash returns a hash of the object's address.
func (id Identity) Hash() uint64 { return mix(uint64(uintptr(id.typ)), uint64(uintptr(id.data))) }

// Same reports whether a and b are one object.
func Same(a, b any) bool { return IdentityOf(a) == IdentityOf(b) }

// SameType reports whether a and b have one dynamic type.
func SameType(a, b any) bool { return IdentityOf(a).typ == IdentityOf(b).typ }

// methodful stands for any interface with methods: all of them convert to any in the same way.
type methodful interface{ method() }

// Word is the type word of one dynamic type in one interface with methods, or that of a pointer
// type in itself. It is zero for every other static type.
type Word struct{ p unsafe.Pointer }

// As converts a value to T, given the word that T's [Type.Accepts] returned for it.
// It saves the runtime's search for a method table.
func As[T any](id Identity, w Word) (t T) {
	switch {
	case w.p == nil:
		return id.Value().(T)
	case unsafe.Sizeof(t) == wordSize:
		data := id.data
		return *(*T)(unsafe.Pointer(&data))
	default:
		typed := Identity{w.p, id.data}
		return *(*T)(unsafe.Pointer(&typed))
	}
}

// sliceHeader is the memory of any slice.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

func pointerAt(p unsafe.Pointer) unsafe.Pointer { return *(*unsafe.Pointer)(p) }

// Open returns v, which must be addressable, as a value that can be read and set even though
// it was reached through an unexported field.
func Open(v reflect.Value) reflect.Value {
	if v.CanSet() {
		return v
	}
	return reflect.NewAt(v.Type(), unsafe.Pointer(v.UnsafeAddr())).Elem()
}

// Addressable returns an addressable shallow copy of v.
func Addressable(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// Table maps dynamic types to values without locks. The zero Table is empty and ready to use.
type Table[V any] struct {
	buckets [256]atomic.Pointer[tableEntry[V]]
}

type tableEntry[V any] struct {
	key   unsafe.Pointer
	next  *tableEntry[V]
	value V
}

// Get returns the value for v's dynamic type, or nil.
func (t *Table[V]) Get(v any) *V { return t.Lookup(*(*Identity)(unsafe.Pointer(&v))) }

// Lookup is Get for a value in the form of its identity.
func (t *Table[V]) Lookup(id Identity) *V {
	for e := t.buckets[bucketOf(id.typ)].Load(); e != nil; e = e.next {
		if e.key == id.typ {
			return &e.value
		}
	}
	return nil
}

// Add stores value for v's dynamic type unless another goroutine was first, and returns the
// value that the table holds.
func (t *Table[V]) Add(v any, value V) *V {
	e := &tableEntry[V]{key: IdentityOf(v).typ, value: value}
	bucket := &t.buckets[bucketOf(e.key)]
	for {
		e.next = bucket.Load()
		if first := t.Get(v); first != nil {
			return first
		}
		if bucket.CompareAndSwap(e.next, e) {
			return &e.value
		}
	}
}

func bucketOf(key unsafe.Pointer) uint32 { return uint32(uintptr(key)) * 0x9E3779B1 >> 24 }
