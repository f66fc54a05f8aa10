// Package conditional defines the functions that test, choose and cast values.
package conditional

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
)

type expression = expressions.Expression

// Functions returns the package's definitions.
func Functions() []*function.Definition { return slices.Concat(choices, assertions, casts()) }
