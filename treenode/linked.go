package treenode

import (
	"reflect"

	"github.com/treekit/treekit/product/layout"
)

// Linked describes a tree whose nodes link to their parents and siblings, such as that of
// x/net/html. Struct declares the links, which are its fields of type T or []T; nodes are pointers
// to it or to structs that embed it. children lists a node's children. adopt is given a new parent
// and new children, none of which has a parent or siblings yet, and links them.
//
// A rewrite that changes such a tree returns a copy of all of it, as every node leads to every other.
// Links are no elements: product.Equal compares the children instead.
//
// Call it from init. A first call after Struct was used panics.
func Linked[Struct, T any](children func(T) []T, adopt func(parent T, children []T)) {
	list := func(n any) []any { return appendAny(nil, children(n.(T))) }
	layout.DeclareLinked(reflect.TypeFor[Struct](), reflect.TypeFor[T](), list, func(parent any, adopted []any) {
		var typed []T
		for _, child := range adopted {
			typed = append(typed, child.(T))
		}
		adopt(parent.(T), typed)
	})
}

// relink returns a copy of the linked tree under n, none of whose links leads to an old node.
func (w *walker) relink(n ref) ref {
	relinker := layout.Walk{Relinking: true}
	var anew layout.Visitor
	anew = func(n any, _ *layout.Place) any {
		if splice, ok := n.(layout.Splice); ok {
			for i := range splice {
				splice[i] = anew(splice[i], nil)
			}
		} else if !layout.IsNil(n) && layout.TypeOf(n).IsLinked() {
			t := layout.TypeOf(n)
			return relinker.Map(n, t.Links(layout.Queries{{Holder: holderOf(t, nil), Roles: layout.Child}}), anew)
		}
		return n
	}
	result := anew(n.Value(), nil)
	if err := relinker.Err(); err != nil {
		w.Fail(err)
	}
	return layout.IdentityOf(result)
}
