package optimizer

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// RemoveRedundantAliases removes the aliases that give a column a new id and nothing else, and makes
// the operators above read the old id. It spares those that keep the two sides of a self-join apart,
// and those that name the result of a union or a subquery.
//
//	Filter (a#2 > 1)                  Filter (a#1 > 1)
//	+- Project [a#1 AS a#2]       =>  +- Project [a#1]
var RemoveRedundantAliases = Rule{
	Name: "RemoveRedundantAliases",
	Doc:  "Removes an alias that gives a column the name it already has.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		return removeAliases(run, plan, func(expressions.ExprID) bool { return false }), nil
	},
}

// idSet holds the ids that must neither appear nor disappear in a subtree's output.
type idSet func(expressions.ExprID) bool

func (s idSet) plus(columns attributeSet) idSet {
	return func(id expressions.ExprID) bool { return columns.ContainsID(id) || s(id) }
}

func (s idSet) minus(columns attributeSet) idSet {
	return func(id expressions.ExprID) bool { return !columns.ContainsID(id) && s(id) }
}

func removeAliases(run *rules.Run, plan logicalPlan, pinned idSet) logicalPlan {
	if !treenode.PatternsOf(plan).ContainsPattern(expressions.SameNameAlias) {
		return plan
	}
	switch p := plan.(type) {
	case *plans.SubqueryRoot:
		return treenode.WithChild(p, removeAliases(run, p.Child, pinned.plus(plans.OutputSet(p.Child))))
	case *plans.Union:
		return removeAliasesInBranches(run, p, pinned)
	case *plans.Join:
		c := treenode.Copy(p)
		c.Left = removeAliases(run, p.Left, pinned.plus(plans.OutputSet(p.Right)))
		c.Right = removeAliases(run, p.Right, pinned.plus(plans.OutputSet(c.Left)))
		if c.Left == p.Left && c.Right == p.Right {
			return p
		}
		return followNewIDs(p, c)
	}
	// The plan of a subquery has its own copies of the ids that it reads from here.
	below := pinned
	for _, e := range plans.Expressions(plan) {
		for s := range treenode.All[plans.SubqueryExpression](e) {
			below = below.plus(s.Parts().References())
		}
	}
	inChild := func(child logicalPlan) logicalPlan { return removeAliases(run, child, below) }
	plan = followNewIDs(plan, treenode.Transform(plan, inChild, treenode.Nearest(), run.Option()))
	return queryplan.MapExpressions(plan, func(e expression) expression {
		if column, ok := sameNameAlias(e); ok && !pinned(column.ID) && !pinned(e.(*expressions.Alias).ID) {
			return column
		}
		return e
	})
}

func removeAliasesInBranches(run *rules.Run, u *plans.Union, pinned idSet) logicalPlan {
	result, first := plans.OutputSet(u.Children[0]), true
	return treenode.MapChildren[logicalPlan](u, func(branch logicalPlan) logicalPlan {
		switch {
		case repeatsColumnUnderAlias(branch):
			return branch
		case first:
			first = false
			return removeAliases(run, branch, pinned.plus(plans.OutputSet(branch)))
		}
		return removeAliases(run, branch, pinned.minus(result))
	})
}

// repeatsColumnUnderAlias reports whether an operator gives a column both as it is and renamed. In a
// union's branch the two need different ids, since other branches have different values there.
func repeatsColumnUnderAlias(plan logicalPlan) bool {
	return slices.ContainsFunc(selectList(plan), func(e namedExpression) bool {
		column, ok := unaliased(e).(*attribute)
		return ok && match.Is[*expressions.Alias](e) && plans.OutputSet(plan).Contains(column)
	})
}

// followNewIDs makes an operator read the columns that its new inputs give in place of the old ones'.
func followNewIDs(before, after logicalPlan) logicalPlan {
	if before == after {
		return after
	}
	renames := plans.Renames{}
	now := plans.Input(after)
	for i, old := range plans.Input(before) {
		if old.ID != now[i].ID {
			renames[old.ID] = now[i]
		}
	}
	return queryplan.TransformExpressionsUp(after, func(a *attribute) expression {
		if to, ok := renames[a.ID]; ok && match.Is[*plans.Join](after) {
			return to
		} else if ok {
			return to.WithName(a.Name)
		}
		return a
	})
}

// sameNameAlias returns the column c of an alias c AS c that adds no note to it.
func sameNameAlias(e expression) (*attribute, bool) {
	alias, ok := e.(*expressions.Alias)
	if !ok {
		return nil, false
	}
	column, ok := alias.Child.(*attribute)
	return column, ok && column.Name == alias.Name && alias.Metadata&^column.Metadata == 0
}
