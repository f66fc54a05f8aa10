// Package numbers defines the functions of numbers and bits, and the hashes.
package numbers

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
)

type expression = expressions.Expression

// Functions returns the package's definitions.
func Functions() []*function.Definition {
	return slices.Concat(arithmetic, realFunctions, rounding, bases, bitFunctions, randomFunctions, hashes)
}
