package optimizer

import (
	"slices"

	"github.com/treekit/treekit/catalyst/analysis"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// InlineCTE puts each definition in the place of its references, so that other rules can fit it to each.
// One that is nondeterministic and read more than once stays, since all readers must see the same rows.
//
//	WithCTE                               Filter (a > 1)
//	:- CTERelationDef 1                   +- Project [a]
//	:  +- Project [a]               =>       +- t
//	:     +- t
//	+- Filter (a > 1)
//	   +- CTERelationRef 1
var InlineCTE = Rule{
	Name: "InlineCTE",
	Doc:  "Replaces each reference to a common table expression by its query, unless they must share one result.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		if treenode.Contains[*plans.WithCTE](plan) && inlinedSize(plan, map[plans.CTEID]float64{}) > maxInlinedOperators {
			return nil, sqlerr.Unsupported(plan, "a query of more than %d operators with its CTEs written out", maxInlinedOperators)
		}
		return onWholeQueryWithCTEs(inlineCTEs)(run, plan)
	},
}

func inlineCTEs(run *rules.Run, plan logicalPlan) logicalPlan {
	uses := countCTEUses(plan)
	return substituteCTEs(run, plan, func(def *plans.CTERelationDef) logicalPlan {
		if uses[def.ID] <= 1 || plans.Deterministic(def.Child) || plans.HasOuterReferences(def.Child) {
			return def.Child
		}
		return nil
	})
}

// maxInlinedOperators stops a short query from filling memory: if each definition reads the last twice,
// the plan doubles with each.
const maxInlinedOperators = 200_000

func inlinedSize(plan logicalPlan, definitions map[plans.CTEID]float64) float64 {
	size := 1.0
	for _, below := range childrenAndSubqueries(plan) {
		size += inlinedSize(below, definitions)
	}
	switch p := plan.(type) {
	case *plans.CTERelationDef:
		definitions[p.ID] = size
	case *plans.CTERelationRef:
		return definitions[p.CTEID]
	}
	return size
}

func childrenAndSubqueries(plan logicalPlan) []logicalPlan {
	if !treenode.Contains[plans.SubqueryExpression](plan) {
		return treenode.Children(plan)
	}
	return append(treenode.Children(plan), queryplan.Subqueries[expression](plan)...)
}

// ReplaceCTERefWithRepartition inlines the definitions that are left, each under a shuffle. The planner
// runs equal shuffles only once, and so all readers see the same rows.
//
//	WithCTE                                 Union
//	:- CTERelationDef 1                     :- RepartitionByExpression
//	:  +- Project [rand() AS r]             :  +- Project [rand() AS r] ...
//	+- Union                          =>    +- Project [r'' AS r']
//	   :- CTERelationRef 1, [r]                +- RepartitionByExpression
//	   +- CTERelationRef 1, [r']                  +- Project [rand() AS r''] ...
var ReplaceCTERefWithRepartition = Rule{
	Name: "ReplaceCTERefWithRepartition",
	Doc:  "Replaces the remaining references to a common table expression by its query under a shuffle that they share.",
	Apply: onWholeQueryWithCTEs(func(run *rules.Run, plan logicalPlan) logicalPlan {
		return substituteCTEs(run, plan, func(def *plans.CTERelationDef) logicalPlan {
			if _, shuffles := shuffledInto(def.Child); def.UnderSubquery || shuffles {
				return def.Child
			}
			return &plans.RepartitionByExpression{Child: def.Child}
		})
	}),
}

// onWholeQueryWithCTEs makes the body of a rule that must see every definition and all its references.
func onWholeQueryWithCTEs(rewrite func(*rules.Run, logicalPlan) logicalPlan) applyFunc {
	return func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		if match.Is[*plans.SubqueryRoot](plan) || !treenode.Contains[*plans.WithCTE](plan) {
			return plan, nil
		}
		return rewrite(run, plan), nil
	}
}

// withSubqueries makes a traversal of operators enter subqueries.
var withSubqueries = queryplan.WithSubqueries[expression]()

// atCTEs makes a traversal go to each definition and reference, and nowhere else.
var atCTEs = treenode.Combine(withSubqueries, containingEither[*plans.CTERelationDef, *plans.CTERelationRef]())

// countCTEUses counts the references to each definition, but not those in definitions that have none.
func countCTEUses(plan logicalPlan) map[plans.CTEID]int {
	uses := map[plans.CTEID]int{}
	var visit func(logicalPlan)
	visit = func(plan logicalPlan) {
		switch p := plan.(type) {
		case *plans.CTERelationRef:
			uses[p.CTEID]++
		case *plans.WithCTE:
			visit(p.Plan)
			for _, def := range slices.Backward(p.CTEDefs) {
				if uses[def.ID] > 0 {
					visit(def)
				}
			}
		default:
			if treenode.Contains[*plans.CTERelationRef](plan) {
				for _, below := range childrenAndSubqueries(plan) {
					visit(below)
				}
			}
		}
	}
	visit(plan)
	return uses
}

// substituteCTEs replaces the references to each definition by what replacement gives for it, and drops
// the definition. It keeps both if that is nil. Going up, a definition is met before its references.
func substituteCTEs(run *rules.Run, plan logicalPlan, replacement func(*plans.CTERelationDef) logicalPlan) logicalPlan {
	replacements := map[plans.CTEID]logicalPlan{}
	return treenode.TransformUp(plan, func(operator logicalPlan) logicalPlan {
		switch p := operator.(type) {
		case *plans.CTERelationDef:
			replacements[p.ID] = replacement(p)
		case *plans.CTERelationRef:
			if query := replacements[p.CTEID]; query != nil {
				return instanceFor(p, liftRowLimit(p, query))
			}
		case *plans.WithCTE:
			kept := lists.Filter(p.CTEDefs, func(def *plans.CTERelationDef) bool { return replacements[def.ID] == nil })
			if len(kept) == 0 {
				return p.Plan
			}
			return &plans.WithCTE{CTEDefs: kept, Plan: p.Plan}
		}
		return operator
	}, atCTEs, run.Option())
}

// instanceFor returns a definition's query with the columns of a reference. For all but the first
// reference that takes a copy with ids of its own.
func instanceFor(ref *plans.CTERelationRef, query logicalPlan) logicalPlan {
	if plans.OutputSet(ref).SameAs(plans.OutputSet(query)) {
		return query
	}
	return underIDs(ref.Attributes, analysis.NewInstance(query))
}
