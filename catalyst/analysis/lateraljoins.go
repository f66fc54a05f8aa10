package analysis

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
)

// resolveLateralCondition binds the names in the condition of a lateral join, once both sides are known.
func (r resolver) resolveLateralCondition(join *plans.LateralJoin) (logicalPlan, error) {
	if !plans.Resolved(join.Right.Plan) {
		return join, nil
	}
	return r.resolveNames(join, r.outputOf(join.Left, join.Right.Plan).columnOrFunction)
}

// followLateralColumns makes the condition of a lateral join read the columns that its subquery has come
// to give. It returns any other operator as it is.
func followLateralColumns(before, after logicalPlan) logicalPlan {
	join, ok := after.(*plans.LateralJoin)
	if !ok || join.Condition == nil {
		return after
	}
	renames := plans.RenamesBetween(before.(*plans.LateralJoin).Right.Plan.Output(), join.Right.Plan.Output())
	for _, column := range join.Left.Output() {
		delete(renames, column.ID)
	}
	return plans.RewriteAttributes(after, renames)
}

// checkLateralJoin refuses what decorrelation would evaluate for other rows than the query says.
func checkLateralJoin(join *plans.LateralJoin) error {
	if rows, known := plans.MaxRows(join.Left); !expressions.Deterministic(join.Right) && (!known || rows > 1) {
		return unsupportedSubquery(join, "NON_DETERMINISTIC_LATERAL_SUBQUERIES",
			"a LATERAL subquery must be deterministic, unless its left side has at most one row")
	}
	if join.Condition != nil && !expressions.Deterministic(join.Condition) {
		return unsupportedSubquery(join.Condition, "LATERAL_JOIN_CONDITION_NON_DETERMINISTIC", "the condition of a LATERAL join must be deterministic")
	}
	return nil
}
