package optimizer

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/internal/match"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

// ConvertToLocalRelation runs at once the simple operators over rows that the plan itself holds.
//
//	Filter (a > 1)
//	+- LocalRelation [a], (1), (2)    =>  LocalRelation [a], (2)
var ConvertToLocalRelation = Rule{
	Name: "ConvertToLocalRelation",
	Doc:  "Evaluates projections, filters and limits over rows that are known in advance.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		return treenode.TryTransformDown(plan, func(plan logicalPlan) (logicalPlan, error) {
			return evaluateLocally(plan, expressions.EnvOf(run))
		}, treenode.Containing[*plans.LocalRelation](), run.Option())
	},
}

func evaluateLocally(plan logicalPlan, env expressions.Env) (logicalPlan, error) {
	switch p := plan.(type) {
	case *plans.Project:
		if input, ok := p.Child.(*plans.LocalRelation); ok {
			return projectRows(p, input, env)
		}
	case *plans.Filter:
		if input, ok := p.Child.(*plans.LocalRelation); ok {
			return filterRows(p, input, env)
		}
	case *plans.LocalLimit:
		return takeRows(p, p.Limit, p.Child), nil
	case *plans.GlobalLimit:
		if limit, child, ok := plans.AsLimit(p); ok {
			return takeRows(p, limit, child), nil
		}
	}
	return plan, nil
}

// compileOver reports false if an expression needs more than the row, as a subquery does.
func compileOver(input *plans.LocalRelation, list []expression, env expressions.Env) ([]expressions.Evaluator, bool) {
	compiler := expressions.NewCompiler(input.Attributes, env)
	evals := compiler.CompileAll(list)
	return evals, compiler.Err() == nil
}

func projectRows(p *plans.Project, input *plans.LocalRelation, env expressions.Env) (_ logicalPlan, err error) {
	evals, ok := compileOver(input, expressions.List(p.ProjectList), env)
	if !ok {
		return p, nil
	}
	rows := make([]types.Row, len(input.Rows))
	for i, row := range input.Rows {
		if rows[i], err = expressions.EvalAll(evals, row); err != nil {
			return nil, err
		}
	}
	return &plans.LocalRelation{Attributes: p.Output(), Rows: rows}, nil
}

func filterRows(f *plans.Filter, input *plans.LocalRelation, env expressions.Env) (logicalPlan, error) {
	test, ok := compileOver(input, []expression{f.Condition}, env)
	if !ok {
		return f, nil
	}
	var rows []types.Row
	for _, row := range input.Rows {
		if passes, err := test[0](row); err != nil {
			return nil, err
		} else if passes == true {
			rows = append(rows, row)
		}
	}
	return &plans.LocalRelation{Attributes: input.Attributes, Rows: rows}, nil
}

func takeRows(plan logicalPlan, limit expression, child logicalPlan) logicalPlan {
	input, local := child.(*plans.LocalRelation)
	n, constant := plans.RowCount(limit)
	if !local || !constant {
		return plan
	}
	return &plans.LocalRelation{Attributes: input.Attributes, Rows: slices.Clip(input.Rows[:min(int(n), len(input.Rows))])}
}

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
			if match.Is[*plans.RepartitionByExpression](plan) && shapesResult(c) {
				return plan, nil
			}
			return propagateEmptiness(plan), nil
		}, treenode.BottomUp(), withEmptiness, run.Option())
	},
}

// withEmptiness also admits a join on FALSE.
var withEmptiness = withAny(treenode.PatternOf[*plans.LocalRelation](), expressions.TrueOrFalseLiteral)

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
	case *plans.Project, *plans.Filter, *plans.Sort, *plans.GlobalLimit, *plans.LocalLimit, *plans.Offset,
		*plans.RepartitionByExpression, *plans.Expand, *plans.Window:
		if treenode.Contains[*plans.LocalRelation](plan) && isEmpty(treenode.Children(plan)[0]) {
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

// OptimizeOneRowPlan removes the work that is needed only for several rows.
//
//	Sort [n ASC], true
//	+- Aggregate [count(1) AS n]      =>  Aggregate [count(1) AS n]
var OptimizeOneRowPlan = Rule{
	Name:  "OptimizeOneRowPlan",
	Doc:   "Removes sorting, grouping and DISTINCT over an input of at most one row.",
	Apply: bottomUp(optimizeOneRow, containingEither[*plans.Sort, *plans.Aggregate]()),
}

func optimizeOneRow(plan logicalPlan) logicalPlan {
	switch p := plan.(type) {
	case *plans.Sort:
		if rows, known := plans.MaxRowsPerPartition(p.Child); atMost(p.Child, 1) || !p.Global && known && rows <= 1 {
			return p.Child
		}
	case *plans.Aggregate:
		if !atMost(p.Child, 1) {
			return p
		}
		if onlyGroups(p) {
			return &plans.Project{ProjectList: p.AggregateExpressions, Child: p.Child}
		}
		return queryplan.TransformExpressionsDown(plan, withoutDistinct)
	}
	return plan
}

// UpdateAttributeNullability tells the operators above what other rules have changed below.
//
//	Project [id (nullable)]           Project [id (not nullable)]
//	+- Join Inner, once outer     =>  +- Join Inner
var UpdateAttributeNullability = Rule{
	Name:  "UpdateAttributeNullability",
	Doc:   "Marks each use of a column nullable exactly if the operator below gives it so.",
	Apply: bottomUp(plans.UpdateNullability),
}
