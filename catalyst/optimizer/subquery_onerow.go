package optimizer

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// OptimizeOneRowRelationSubquery inlines a scalar or lateral subquery that has no FROM, or only a generator there.
//
//	Project [scalar-subquery#1 [a] AS n]          Project [(a + 1) AS n]
//	:  +- Project [(outer(a) + 1)]          =>    +- t
//	:     +- OneRowRelation
//	+- t
//
//	LateralJoin lateral-subquery#1 [a]            Generate explode(a)
//	:  +- Generate explode(outer(a))        =>    +- t
//	:     +- OneRowRelation
//	+- t
var OptimizeOneRowRelationSubquery = Rule{
	Name: "OptimizeOneRowRelationSubquery",
	Doc:  "Replaces a scalar or lateral subquery that reads no table by what it selects.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		return treenode.TransformUp(plan, func(operator logicalPlan) logicalPlan {
			if join, ok := operator.(*plans.LateralJoin); ok {
				operator = inlineLateralSubquery(join)
			}
			return queryplan.TransformExpressionsUp(operator, inlineScalarSubquery)
		}, withSubqueries, containingEither[*plans.ScalarSubquery, *plans.LateralJoin](), run.Option()), nil
	},
}

func inlineScalarSubquery(s *plans.ScalarSubquery) expression {
	list, generate, ok := selectedFromNothing(s.Plan)
	if !ok || generate != nil || len(s.JoinCond) > 0 {
		return s
	}
	return plans.StripOuterReferences(list[0])
}

func inlineLateralSubquery(j *plans.LateralJoin) logicalPlan {
	list, generate, ok := selectedFromNothing(j.Right.Plan)
	// A left join keeps the rows for which a generator gives nothing.
	if !ok || j.Condition != nil || len(j.Right.JoinCond) > 0 || generate != nil && !generate.Outer && j.JoinType == plans.LeftOuter {
		return j
	}
	input := j.Left
	if generate != nil {
		input = treenode.WithChild(queryplan.MapExpressions[logicalPlan](generate, plans.StripOuterReferences), input)
	}
	return plans.NewProject(append(expressions.Named(j.Left.Output()), lists.Map(list, func(item namedExpression) namedExpression {
		return plans.StripOuterReferences(item).(namedExpression)
	})...), input)
}

// selectedFromNothing collapses a stack of projections into one select list. Below them there must be
// OneRowRelation, or a Generate over it, which is returned too.
func selectedFromNothing(plan logicalPlan) (list []namedExpression, generate *plans.Generate, ok bool) {
	switch p := plan.(type) {
	case *plans.Generate:
		list, generate, ok = expressions.Named(p.Output()), p, match.Is[*plans.OneRowRelation](p.Child)
	case *plans.Project:
		if match.Is[*plans.OneRowRelation](p.Child) {
			list, ok = p.ProjectList, true
		} else if list, generate, ok = selectedFromNothing(p.Child); ok {
			list, ok = lists.Map(p.ProjectList, expressions.AliasesOf(list).InlineNamed), expressions.AllDeterministic(list)
		}
	}
	return list, generate, ok && !slices.ContainsFunc(plans.Expressions(plan), plans.HasCorrelatedSubquery)
}
