package analysis

import (
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/treenode"
)

func repeatsColumn(plan logicalPlan) bool { return plans.OutputSet(plan).Len() < len(plan.Output()) }

// hasFinalOutput reports whether a rule may copy the columns of a plan. It must not while two columns
// of a union still share an id, or it would read the first for both.
func hasFinalOutput(plan logicalPlan) bool {
	return plans.Resolved(plan) && !treenode.Exists(plan, func(union *plans.Union) bool { return repeatsColumn(union) })
}
