package treenode

import (
	"cmp"
	"iter"
	"reflect"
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
	return func(yield func(T) bool) { check(read(n, typedCallOf[T](), nearest, nil, yield)) }
}

// OnlyChild returns the child of a node that has one. It panics with a [*ChildCountError] for any other.
func OnlyChild[T any](n T) (only T) {
	count := 0
	for only = range EachChild(n) {
		count++
	}
	if count != 1 {
		panic(&ChildCountError{Node: typeOfNode(n), Got: 1, Want: count})
	}
	return only
}

// WithChild returns a node that has one child, with another in its place. It panics with a
// [*ChildCountError] for any other. As with [MapChildren], the new child inherits the old one's origin.
func WithChild[N, T any](n N, child T) N {
	return must(withChildren(n, nodesCallOf[N](), []T{child}, rewriting))
}

// Flatten returns the operands of a chain of the operator Op, from the left: a, b and c for
// (a + b) + c and for a + (b + c). A node of another type is its own only operand.
func Flatten[Op, T any](n T) []T { return appendOperands[Op](make([]T, 0, 8), n, nil) } // inlined, to keep a short list on the stack

// FlattenFunc is [Flatten] for a chain of the nodes for which isLink is true, such as those with one symbol.
func FlattenFunc[T, Op any](n T, isLink func(Op) bool) []T {
	return appendOperands(make([]T, 0, 8), n, isLink)
}

func appendOperands[Op, T any](operands []T, root T, isLink func(Op) bool) []T {
	if op, ok := any(root).(Op); !ok || isLink != nil && !isLink(op) {
		if layout.IsNil(root) {
			return operands
		}
		return append(operands, root)
	}
	w := walker{mode: verbatim}
	h := hooks{rule: func(n ref, word layout.Word) (ref, bool) {
		op, ok := n.Value().(Op)
		if w.skipChildren = !ok || isLink != nil && !isLink(op); w.skipChildren {
			operands = append(operands, layout.As[T](n, word))
		}
		return n, w.skipChildren
	}}
	must(w.run(&h, layout.IdentityOf(root), typedCallOf[T](), nil))
	return operands
}

// ContainsChild reports whether child is one of n's children: the very object, not an equal one.
func ContainsChild[T any](n, child T) bool {
	return slices.ContainsFunc(Children(n), func(c T) bool { return layout.Same(c, child) })
}

// MapChildren returns n with f of each child in that child's place, or n itself if f changes none.
// A replacement inherits the child's origin only down to its first nodes that have one.
func MapChildren[T any](n T, f func(T) T) T {
	return must(transform(n, typedCallOf[T](), nearest, f, nil, topDown))
}

// TryMapChildren is [MapChildren] for an f that can fail. It stops at the first error.
func TryMapChildren[T any](n T, f func(T) (T, error)) (T, error) {
	return tryTransform(n, typedCallOf[T](), nearest, f, nil, topDown)
}

// WithNewChildren returns n with the given children in the places of those that [Children]
// returns, or n itself if none differs.
func WithNewChildren[T any](n T, children []T) (T, error) {
	return withChildren(n, typedCallOf[T](), children, replacing)
}

func withChildren[N, T any](n N, s *call, children []T, m mode) (N, error) {
	w, count := walker{mode: m, reach: nearest}, 0
	h := hooks{rule: func(child ref, _ layout.Word) (ref, bool) {
		if count++; count > len(children) {
			return child, false
		}
		return layout.IdentityOf(children[count-1]), true
	}}
	result, err := runOn(&w, &h, n, s, nil)
	if err == nil && count != len(children) {
		return n, &ChildCountError{Node: typeOfNode(n), Got: len(children), Want: count}
	}
	return result, err
}

func typeOfNode[T any](n T) reflect.Type { return cmp.Or(reflect.TypeOf(n), reflect.TypeFor[T]()) }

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
