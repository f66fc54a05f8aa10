package layout

import (
	"reflect"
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

// Word is the first word of a value of one dynamic type in one interface. Where the static type
// is no interface it is only a sign: it is zero if the data word points to the value.
type Word struct{ p unsafe.Pointer }

// As converts a value to T, given the word that T's [Type.Accepts] returned for it.
// It saves the runtime's search for a method table.
func As[T any](id Identity, w Word) (t T) {
	switch {
	case w.p == nil:
		return *(*T)(id.data)
	case unsafe.Sizeof(t) == wordSize:
		data := id.data
		return *(*T)(unsafe.Pointer(&data))
	default:
		typed := Identity{w.p, id.data}
		return *(*T)(unsafe.Pointer(&typed))
	}
}

// Convert returns v, which is nil or fits, as a T whose Type is t. It is quicker than a type assertion.
func Convert[T any](t *Type, v any) (converted T) {
	if v == nil {
		return converted
	}
	word, _ := t.Accepts(v)
	return As[T](IdentityOf(v), word)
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
