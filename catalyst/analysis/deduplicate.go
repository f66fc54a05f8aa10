package analysis

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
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
		return deduplicate(plan, seenColumns{}.repeats, run.Option()), nil
	},
}

// NewInstance returns a copy of a resolved plan in which every relation and alias has new ids, so that
// both can stand in one query.
func NewInstance(plan plans.LogicalPlan) plans.LogicalPlan {
	return deduplicate(plan, func(operator logicalPlan) bool { return firstMadeColumn(operator) != nil }, treenode.TransformOption{})
}

// deduplicate renews the columns that an operator makes if it is repeated, from the leaves up.
func deduplicate(plan logicalPlan, repeated func(logicalPlan) bool, option treenode.TransformOption) logicalPlan {
	hasSubqueries := treenode.Contains[plans.SubqueryExpression](plan)
	return treenode.TransformUpWithBeforeAndAfter(plan, func(before, plan logicalPlan) logicalPlan {
		if plan != before {
			plan = followRenewedInput(before, plan)
		}
		if hasSubqueries && treenode.Contains[plans.SubqueryExpression](before) {
			plan = followLateralColumns(plan, queryplan.TransformExpressionsDown(plan, func(subquery plans.SubqueryExpression) expression {
				return plans.WithPlan(subquery, deduplicate(subquery.Parts().Plan, repeated, option))
			}))
		}
		if repeated(plan) {
			plan = renewColumns(plan)
		}
		return separateSides(plan)
	}, option)
}

// seenColumns holds the columns that the operators so far have made. A reference to a common table
// expression may have those of its definition, so references are only compared with each other:
// their ids stand here negated.
type seenColumns map[expressions.ExprID]struct{}

// repeats reports whether an operator makes a column that was seen. If not, it records its columns.
func (seen seenColumns) repeats(plan logicalPlan) bool {
	if ref, ok := plan.(*plans.CTERelationRef); ok {
		if slices.ContainsFunc(ref.Attributes, func(column *attribute) bool { _, ok := seen[-column.ID]; return ok }) {
			return true
		}
		for _, column := range ref.Attributes {
			seen[-column.ID] = struct{}{}
		}
		return false
	}
	// A copy of any other operator shares all its columns, so one can stand for the rest.
	column := firstMadeColumn(plan)
	if column == nil {
		return false
	}
	_, repeated := seen[column.ExprID()]
	seen[column.ExprID()] = struct{}{}
	return repeated
}

// firstMadeColumn returns a column that an operator does not take from its children, or nil.
func firstMadeColumn(plan logicalPlan) namedExpression {
	var list []namedExpression
	switch p := plan.(type) {
	case *plans.Project:
		list = p.ProjectList
	case *plans.Aggregate:
		list = p.AggregateExpressions
	case *plans.Window:
		list = p.WindowExpressions
	default:
		if columns := newColumns(plan); len(columns) > 0 {
			return columns[0]
		}
	}
	if i := slices.IndexFunc(list, func(e namedExpression) bool { return match.Is[*expressions.Alias](e) }); i >= 0 && plans.Resolved(plan) {
		return list[i]
	}
	return nil
}

// newColumns returns the columns that an operator makes without an alias.
func newColumns(plan logicalPlan) []*attribute {
	switch p := plan.(type) {
	case *plans.Expand:
		return slices.DeleteFunc(slices.Clone(p.Attributes), plans.OutputSet(p.Child).Contains)
	case *plans.Generate:
		return p.GeneratorOutput
	case plans.MultiInstanceRelation:
		return p.Output()
	}
	return nil
}

func renewColumns(plan logicalPlan) logicalPlan {
	if relation, ok := plan.(plans.MultiInstanceRelation); ok {
		return relation.NewInstance()
	}
	made := expressions.NewAttributeSet(newColumns(plan)...)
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
	renames := plans.RenamesBetween(old, renewed)
	if len(renames) == 0 {
		return after
	}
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
	sides, ok := plan.(plans.NeedsDisjointChildren)
	return ok && !match.Is[*plans.Union](plan) && !plans.Resolved(plan) && plans.ChildrenResolved(plan) && !sides.DuplicateResolved()
}
