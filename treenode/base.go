package treenode

import (
	"reflect"

	"github.com/treekit/treekit/product/layout"
)

// Base is embedded by the nodes of the family T that want an origin, tags and pruning.
// Its zero value is ready to use, and it takes five words.
//
// A node with a Base must not change once it is in a tree; edit a [Copy]. Pruning needs nodes
// that are held by pointer: a node held by value, or without a Base, is never skipped, and
// neither are its ancestors.
//
// The caches in a Base are invisible to ==, reflect.DeepEqual and fmt.
type Base[T any] struct {
	_ [0]*T `layout:"family"`
	// ForGob has no use but to let encoding/gob pass over a Base, as it refuses a struct without exported fields.
	ForGob [0]bool     `layout:"-" json:"-" xml:"-" yaml:"-"`
	base   layout.Base //nolint:unused // product/layout reaches it by its offset
}

// Copy returns a shallow copy of n to edit. Like Scala's copy, it keeps the origin and tags and
// starts with no caches or marks.
//
// An assignment such as c := *n is as correct, but races with other goroutines that use n.
func Copy[N any](n *N) *N {
	if n == nil {
		return nil
	}
	return layout.CopyOf(n)
}

// CopyWith returns a [Copy] of n that edit has changed. It is Scala's copy(field = x):
//
//	treenode.CopyWith(add, func(c *Add) { c.Left = zero })
func CopyWith[N any](n *N, edit func(*N)) *N {
	c := layout.CopyOf(n)
	edit(c)
	return c
}

// NotChildren has the effect of the tag tree:"-" on fields of a struct that you cannot edit.
// After a rewrite such a field still points at the old nodes.
//
// Call it from init. Repeating a call is harmless, and a first call after the struct was
// traversed panics, as does a name that is not a field.
func NotChildren[Struct any](fields ...string) {
	layout.DeclareNotChildren(reflect.TypeFor[Struct](), fields)
}
