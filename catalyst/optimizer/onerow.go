package optimizer

import (
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode/match"
)

// OptimizeOneRowPlan removes the work that is needed only for several rows.
//
//	Sort [n ASC], true
//	+- Aggregate [count(1) AS n]      =>  Aggregate [count(1) AS n]
var OptimizeOneRowPlan = rules.LawsUp[logicalPlan]("OptimizeOneRowPlan",
	"Removes sorting, grouping and DISTINCT over an input of at most one row.",
	match.Laws[logicalPlan](sortOfOneRow, aggregateOfOneRow), pure())

func sortOfOneRow(s *plans.Sort) logicalPlan {
	if rows, known := plans.MaxRowsPerPartition(s.Child); atMost(s.Child, 1) || !s.Global && known && rows <= 1 {
		return s.Child
	}
	return s
}

func aggregateOfOneRow(a *plans.Aggregate) logicalPlan {
	switch {
	case !atMost(a.Child, 1):
		return a
	case onlyGroups(a):
		return &plans.Project{ProjectList: a.AggregateExpressions, Child: a.Child}
	default:
		return queryplan.TransformExpressionsDown(a, withoutDistinct)
	}
}
