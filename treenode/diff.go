package treenode

import (
	"slices"

	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/product/layout"
)

// Difference is a pair of subtrees that stand in the same place of two trees and differ at
// their roots: in type, in payload, or in where they have children.
type Difference[T any] struct {
	Path        Path
	Left, Right T
}

// Diff returns the smallest differing subtrees of a and b, from left to right. It is empty
// exactly when the trees are equal under product.Equal. A pair of subtrees that stands in
// several places is reported at the first.
func Diff[T any](a, b T) []Difference[T] {
	if product.Equal(a, b) {
		return nil
	}
	must(height(a, layout.TypeFor[T]()))
	d := differ[T]{seen: map[[2]layout.Identity]bool{}}
	d.compare(a, b)
	return d.found
}

type differ[T any] struct {
	found []Difference[T]
	path  Path
	seen  map[[2]layout.Identity]bool
}

func (d *differ[T]) compare(a, b T) {
	pair := [2]layout.Identity{layout.IdentityOf(a), layout.IdentityOf(b)}
	if pair[0] == pair[1] || d.seen[pair] {
		return
	}
	left, right := Children(a), Children(b)
	if len(left) > 0 {
		d.seen[pair] = true
	}
	if !alike(a, b, left) {
		d.found = append(d.found, Difference[T]{slices.Clone(d.path), a, b})
		return
	}
	if len(left) == 0 || layout.TypeOf(a).HasEqualMethod() && product.Equal(a, b) {
		return
	}
	found := len(d.found)
	for i, step := range (member{a, layout.TypeFor[T]()}).childSteps() {
		d.path = append(d.path, step)
		d.compare(left[i], right[i])
		d.path = d.path[:len(d.path)-1]
	}
	if len(d.found) == found && layout.TypeOf(a).HasEqualMethod() {
		d.found = append(d.found, Difference[T]{slices.Clone(d.path), a, b})
	}
}

// alike reports whether b would equal a if it had a's children.
func alike[T any](a, b T, children []T) bool {
	if !layout.SameType(a, b) {
		return false
	}
	grafted, err := withChildren(b, children, verbatim)
	return err == nil && product.Equal(a, grafted)
}
