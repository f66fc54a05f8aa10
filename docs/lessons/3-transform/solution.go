//go:build !exercise

package main

import (
	"github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/treenode"
)

// pushNegations rewrites -(a + b) to -a + -b wherever it can.
func pushNegations(tree arith.Expr) arith.Expr {
	return treenode.TransformDown(tree, func(n *arith.Neg) arith.Expr {
		if a, ok := n.Operand.(*arith.Add); ok {
			return arith.Plus(arith.Minus(a.Left), arith.Minus(a.Right))
		}
		return n
	})
}
