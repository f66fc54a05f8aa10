package coercion

import (
	"github.com/treekit/treekit/catalyst/builtin/datetime"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

// ResolveBinaryArithmetic finds what + - * and / mean for dates, timestamps and intervals.
//
//	Project [(hired#1 + 7)]   =>   Project [date_add(hired#1, 7)]
var ResolveBinaryArithmetic = rules.Rule[plans.LogicalPlan]{
	Name: "ResolveBinaryArithmetic",
	Doc:  "Replaces arithmetic on dates, timestamps and intervals by the functions that do it.",
	Apply: func(run *rules.Run, root plan) (plan, error) {
		return queryplan.ResolveExpressions(root, func(op expressions.BinaryArithmetic) expression {
			if !awaitsCasts(op) {
				return op
			}
			return datetime.ResolveOperator(op)
		}, treenode.BottomUp(), run.Option(), treenode.WithRuleID(arithmeticID)), nil
	},
}

var arithmeticID = treenode.NewRuleID()
