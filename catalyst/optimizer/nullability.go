package optimizer

import "github.com/treekit/treekit/catalyst/plans"

// UpdateAttributeNullability tells the operators above what other rules have changed below.
//
//	Project [id (nullable)]           Project [id (not nullable)]
//	+- Join Inner, once outer     =>  +- Join Inner
var UpdateAttributeNullability = Rule{
	Name:  "UpdateAttributeNullability",
	Doc:   "Marks each use of a column nullable exactly if the operator below gives it so.",
	Apply: bottomUp(plans.UpdateNullability),
}
