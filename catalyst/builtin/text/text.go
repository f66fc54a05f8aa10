// Package text defines the functions of strings and bytes.
package text

import "github.com/treekit/treekit/catalyst/function"

// Functions returns the package's definitions.
func Functions() []*function.Definition { return nil }
