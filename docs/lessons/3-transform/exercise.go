//go:build exercise

package main

import "github.com/treekit/treekit/fixtures/arith"

// pushNegations rewrites -(a + b) to -a + -b wherever it can.
func pushNegations(tree arith.Expr) arith.Expr {
	// Write a rule on *arith.Neg.
	return tree
}
