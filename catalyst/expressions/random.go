package expressions

import "github.com/treekit/treekit/treenode"

// ExpressionWithRandomSeed is the pattern of each call of a function that takes a seed.
var ExpressionWithRandomSeed = treenode.NewPattern("EXPRESSION_WITH_RANDOM_SEED")

// UnresolvedSeed stands where the analyzer is to put a seed, so that an analyzed plan yields the same rows
// each time it runs.
type UnresolvedSeed struct{ Unresolved }
