package optimizer

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/types"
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
