package optimizer

import (
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/queryplan"
)

// OptimizeOneRowPlan removes the work that is needed only for several rows.
//
//	Sort [n ASC], true
//	+- Aggregate [count(1) AS n]      =>  Aggregate [count(1) AS n]
var OptimizeOneRowPlan = Rule{
	Name:  "OptimizeOneRowPlan",
	Doc:   "Removes sorting, grouping and DISTINCT over an input of at most one row.",
	Apply: bottomUp(optimizeOneRow, containingEither[*plans.Sort, *plans.Aggregate]()),
}

func optimizeOneRow(plan logicalPlan) logicalPlan {
	switch p := plan.(type) {
	case *plans.Sort:
		if rows, known := plans.MaxRowsPerPartition(p.Child); atMost(p.Child, 1) || !p.Global && known && rows <= 1 {
			return p.Child
		}
	case *plans.Aggregate:
		if !atMost(p.Child, 1) {
			return p
		}
		if onlyGroups(p) {
			return &plans.Project{ProjectList: p.AggregateExpressions, Child: p.Child}
		}
		return queryplan.TransformExpressionsDown(plan, withoutDistinct)
	}
	return plan
}
