package analysis

import "github.com/treekit/treekit/catalyst/plans"

// NewInstance returns a copy of a resolved plan in which every relation and alias has new ids, so that
// both can stand in one query.
func NewInstance(plan plans.LogicalPlan) plans.LogicalPlan {
	seen := seenColumns{}
	seen.deduplicate(plan)
	return seen.deduplicate(plan)
}
