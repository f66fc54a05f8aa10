package expressions

import (
	"slices"

	"github.com/treekit/treekit/treenode"
)

// Holds reports whether e has a node of type N, outside its subqueries.
func Holds[N any](e Expression) bool {
	return treenode.Contains[N](e) && treenode.Exists(e, func(N) bool { return true })
}

// AnyHolds is [Holds] for a list.
func AnyHolds[N any, E Expression](list []E) bool {
	return slices.ContainsFunc(list, func(e E) bool { return Holds[N](e) })
}
