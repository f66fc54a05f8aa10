// Package collections defines the functions of arrays, maps and structs.
package collections

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/types"
)

type (
	expression = expressions.Expression
	// array is the value of an array or a struct. A function never changes one that it is given.
	array = types.Row
)

// Functions returns the package's definitions.
func Functions() []*function.Definition { return slices.Concat(constructors()) }
