package plans

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

// UpdateNullability returns one operator with each column that it reads marked nullable exactly if an
// input gives it so. A join that starts or stops padding with NULLs leaves the marks above it stale.
func UpdateNullability(plan LogicalPlan) LogicalPlan {
	inputs := treenode.Children(plan)
	if len(inputs) == 0 {
		return plan
	}
	var nullable expressions.AttributeMap[bool]
	allNullable := !slices.ContainsFunc(inputs, func(input LogicalPlan) bool {
		return slices.ContainsFunc(input.Output(), func(a *attribute) bool { return !a.IsNullable })
	})
	return queryplan.TransformExpressionsUp(plan, func(a *attribute) expression {
		if allNullable && a.IsNullable {
			return a
		}
		if nullable == nil {
			nullable = expressions.AttributeMap[bool]{}
			for _, column := range Input(plan) {
				nullable[column.ID] = nullable[column.ID] || column.IsNullable
			}
		}
		if now, ok := nullable[a.ID]; ok {
			return a.WithNullability(now)
		}
		return a
	})
}
