package analysis

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/treenode"
)

// separateRepeatedColumns gives a column that stands twice in a union's branch a second id. The other
// branches may well have different values in the two places.
func separateRepeatedColumns(branch logicalPlan) logicalPlan {
	if !repeatsColumn(branch) {
		return branch
	}
	seen := map[expressions.ExprID]bool{}
	return plans.NewProject(mapSlice(branch.Output(), func(column *attribute) namedExpression {
		if !seen[column.ID] {
			seen[column.ID] = true
			return column
		}
		return &expressions.Alias{Child: column, Name: column.Name, ID: expressions.NewExprID(), Metadata: expressions.Duplicate}
	}), branch)
}

func repeatsColumn(plan logicalPlan) bool { return plans.OutputSet(plan).Len() < len(plan.Output()) }

// hasFinalOutput reports whether a rule may copy the columns of a plan. It must not while two columns
// of a union still share an id, or it would read the first for both.
func hasFinalOutput(plan logicalPlan) bool {
	return plans.Resolved(plan) && !treenode.Exists(plan, func(union *plans.Union) bool { return repeatsColumn(union) })
}
