package product

import (
	"fmt"
	"reflect"

	"github.com/treekit/treekit/product/layout"
)

// Equal reports whether a and b have the same type and the same structure. The first of these
// rules that applies to a value decides:
//
//  1. A type declared [Opaque] is compared with ==, and what [Ignore] names is not compared.
//  2. A type with a method Equal(T) bool, where T is the type or an interface that it
//     implements, is compared with that method, unless it is only promoted from an embedded
//     field. Ending on cycles is then the method's job, and it must not call Equal on its receiver.
//  3. Structs are equal when their elements are, so origins, tags and caches never count.
//  4. Pointers and interfaces are equal when both are nil or what they hold is equal.
//  5. Slices and arrays are compared in order, and maps key by key, with == for the keys.
//     Nil equals empty.
//  6. NaN equals NaN, and 0.0 equals -0.0.
//  7. A func equals itself. Everything else is compared with ==.
//
// Cycles end, depth has no limit, and time is linear in the number of distinct parts.
func Equal(a, b any) bool { return layout.Equal(a, b) }

// Hash returns a hash that is the same for values that are [Equal]. A type with an Equal method
// is hashed by its method Hash() uint64 or, without one, by its type alone.
//
// Hashes may change between releases, so do not store them.
func Hash(p any) uint64 { return layout.Hash(p) }

// Identical is a stricter [Equal], for telling whether a rewrite has changed anything. It calls no
// Equal methods, tells nil from empty and 0.0 from -0.0, and also compares tags, ignored fields and
// those tagged product:"-". Origins and the addresses of pointers still do not count.
func Identical(a, b any) bool { return layout.Identical(a, b) }

// Checksum is a [Hash] that calls no Hash methods, for telling whether p was changed in place.
func Checksum(p any) uint64 { return layout.Checksum(p) }

// Identity stands for one object, whatever its type, and can be compared and be a map's key.
type Identity struct{ id layout.Identity }

// IdentityOf returns p's identity, by which Scala's eq compares. A pointer has one identity. A
// struct has a new one each time that it is put into an interface.
func IdentityOf(p any) Identity { return Identity{layout.IdentityOf(p)} }

// DeepCopy returns a value that is [Equal] to p and shares no memory that can change, or an
// error. Unexported fields are copied too, and cycles and shared parts keep their shape.
//
// The copy still shares funcs, channels, map keys, opaque values, fields tagged product:"-", and
// the standard library's errors, contexts, time zones and database handles. Its locks are free. An unsafe.Pointer that is not nil is an error.
// Its nodes keep their origins and tags. A type that is registered with copystructure's Copiers
// or ShallowCopiers is copied as registered.
func DeepCopy[P any](p P) (P, error) {
	copied := p
	if err := layout.DeepCopy(&copied); err != nil {
		return p, fmt.Errorf("product.DeepCopy of %T: %w", p, err)
	}
	return copied, nil
}

// Opaque declares that values of T are payload wherever they stand: they are never searched for
// nodes, are compared with ==, and are shared by [DeepCopy]. It suits back pointers and handles.
//
// Call it from init. Repeating a call is harmless, and a first call after T was used panics.
func Opaque[T comparable]() { layout.DeclareOpaque(reflect.TypeFor[T]()) }

// Ignore makes [Equal] and [Hash] pass over the named fields of the struct T or, given no names,
// over all values of type T. It suits positions in a type that you cannot edit. Rules still reach
// what is ignored, and copies keep it.
//
// Call it from init. Repeating a call is harmless, and a first call after T was used panics, as
// does a name that is not a field.
func Ignore[T any](fields ...string) { layout.DeclareIgnored(reflect.TypeFor[T](), fields) }
