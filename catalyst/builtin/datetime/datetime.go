// Package datetime defines the functions of dates, timestamps and intervals.
package datetime

import "github.com/treekit/treekit/catalyst/function"

// Functions returns the package's definitions.
func Functions() []*function.Definition { return nil }
