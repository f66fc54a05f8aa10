// Package aggregates defines the functions over groups and windows.
package aggregates

import "github.com/treekit/treekit/catalyst/function"

// Functions returns the package's definitions.
func Functions() []*function.Definition { return nil }
