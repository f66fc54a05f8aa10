package optimizer

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/treenode"
)

// RewriteLateralSubquery makes a plain join of a lateral one, whose subquery is decorrelated by now.
//
//	LateralJoin lateral-subquery#1 [a && (x = a)], Inner          Join Inner, (x = a)
//	:  +- u                                                  =>   :- t
//	+- t                                                          +- u
var RewriteLateralSubquery = Rule{
	Name: "RewriteLateralSubquery",
	Doc:  "Replaces a lateral join by a plain one.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		return treenode.TryTransformUp(plan, func(j *plans.LateralJoin) (logicalPlan, error) {
			right, err := rewriteDomainJoins(j.Left, j.Right.Plan, j.Right.JoinCond)
			conditions := j.Right.JoinCond
			if j.Condition != nil {
				conditions = append([]expression{j.Condition}, conditions...)
			}
			return &plans.Join{
				Left: j.Left, Right: right, JoinType: j.JoinType,
				Condition: expressions.AndAll(conditions), Hint: plans.JoinHint{Right: j.Right.Hint},
			}, err
		}, run.Option())
	},
}
