//go:build exercise

package main

import "github.com/treekit/treekit/catalyst/expressions"

// selfEquals simplifies x = x.
func selfEquals(e *expressions.EqualTo) expressions.Expression {
	if expressions.SemanticEquals(e.Left, e.Right) {
		return expressions.Lit(true) // See expressions.Nullable.
	}
	return e
}
