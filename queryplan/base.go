package queryplan

import "github.com/treekit/treekit/treenode"

// Base is a [treenode.Base] for the plans of family P, whose expressions are of family E.
// With it a plan's patterns include those of its expressions, so that expression rules skip
// whole operators, and its printed tree shows its subqueries.
type Base[P, E any] struct {
	_ [0]*E `layout:"held"`
	treenode.Base[P]
}
