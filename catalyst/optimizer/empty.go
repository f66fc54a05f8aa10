package optimizer

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// PropagateEmptyRelation removes the work that an input without rows makes pointless.
//
//	Join Inner, (a = x)
//	:- t                          =>  LocalRelation <empty>
//	+- LocalRelation <empty>
//
//	Join LeftOuter, (a = x)           Project [a, null AS x]
//	:- t                          =>  +- t
//	+- LocalRelation <empty>
var PropagateEmptyRelation = Rule{
	Name: "PropagateEmptyRelation",
	Doc:  "Replaces an operator over an input without rows by what it would give.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		return treenode.Rewrite(plan, func(c *treenode.Cursor[logicalPlan], plan logicalPlan) (logicalPlan, error) {
			if plans.Has(plan, plans.Repartitions) && shapesResult(c) {
				return plan, nil
			}
			return propagateEmptiness(plan), nil
		}, treenode.BottomUp(), withEmptiness, run.Option())
	},
}

// withEmptiness also admits a join on FALSE.
var withEmptiness = treenode.ContainingAny(treenode.PatternOf[*plans.LocalRelation](), expressions.TrueOrFalseLiteral)

// shapesResult reports whether an operator's partitions are those of the query's result, which a user
// can count even when they are empty.
func shapesResult(c *treenode.Cursor[logicalPlan]) bool {
	return lists.Every(slices.Collect(c.Ancestors()), func(p logicalPlan) bool { return match.Is[*plans.Project](p) || match.Is[*plans.Filter](p) })
}

func propagateEmptiness(plan logicalPlan) logicalPlan {
	switch p := plan.(type) {
	case *plans.Union:
		return withoutEmptyBranches(p)
	case *plans.Join:
		return withoutEmptySides(p)
	case *plans.Aggregate:
		if len(p.GroupingExpressions) > 0 && isEmpty(p.Child) {
			return emptyLike(plan)
		}
	case *plans.Generate:
		if generatorName(p) == "explode" && isEmpty(p.Child) { // Spark trusts no other generator
			return emptyLike(plan)
		}
	default:
		if treenode.Contains[*plans.LocalRelation](plan) && plans.Has(plan, plans.KeepsEmpty) && isEmpty(treenode.OnlyChild(plan)) {
			return emptyLike(plan)
		}
	}
	return plan
}

func emptyLike(plan logicalPlan) logicalPlan { return &plans.LocalRelation{Attributes: plan.Output()} }

func isEmpty(plan logicalPlan) bool {
	local, ok := plan.(*plans.LocalRelation)
	return ok && len(local.Rows) == 0
}

func withoutEmptyBranches(u *plans.Union) logicalPlan {
	if !slices.ContainsFunc(u.Children, isEmpty) {
		return u
	}
	branches := slices.DeleteFunc(slices.Clone(u.Children), isEmpty)
	if len(branches) == 0 {
		return emptyLike(u)
	}
	rest := unionOf(branches)
	if plans.SameOutput(rest, u) {
		return rest
	}
	// The union's columns were those of its first branch, which is gone.
	list := expressions.Named(rest.Output())
	for i, column := range u.Output() {
		if list[i].ExprID() != column.ID {
			list[i] = standingFor(column, list[i])
		}
	}
	return &plans.Project{ProjectList: list, Child: rest}
}

// standingFor gives a value the name and the id of a column.
func standingFor(column *attribute, value expression) namedExpression {
	return &expressions.Alias{Child: value, Name: column.Name, ID: column.ID, Metadata: column.Metadata}
}

func withoutEmptySides(j *plans.Join) logicalPlan {
	noLeft, noRight := isEmpty(j.Left), isEmpty(j.Right)
	if !noLeft && !noRight && !expressions.IsFalse(j.Condition) {
		if j.Condition == nil && match.Is[*plans.LocalRelation](j.Right) {
			// Every left row has a match.
			switch j.JoinType {
			case plans.LeftSemi:
				return j.Left
			case plans.LeftAnti:
				return emptyLike(j)
			}
		}
		return j
	}
	// No row has a match, so what remains is the rows that the join keeps without one.
	var keepsLeft, keepsRight bool
	switch j.JoinType {
	case plans.Inner, plans.Cross, plans.LeftSemi:
	case plans.LeftAnti, plans.LeftOuter:
		keepsLeft = !noLeft
	case plans.RightOuter:
		keepsRight = !noRight
	case plans.FullOuter:
		keepsLeft, keepsRight = !noLeft, !noRight
	default:
		return j
	}
	switch {
	case keepsLeft && keepsRight:
		return j
	case keepsLeft && j.JoinType == plans.LeftAnti:
		return j.Left
	case keepsLeft:
		return &plans.Project{ProjectList: append(expressions.Named(j.Left.Output()), nullsFor(j.Right)...), Child: j.Left}
	case keepsRight:
		return &plans.Project{ProjectList: append(nullsFor(j.Left), expressions.Named(j.Right.Output())...), Child: j.Right}
	}
	return emptyLike(j)
}

func nullsFor(plan logicalPlan) []namedExpression {
	return lists.Map(plan.Output(), func(column *attribute) namedExpression {
		return standingFor(column, expressions.NewCast(expressions.Null(types.Null), column.Type))
	})
}
