// Package numbers defines the functions of numbers and bits, and the hashes.
package numbers

import "github.com/treekit/treekit/catalyst/function"

// Functions returns the package's definitions.
func Functions() []*function.Definition { return nil }
