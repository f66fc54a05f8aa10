package analysis

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// ResolveIsUnknown makes IS UNKNOWN the test for NULL that it is. Spark needs no rule for this: there the
// node becomes one when a rule first changes its operand. So it demands a boolean only of a constant.
//
//	(a#1 > 0) IS NOT UNKNOWN   =>   isnotnull((a#1 > 0))
var ResolveIsUnknown = Rule{
	Name: "ResolveIsUnknown",
	Doc:  "Replaces each IS UNKNOWN by IS NULL.",
	Apply: expressionsUp(func(_ resolver, test *expressions.UnresolvedIsUnknown) (expression, error) {
		if expressions.Resolved(test.Child) && !slices.Contains([]types.DataType{types.Boolean, types.Null, types.String}, test.Child.DataType()) {
			return nil, sqlerr.At(test, "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "IS UNKNOWN tests a boolean, not %s", test.Child.DataType())
		}
		if test.Negated {
			return expressions.NewIsNotNull(test.Child), nil
		}
		return expressions.NewIsNull(test.Child), nil
	}),
}
