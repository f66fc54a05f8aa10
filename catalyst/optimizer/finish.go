package optimizer

import (
	"slices"

	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/queryplan"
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
var EliminateSubqueryAliases = rules.Up[logicalPlan]("EliminateSubqueryAliases",
	"Removes the names of tables and subqueries, which only served to resolve columns.",
	func(s *plans.SubqueryAlias) logicalPlan { return s.Child }, pure())

// EliminatePipeOperators removes the boundaries between the steps of a pipe.
//
//	PipeOperator
//	+- t                  =>  t
var EliminatePipeOperators = rules.Up[logicalPlan]("EliminatePipeOperators",
	"Removes the boundaries between pipe operators, which only served to resolve columns.",
	func(p *plans.PipeOperator) logicalPlan { return p.Child }, pure())

// EliminateView makes a view's query part of the query that reads it.
//
//	View (`v`, [a])
//	+- Project [a]        =>  Project [a]
var EliminateView = rules.Up[logicalPlan]("EliminateView",
	"Replaces a view by its query.",
	func(v *plans.View) logicalPlan { return v.Child }, pure())
