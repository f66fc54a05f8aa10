//go:build exercise

package main

import "github.com/treekit/treekit/treenode"

// worthVisiting is the pruning condition of a rule that rewrites x * 0 and -0, where 0 is a Lit.
func worthVisiting(bits treenode.PatternBits) bool {
	// Ask bits about treenode.PatternOf[*arith.Mul]() and others.
	return true
}
