// Package collections defines the functions of arrays, maps and structs.
package collections

import "github.com/treekit/treekit/catalyst/function"

// Functions returns the package's definitions.
func Functions() []*function.Definition { return nil }
