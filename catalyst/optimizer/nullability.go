package optimizer

import (
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
)

// UpdateAttributeNullability tells the operators above what other rules have changed below.
//
//	Project [id (nullable)]           Project [id (not nullable)]
//	+- Join Inner, once outer     =>  +- Join Inner
var UpdateAttributeNullability = rules.Up[logicalPlan]("UpdateAttributeNullability",
	"Marks each use of a column nullable exactly if the operator below gives it so.",
	plans.UpdateNullability, pure())
