// Package recipes tests the recipes of the manual against each library's own walker or printer.
// It is a module of its own, so that treekit does not depend on those libraries.
package recipes
