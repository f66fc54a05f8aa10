package analysis

import (
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/treenode"
)

// ApplyLimitAll removes LIMIT ALL, which keeps every row. Over a recursive query that means also the rows past
// spark.sql.cteRecursionRowLimit.
var ApplyLimitAll = Rule{
	Name:  "ApplyLimitAll",
	Doc:   "Removes LIMIT ALL, and lifts the row limit of the recursive queries under it.",
	Apply: operatorsUp(func(_ resolver, limit *plans.LimitAll) (logicalPlan, error) { return unlimited(limit.Child), nil }),
}

func unlimited(plan logicalPlan) logicalPlan {
	switch p := plan.(type) {
	case *plans.CTERelationRef:
		p = treenode.Copy(p)
		p.Unlimited = true
		return p
	case *plans.Project, *plans.Filter, *plans.Join, *plans.Union, *plans.Offset, *plans.Aggregate, *plans.SubqueryAlias:
		return treenode.MapChildren(plan, unlimited)
	}
	return plan
}

// UpdateAttributeNullability makes each use of a column nullable just if the child's column is, as
// it may have become under an outer join. It also works on a plan that is analyzed already.
var UpdateAttributeNullability = Rule{
	Name: "UpdateAttributeNullability",
	Doc:  "Gives each use of a column the nullability that it has in the operator's input.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		return treenode.TryTransformUp(plan, func(plan logicalPlan) (logicalPlan, error) {
			if !plans.Resolved(plan) {
				return plan, nil
			}
			return plans.UpdateNullability(plan), nil
		}, run.Option())
	},
}
