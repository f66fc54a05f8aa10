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
	if join, ok := plan.(*Join); len(inputs) == 0 || ok && join.Condition == nil {
		return plan
	}
	notNull := neverNull(inputs)
	return queryplan.TransformExpressionsUp(plan, func(a *attribute) expression {
		if a.IsNullable != notNull.Contains(a) || !slices.ContainsFunc(inputs, func(input LogicalPlan) bool { return OutputSet(input).Contains(a) }) {
			return a
		}
		return a.WithNullability(!a.IsNullable)
	})
}

// neverNull returns the columns that some input gives, and none as nullable. Most plans have few.
func neverNull(inputs []LogicalPlan) attributeSet {
	having := func(nullable bool) attributeSet {
		var columns []*attribute
		for _, input := range inputs {
			for _, column := range input.Output() {
				if column.IsNullable == nullable {
					columns = append(columns, column)
				}
			}
		}
		return expressions.NewAttributeSet(columns...)
	}
	if notNull := having(false); !notNull.IsEmpty() {
		return notNull.Minus(having(true))
	}
	return attributeSet{}
}
