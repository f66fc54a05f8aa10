//go:build !exercise

package main

import "github.com/treekit/treekit/catalyst/expressions"

// selfEquals simplifies x = x.
func selfEquals(e *expressions.EqualTo) expressions.Expression {
	if expressions.SemanticEquals(e.Left, e.Right) && !expressions.Nullable(e.Left) {
		return expressions.Lit(true)
	}
	return e
}
