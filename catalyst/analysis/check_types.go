package analysis

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// checkComparedColumns refuses the operators that would have to compare values which have no order.
func checkComparedColumns(operator logicalPlan) error {
	switch operator := operator.(type) {
	case *plans.Distinct, *plans.Intersect, *plans.Except:
		return checkEach(operator.Output(), func(column *attribute) error {
			if types.Contains(column.DataType(), types.AnyMap) {
				return sqlerr.At(operator, "UNSUPPORTED_FEATURE.SET_OPERATION_ON_MAP_TYPE",
					"DISTINCT, UNION, INTERSECT and EXCEPT cannot compare the maps in %s", types.Quote(column.Name))
			}
			return nil
		})
	case *plans.Window:
		return checkEach(operator.PartitionSpec, func(key expression) error {
			if !types.IsOrderable(key.DataType()) {
				return sqlerr.At(key, "EXPRESSION_TYPE_IS_NOT_ORDERABLE",
					"a window cannot be partitioned by %s, as values of type %s have no order", expressions.Quoted(key), key.DataType())
			}
			return nil
		})
	}
	return nil
}
