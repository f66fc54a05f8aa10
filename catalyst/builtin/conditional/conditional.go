// Package conditional defines the functions that test, choose and cast values, and those that ask about
// the session.
package conditional

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
)

type expression = expressions.Expression

// Functions returns the package's definitions.
func Functions() []*function.Definition { return slices.Concat(choices, casts()) }
