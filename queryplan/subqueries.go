package queryplan

import "github.com/treekit/treekit/treenode"

// WithSubqueries makes any traversal of a plan, or of its expressions, enter subqueries at every
// depth. E is the family of the expressions. It stands for Spark's WithSubqueries suffix.
//
// An operator's subqueries are visited next to it: before its children when going down, and
// after them when going up.
func WithSubqueries[E any]() treenode.TransformOption { return treenode.WithInnerTrees[E]() }

// Subqueries returns the subqueries of one operator: those in its own fields, and then those in
// its expressions of family E. It does not look within them.
func Subqueries[E, P any](plan P) []P {
	subqueries := treenode.InnerChildren[P](plan)
	for e := range treenode.All[E](plan, treenode.InFamily[E](), treenode.WithinRoot(), nearSubqueries) {
		subqueries = append(subqueries, treenode.InnerChildren[P](e)...)
	}
	return subqueries
}

// SubqueriesAll returns the [Subqueries] of plan, of all operators below it, and of all operators
// within those subqueries, in the order of a top-down traversal [WithSubqueries].
func SubqueriesAll[E, P any](plan P) []P {
	return treenode.FlatMap(plan, Subqueries[E, P], WithSubqueries[E](), treenode.InFamily[P](), nearSubqueries)
}

var nearSubqueries = treenode.WithPruning(treenode.ContainsAny(treenode.HasInnerTree))
