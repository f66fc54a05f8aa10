package optimizer

import (
	"maps"

	"github.com/treekit/treekit/catalyst/analysis"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

// FoldablePropagation lets the operators above a constant column see that it is one.
//
//	Sort [k, a]                     Sort [5, a]
//	+- Project [a, 5 AS k]    =>    +- Project [a, 5 AS k]
var FoldablePropagation = Rule{
	Name: "FoldablePropagation",
	Doc:  "Replaces each use of a column that is defined as a constant with that constant.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		plan, _ = propagateFoldables(plan)
		return analysis.CleanupAliases.Apply(run, plan)
	},
}

// constantColumns maps columns to the aliases that define them as constants.
type constantColumns = expressions.AttributeMap[*expressions.Alias]

var constantColumnCache treenode.Lazy[bool]

// hasConstantColumn reports whether some select list in a plan defines one.
func hasConstantColumn(plan logicalPlan) bool {
	return treenode.Contains[*expressions.Alias](plan) && constantColumnCache.Get(plan, func() bool {
		for child := range treenode.EachChild(plan) {
			if hasConstantColumn(child) {
				return true
			}
		}
		return len(constantsOf(selectList(plan))) > 0
	})
}

// propagateFoldables rewrites a plan, and returns the constant columns of its output.
func propagateFoldables(plan logicalPlan) (logicalPlan, constantColumns) {
	if !hasConstantColumn(plan) {
		return plan, nil
	}
	var constants constantColumns
	plan = treenode.MapChildren(plan, func(child logicalPlan) logicalPlan {
		child, found := propagateFoldables(child)
		if constants == nil {
			constants = found
		} else {
			maps.Copy(constants, found)
		}
		return child
	})
	switch operator := plan.(type) {
	case *plans.Project:
		project := substituteConstants(operator, constants)
		return project, constantsOf(project.ProjectList)
	case *plans.Aggregate:
		aggregate := substituteConstants(operator, constants)
		return aggregate, constantsOf(aggregate.AggregateExpressions)
	case *plans.Expand:
		// Its list of output columns must stay a list of columns.
		return substituteInProjections(operator, constants), constants
	case *plans.Generate:
		return substituteInGenerator(operator, constants), constants
	case *plans.Join:
		join := substituteConstants(operator, constants)
		// An outer join fills the columns of a missing row with NULLs.
		if join.JoinType == plans.RightOuter || join.JoinType == plans.FullOuter {
			forgetColumns(constants, join.Left)
		}
		if join.JoinType == plans.LeftOuter || join.JoinType == plans.LeftSingle || join.JoinType == plans.FullOuter {
			forgetColumns(constants, join.Right)
		}
		return join, constants
	}
	if plans.Has(plan, plans.KeepsValues) {
		return substituteConstants(plan, constants), constants
	}
	return plan, nil
}

func constantsOf(list []namedExpression) (constants constantColumns) {
	for _, e := range list {
		if alias, ok := e.(*expressions.Alias); ok && expressions.Foldable(alias.Child) && expressions.IsCheap(alias.Child) {
			if constants == nil {
				constants = constantColumns{}
			}
			constants[alias.ID] = alias
		}
	}
	return constants
}

func forgetColumns(constants constantColumns, side logicalPlan) {
	if len(constants) > 0 {
		for _, column := range side.Output() {
			delete(constants, column.ID)
		}
	}
}

// substituteConstants puts in the aliases themselves, so that a select list keeps its names and ids.
func substituteConstants[P logicalPlan](operator P, constants constantColumns) P {
	if len(constants) == 0 {
		return operator
	}
	return queryplan.TransformExpressionsUp[logicalPlan](operator, definitionIn(constants)).(P)
}

func substituteInProjections(expand *plans.Expand, constants constantColumns) logicalPlan {
	if len(constants) == 0 {
		return expand
	}
	changed := treenode.Copy(expand)
	changed.Projections = lists.Map(expand.Projections, func(projection []expression) []expression {
		return lists.Map(projection, func(e expression) expression { return treenode.TransformUp(e, definitionIn(constants)) })
	})
	return changed
}

// substituteInGenerator leaves the generator's output alone, which may have the ids of its input.
func substituteInGenerator(generate *plans.Generate, constants constantColumns) logicalPlan {
	if len(constants) == 0 {
		return generate
	}
	bare := treenode.Copy(generate)
	bare.GeneratorOutput = nil
	changed := treenode.Copy(substituteConstants(bare, constants))
	changed.GeneratorOutput = generate.GeneratorOutput
	return changed
}

func definitionIn(constants constantColumns) func(*attribute) expression {
	return func(column *attribute) expression {
		if alias, ok := constants[column.ID]; ok {
			return alias.WithName(column.Name)
		}
		return column
	}
}
