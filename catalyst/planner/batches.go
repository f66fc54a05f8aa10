package planner

import (
	"slices"

	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
)

// PushDownBatches returns the rules that Plan runs on the logical plan, before it asks the strategies.
func (Planner) PushDownBatches() []rules.Batch[plans.LogicalPlan] {
	return slices.Clone(pushdown.Batches)
}
