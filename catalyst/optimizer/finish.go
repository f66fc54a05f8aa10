package optimizer

import (
	"cmp"
	"slices"

	"github.com/treekit/treekit/catalyst/internal/match"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

// finishAnalysis returns the rules that remove what only the analyzer needed, and after them one that
// applies them all to each subquery. Later rules count on both.
func finishAnalysis(steps ...Rule) []Rule {
	all := slices.Clone(steps)
	all = append(all, Rule{
		Name: "FinishAnalysis",
		Doc:  "Applies the other rules of its batch to each subquery.",
		Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
			return queryplan.TryTransformAllExpressions(plan, func(s plans.SubqueryExpression) (_ expression, err error) {
				inner := s.Parts().Plan
				for _, step := range all {
					if inner, err = step.Apply(run, inner); err != nil {
						return nil, err
					}
				}
				return plans.WithPlan(s, inner), nil
			}, run.Option())
		},
	})
	return all
}

// EliminateSubqueryAliases removes the names of relations, since every column is now known by its id.
//
//	SubqueryAlias x
//	+- t                  =>  t
var EliminateSubqueryAliases = Rule{
	Name:  "EliminateSubqueryAliases",
	Doc:   "Removes the names of tables and subqueries, which only served to resolve columns.",
	Apply: bottomUp(func(s *plans.SubqueryAlias) logicalPlan { return s.Child }),
}

// EliminateView makes a view's query part of the query that reads it.
//
//	View (`v`, [a])
//	+- Project [a]        =>  Project [a]
var EliminateView = Rule{
	Name:  "EliminateView",
	Doc:   "Replaces a view by its query.",
	Apply: bottomUp(func(v *plans.View) logicalPlan { return v.Child }),
}

// EliminateResolvedHint moves each hint to the join or the subquery that it is about, so that it stands
// in no other rule's way. One that is about neither is dropped.
//
//	Join Inner                                Join Inner, rightHint=(strategy=broadcast)
//	:- t                                  =>  :- t
//	+- ResolvedHint (strategy=broadcast)      +- u
//	   +- u
var EliminateResolvedHint = Rule{
	Name: "EliminateResolvedHint",
	Doc:  "Moves each hint to the join that it is about.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		hinted := treenode.Containing[*plans.ResolvedHint]()
		plan = treenode.TransformUp(plan, hintJoin, hinted, run.Option())
		plan = queryplan.TransformAllExpressions(plan, hintSubquery, hinted, run.Option())
		return treenode.TransformUp(plan, func(h *plans.ResolvedHint) logicalPlan { return h.Child }, run.Option()), nil
	},
}

func hintJoin(j *plans.Join) logicalPlan {
	if !j.Hint.IsZero() {
		return j
	}
	c := treenode.Copy(j)
	c.Left, c.Hint.Left = takeHint(j.Left)
	c.Right, c.Hint.Right = takeHint(j.Right)
	return c
}

func hintSubquery(s plans.SubqueryExpression) expression {
	parts := s.Parts()
	if !parts.Hint.IsZero() {
		return s
	}
	parts.Plan, parts.Hint = takeHint(parts.Plan)
	return s.WithParts(parts)
}

// takeHint removes the hints on the relation whose rows a plan passes on, and returns the outermost.
func takeHint(plan logicalPlan) (logicalPlan, plans.HintInfo) {
	if !treenode.Contains[*plans.ResolvedHint](plan) {
		return plan, plans.HintInfo{}
	}
	if h, ok := plan.(*plans.ResolvedHint); ok {
		child, inner := takeHint(h.Child)
		return child, cmp.Or(h.Hints, inner)
	}
	children := treenode.Children(plan)
	if len(children) != 1 && !match.Is[*plans.Intersect](plan) && !match.Is[*plans.Except](plan) {
		return plan, plans.HintInfo{}
	}
	first, hint := takeHint(children[0])
	return treenode.MapChildren(plan, func(child logicalPlan) logicalPlan {
		if child == children[0] {
			return first
		}
		return child
	}), hint
}
