package analysis

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/internal/match"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

// DeduplicateRelations gives new ids to the columns of a relation that stands in the plan a second
// time, subqueries included. Otherwise the condition of a self-join could not tell its sides apart.
//
//	Join                                Join
//	:- Relation emp[id#1,boss#2]   =>   :- Relation emp[id#1,boss#2]
//	+- Relation emp[id#1,boss#2]        +- Relation emp[id#3,boss#4]
var DeduplicateRelations = Rule{
	Name: "DeduplicateRelations",
	Doc:  "Gives new ids to the columns of each relation that the plan reads again.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		return seenColumns{}.deduplicate(plan, run.Option()), nil
	},
}

// NewInstance returns a copy of a resolved plan in which every relation and alias has new ids, so that
// both can stand in one query.
func NewInstance(plan plans.LogicalPlan) plans.LogicalPlan {
	seen := seenColumns{}
	seen.deduplicate(plan)
	return seen.deduplicate(plan)
}

// seenColumns holds the columns that the operators so far have made. A reference to a common table
// expression may have those of its definition, so references are only compared with each other.
type seenColumns map[seenColumn]struct{}

type seenColumn struct {
	id        expressions.ExprID
	reference bool
}

func (seen seenColumns) deduplicate(plan logicalPlan, opts ...treenode.TransformOption) logicalPlan {
	return treenode.TransformUpWithBeforeAndAfter(plan, func(before, plan logicalPlan) logicalPlan {
		if plan != before {
			plan = followRenewedInput(before, plan)
		}
		if treenode.Contains[plans.SubqueryExpression](plan) {
			plan = queryplan.TransformExpressionsDown(plan, func(subquery plans.SubqueryExpression) expression {
				return plans.WithPlan(subquery, seen.deduplicate(subquery.Parts().Plan, opts...))
			})
		}
		if !seen.add(plan) {
			plan = renewColumns(plan)
			seen.add(plan)
		}
		return separateSides(plan)
	}, opts...)
}

// add records the columns that the operator makes, unless it has seen one of them.
func (seen seenColumns) add(plan logicalPlan) bool {
	made, reference := madeColumns(plan), match.Is[*plans.CTERelationRef](plan)
	if !reference {
		// A copy of any other operator shares all of them, so one can stand for the rest.
		made = made[:min(len(made), 1)]
	}
	for _, column := range made {
		if _, ok := seen[seenColumn{column.ID, reference}]; ok {
			return false
		}
	}
	for _, column := range made {
		seen[seenColumn{column.ID, reference}] = struct{}{}
	}
	return true
}

// madeColumns returns the columns that an operator does not take from its children.
func madeColumns(plan logicalPlan) []*attribute {
	var list []namedExpression
	switch p := plan.(type) {
	case plans.MultiInstanceRelation:
		return p.Output()
	case *plans.Expand:
		return slices.DeleteFunc(slices.Clone(p.Attributes), plans.OutputSet(p.Child).Contains)
	case *plans.Generate:
		return p.GeneratorOutput
	case *plans.Project:
		list = p.ProjectList
	case *plans.Aggregate:
		list = p.AggregateExpressions
	case *plans.Window:
		list = p.WindowExpressions
	}
	var made []*attribute
	for _, item := range list {
		if match.Is[*expressions.Alias](item) && plans.Resolved(plan) {
			made = append(made, item.ToAttribute())
		}
	}
	return made
}

func renewColumns(plan logicalPlan) logicalPlan {
	if relation, ok := plan.(plans.MultiInstanceRelation); ok {
		return relation.NewInstance()
	}
	made := expressions.NewAttributeSet(madeColumns(plan)...)
	return queryplan.MapExpressions(plan, func(e expression) expression {
		switch e := e.(type) {
		case *expressions.Alias:
			return e.NewInstance()
		case *attribute:
			if made.Contains(e) {
				return e.NewInstance()
			}
		}
		return e
	})
}

// followRenewedInput makes an operator whose children have changed read their new columns.
func followRenewedInput(before, after logicalPlan) logicalPlan {
	if !slices.ContainsFunc(plans.Expressions(after), treenode.Contains[*attribute, expression]) {
		return after
	}
	old, renewed := readableInput(before), readableInput(after)
	renames := expressions.ZipAttributes(old, renewed)
	for _, column := range renewed {
		delete(renames, column.ID)
	}
	return renameHiddenKeys(plans.RewriteAttributes(after, renames), renames)
}

// readableInput is an operator's input. For a HAVING that is not yet resolved, that includes what its
// aggregation reads.
func readableInput(plan logicalPlan) []*attribute {
	if having, ok := plan.(*plans.UnresolvedHaving); ok && match.Is[*plans.Aggregate](having.Child) {
		return slices.Concat(plans.Input(having.Child), plans.Input(plan))
	}
	return plans.Input(plan)
}

// hasConflictingSides reports whether two children of an operator give the same column.
func hasConflictingSides(plan logicalPlan) bool {
	sides, ok := plan.(interface{ DuplicateResolved() bool })
	return ok && !match.Is[*plans.Union](plan) && !plans.Resolved(plan) && plans.ChildrenResolved(plan) && !sides.DuplicateResolved()
}

// separateSides settles, by aliases over the right side, a conflict that renewing has left: that of
// a relation with a reference to a common table expression over it.
func separateSides(plan logicalPlan) logicalPlan {
	if !hasConflictingSides(plan) {
		return plan
	}
	left := true
	return treenode.MapChildren(plan, func(side logicalPlan) logicalPlan {
		if left {
			left = false
			return side
		}
		return plans.NewProject(lists.Map(side.Output(), func(column *attribute) *expressions.Alias {
			return &expressions.Alias{Child: column, Name: column.Name, ID: expressions.NewExprID(), Qualifier: column.Qualifier}
		}), side)
	})
}
