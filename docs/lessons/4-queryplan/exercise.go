//go:build exercise

package main

import "github.com/treekit/treekit/catalyst/plans"

// columns returns the column names in a parsed plan, going down.
func columns(parsed plans.LogicalPlan) (names []string) {
	// Range over queryplan.AllExpressions for *expressions.UnresolvedAttribute. Mind the subquery.
	return names
}
