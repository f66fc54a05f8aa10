//go:build exercise

package main

import "github.com/treekit/treekit/fixtures/arith"

// swapped returns a copy of e with its elements in reverse order.
func swapped(e arith.Expr) (arith.Expr, error) {
	// Try product.MapProductIterator, slices.Reverse and product.MakeCopy.
	return e, nil
}
