package treenode

import (
	"iter"
	"slices"

	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/product/layout"
)

// Children returns the nearest nodes of the family T below n, in field order and in a new slice.
func Children[T any](n T) []T {
	var few [8]T
	children := few[:0]
	EachChild(n)(func(child T) bool {
		children = append(children, child)
		return true
	})
	if len(children) == 0 {
		return nil
	}
	return append(make([]T, 0, len(children)), children...)
}

// EachChild yields n's children in field order, and allocates nothing.
func EachChild[T any](n T) iter.Seq[T] {
	return func(yield func(T) bool) { check(read(n, typedScopeOf[T](), nearest, nil, yield)) }
}

// ContainsChild reports whether child is one of n's children: the very object, not an equal one.
func ContainsChild[T any](n, child T) bool {
	return slices.ContainsFunc(Children(n), func(c T) bool { return layout.Same(c, child) })
}

// MapChildren returns n with f of each child in that child's place, or n itself if f changes none.
// A replacement inherits the child's origin only down to its first nodes that have one.
func MapChildren[T any](n T, f func(T) T) T {
	return must(transform(n, typedScopeOf[T](), nearest, f, nil, topDown))
}

// TryMapChildren is [MapChildren] for an f that can fail. It stops at the first error.
func TryMapChildren[T any](n T, f func(T) (T, error)) (T, error) {
	return tryTransform(n, typedScopeOf[T](), nearest, f, nil, topDown)
}

// WithNewChildren returns n with the given children in the places of those that [Children]
// returns, or n itself if none differs.
func WithNewChildren[T any](n T, children []T) (T, error) {
	return withChildren(n, children, replacing)
}

func withChildren[T any](n T, children []T, m mode) (T, error) {
	w, count := walker{mode: m, reach: nearest}, 0
	h := hooks{rule: func(child ref, _ layout.Word) (ref, bool) {
		if count++; count > len(children) {
			return child, false
		}
		return layout.IdentityOf(children[count-1]), true
	}}
	result, err := runOn(&w, &h, n, typedScopeOf[T](), nil)
	if err == nil && count != len(children) {
		t := layout.TypeFor[T]()
		if any(n) != nil {
			t = layout.TypeOf(n)
		}
		return n, &ChildCountError{Node: t.Reflect, Got: len(children), Want: count}
	}
	return result, err
}

// InnerChildren returns the trees of family I in n's fields that are tagged tree:"inner".
func InnerChildren[I, T any](n T) []I {
	if layout.IsNil(n) {
		return nil
	}
	var trees []I
	t := layout.TypeOf(n)
	holder := holderOf(t, layout.TypeFor[T]()).Of(t, true)
	check(layout.Each(n, t.Links(layout.Queries{{Holder: holder, Roles: layout.Inner, Target: layout.TypeFor[I]()}}), func(tree any, _ *layout.Place) {
		if tree, ok := tree.(I); ok {
			trees = append(trees, tree)
		}
	}))
	return trees
}

// FastEquals reports whether a and b are one object or, failing that, equal under product.Equal.
func FastEquals[T any](a, b T) bool { return product.Equal(a, b) }
