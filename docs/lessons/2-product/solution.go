//go:build !exercise

package main

import (
	"slices"

	"github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/product"
)

// swapped returns a copy of e with its elements in reverse order.
func swapped(e arith.Expr) (arith.Expr, error) {
	args := product.MapProductIterator(e, func(element any) any { return element })
	slices.Reverse(args)
	return product.MakeCopy(e, args)
}
