package analysis

import (
	"github.com/treekit/treekit/catalyst/conf"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// CTESubstitution ties each use of a common table expression to its definition. The definitions of
// one query move up to one WithCTE, where ids tell apart those that shared a name.
//
//	CTE [t]                          WithCTE
//	:  +- SubqueryAlias t            :- CTERelationDef 1
//	+- UnresolvedRelation [t]   =>   :  +- SubqueryAlias t
//	                                 +- SubqueryAlias t
//	                                    +- CTERelationRef 1
var CTESubstitution = Rule{
	Name: "CTESubstitution",
	Doc:  "Replaces the name of each common table expression by a reference to its definition.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		if !treenode.Contains[*plans.UnresolvedWith](plan) {
			return plan, nil
		}
		return cteScope{run: run}.substitute(plan)
	},
}

// cteScope is what the WITH clauses around an operator have defined.
type cteScope struct {
	run     *rules.Run
	visible *namedCTE
	// collected receives the definitions for the WithCTE above, and is nil while there is none.
	collected *[]*plans.CTERelationDef
	// inRecursion keeps each WITH where it is, since its definitions may read the loop around it.
	inRecursion bool
}

// namedCTE is what a name refers to and, through previous, the names that were in scope before it.
type namedCTE struct {
	name     string
	refer    func() logicalPlan
	previous *namedCTE
}

var withOrRelation = treenode.ContainingAny(treenode.PatternOf[*plans.UnresolvedWith](), treenode.PatternOf[*plans.UnresolvedRelation]())

func (s cteScope) substitute(plan logicalPlan) (logicalPlan, error) {
	return treenode.Rewrite(plan, func(cursor *treenode.Cursor[logicalPlan], plan logicalPlan) (logicalPlan, error) {
		if s.collected == nil && !s.inRecursion && isAboveAllWithClauses(plan) {
			cursor.SkipChildren()
			return s.collectUnder(plan)
		}
		switch plan := plan.(type) {
		case *plans.UnresolvedWith:
			cursor.SkipChildren()
			return s.define(plan)
		case *plans.UnresolvedRelation:
			return s.refer(plan), nil
		}
		return s.substituteInSubqueries(plan)
	}, withOrRelation, s.run.Option())
}

// isAboveAllWithClauses holds, going down, first for the lowest operator that has them all below it.
func isAboveAllWithClauses(plan logicalPlan) bool {
	branches := 0
	for _, child := range treenode.Children(plan) {
		if treenode.Contains[*plans.UnresolvedWith](child) {
			branches++
		}
	}
	return branches > 1 && !match.Is[plans.Command](plan) || match.Is[*plans.UnresolvedWith](plan)
}

func (s cteScope) collectUnder(plan logicalPlan) (logicalPlan, error) {
	s.collected = new([]*plans.CTERelationDef)
	plan, err := s.substitute(plan)
	if err != nil || len(*s.collected) == 0 {
		return plan, err
	}
	return &plans.WithCTE{CTEDefs: *s.collected, Plan: plan}, nil
}

func (s cteScope) define(with *plans.UnresolvedWith) (logicalPlan, error) {
	var own []*plans.CTERelationDef
	if s.inRecursion {
		s.collected = &own
	}
	for _, relation := range with.CTERelations {
		definition, err := s.definitionOf(with, relation)
		if err != nil {
			return nil, err
		}
		*s.collected = append(*s.collected, definition)
		s.visible = &namedCTE{name: relation.Name, refer: func() logicalPlan { return definition.NewRef() }, previous: s.visible}
	}
	main, err := s.substitute(with.Child)
	if err != nil || own == nil {
		return main, err
	}
	return &plans.WithCTE{CTEDefs: own, Plan: main}, nil
}

func (s cteScope) definitionOf(with *plans.UnresolvedWith, relation *plans.SubqueryAlias) (_ *plans.CTERelationDef, err error) {
	definition := plans.NewCTERelationDef(relation)
	if with.Recursive {
		s.inRecursion, definition.MaxLevels = true, with.MaxLevels(relation.Name)
		s.visible = &namedCTE{name: relation.Name, refer: func() logicalPlan { return selfReference(definition.ID, relation) }, previous: s.visible}
	}
	definition.Child, err = s.substitute(relation)
	if err == nil && readsLoop(definition.ID, definition.Child) {
		definition.Child, err = asLoop(definition.ID, definition.MaxLevels, definition.Child)
	}
	return definition, sqlerr.Locate(err, with)
}

func (s cteScope) refer(relation *plans.UnresolvedRelation) logicalPlan {
	for cte := s.visible; cte != nil && len(relation.NameParts) == 1; cte = cte.previous {
		if name := relation.NameParts[0]; conf.Of(s.run).SameName(cte.name, name) {
			return &plans.SubqueryAlias{Name: name, Child: cte.refer()}
		}
	}
	return relation
}

// substituteInSubqueries leaves a subquery its own definitions, which may read the outer row.
func (s cteScope) substituteInSubqueries(plan logicalPlan) (logicalPlan, error) {
	s.collected = nil
	return queryplan.TryTransformExpressionsDown(plan, func(subquery plans.SubqueryExpression) (expression, error) {
		substituted, err := s.substitute(subquery.Parts().Plan)
		return plans.WithPlan(subquery, substituted), err
	})
}

// ResolveWithCTE gives a reference the columns of its definition, once that is resolved. Within a recursive
// definition, it gives it those of the anchor.
//
//	'CTERelationRef 1, false   =>   CTERelationRef 1, true, [id#1, name#2]
var ResolveWithCTE = Rule{
	Name: "ResolveWithCTE",
	Doc:  "Gives each reference to a common table expression the columns of its definition.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		if !treenode.Contains[*plans.WithCTE](plan) || plans.Resolved(plan) {
			return plan, nil
		}
		definitions := map[plans.CTEID]*plans.CTERelationDef{}
		for definition := range treenode.All[*plans.CTERelationDef](plan, withSubqueries, run.Option()) {
			definitions[definition.ID] = definition
		}
		return queryplan.TryResolveOperatorsDown(plan, func(operator logicalPlan) (logicalPlan, error) {
			switch p := operator.(type) {
			case *plans.UnionLoop:
				return resolveLoop(p)
			case *plans.CTERelationRef:
				if definition, ok := definitions[p.CTEID]; ok && !p.IsResolved && hasFinalOutput(definition) {
					ref := definition.NewRef()
					ref.Unlimited = p.Unlimited
					return ref, nil
				}
			}
			return operator, nil
		}, withSubqueries, loopsAndReferences, run.Option())
	},
}

var (
	withSubqueries     = queryplan.WithSubqueries[expression]()
	loopsAndReferences = treenode.ContainingAny(treenode.PatternOf[*plans.UnionLoop](), treenode.PatternOf[*plans.CTERelationRef]())
)
