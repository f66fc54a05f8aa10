//go:build !exercise

package main

import (
	"github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/treenode"
)

// worthVisiting is the pruning condition of a rule that rewrites x * 0 and -0, where 0 is a Lit.
func worthVisiting(bits treenode.PatternBits) bool {
	return bits.ContainsPattern(treenode.PatternOf[*arith.Lit]()) &&
		bits.ContainsAnyPattern(treenode.PatternOf[*arith.Mul](), treenode.PatternOf[*arith.Neg]())
}
