package recipes

import (
	"slices"

	"github.com/treekit/treekit/treenode"
)

// checked makes every recipe prove that it hides no node and changes nothing in place.
var checked = treenode.WithChecks()

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func all[N, R any](root R) []N { return slices.Collect(treenode.All[N](root, checked)) }
