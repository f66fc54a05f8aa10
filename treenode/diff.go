package treenode

import (
	"slices"

	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/product/layout"
)

// Difference is a pair of subtrees that stand in the same place of two trees and differ at
// their roots: in type, in payload, or in where they have children.
type Difference[T any] struct {
	Left, Right T
	last        *trailStep
}

// trailStep is the end of a path. Differences share the beginnings of theirs.
type trailStep struct {
	Step
	before *trailStep
}

// Path returns the way from the roots to the pair.
func (d Difference[T]) Path() Path {
	var path Path
	for s := d.last; s != nil; s = s.before {
		path = append(path, s.Step)
	}
	slices.Reverse(path)
	return path
}

// Diff returns the smallest differing subtrees of a and b, from left to right. It is empty
// exactly when the trees are equal under product.Equal. A pair of subtrees that stands in
// several places is reported at the first.
func Diff[T any](a, b T) []Difference[T] {
	if product.Equal(a, b) {
		return nil
	}
	Height(a)
	d := differ[T]{seen: map[[2]layout.Identity]bool{}}
	d.compare(a, b, nil)
	return d.found
}

type differ[T any] struct {
	found []Difference[T]
	seen  map[[2]layout.Identity]bool
}

func (d *differ[T]) compare(a, b T, at *trailStep) {
	pair := [2]layout.Identity{layout.IdentityOf(a), layout.IdentityOf(b)}
	if pair[0] == pair[1] || d.seen[pair] {
		return
	}
	left, right := Children(a), Children(b)
	if len(left) > 0 {
		d.seen[pair] = true
	}
	if !alike(a, b, left) {
		d.found = append(d.found, Difference[T]{a, b, at})
		return
	}
	if len(left) == 0 || layout.TypeOf(a).HasEqualMethod() && product.Equal(a, b) {
		return
	}
	found := len(d.found)
	for i, step := range childSteps(a, typedCallOf[T]()) {
		d.compare(left[i], right[i], &trailStep{step, at})
	}
	if len(d.found) == found && layout.TypeOf(a).HasEqualMethod() {
		d.found = append(d.found, Difference[T]{a, b, at})
	}
}

// alike reports whether b would equal a if it had a's children.
func alike[T any](a, b T, children []T) bool {
	if !layout.SameType(a, b) {
		return false
	}
	grafted, err := withChildren(b, typedCallOf[T](), children, verbatim)
	return err == nil && product.Equal(a, grafted)
}
