package optimizer

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/treenode"
)

// CollapseRepartition removes a shuffle that the next one undoes.
//
//	RepartitionByExpression [a]           RepartitionByExpression [a]
//	+- RepartitionByExpression [b]    =>  +- t
//	   +- t
var CollapseRepartition = rules.Up[logicalPlan]("CollapseRepartition",
	"Removes a shuffle or a global sort directly below another shuffle.",
	func(r *plans.RepartitionByExpression) logicalPlan {
		switch lower := r.Child.(type) {
		case *plans.RepartitionByExpression:
			return treenode.WithChild(r, lower.Child)
		case *plans.Sort:
			if lower.Global {
				return treenode.WithChild(r, lower.Child)
			}
		}
		return r
	}, pure())

// OptimizeRepartition asks for one partition where every row would go to the same.
//
//	RepartitionByExpression [7]  =>  RepartitionByExpression [7], 1
var OptimizeRepartition = rules.Down[logicalPlan]("OptimizeRepartition",
	"Shuffles into one partition when the keys are constants.",
	func(r *plans.RepartitionByExpression) logicalPlan {
		if r.NumPartitions != 0 || len(r.PartitionExpressions) == 0 || !expressions.AllFoldable(r.PartitionExpressions) {
			return r
		}
		c := treenode.Copy(r)
		c.NumPartitions = 1
		return c
	}, pure())
