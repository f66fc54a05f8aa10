//go:build !exercise

package main

import (
	"strings"

	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/treenode"
)

// tables returns the names of the tables that a parsed plan reads, from left to right.
func tables(parsed plans.LogicalPlan) []string {
	return treenode.Map(parsed, func(r *plans.UnresolvedRelation) string { return strings.Join(r.NameParts, ".") })
}
