//go:build !exercise

package main

import (
	"strings"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/queryplan"
)

// columns returns the column names in a parsed plan, going down.
func columns(parsed plans.LogicalPlan) (names []string) {
	subqueries := queryplan.WithSubqueries[expressions.Expression]()
	for column := range queryplan.AllExpressions[expressions.Expression, *expressions.UnresolvedAttribute](parsed, subqueries) {
		names = append(names, strings.Join(column.NameParts, "."))
	}
	return names
}
