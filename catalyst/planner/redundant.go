package planner

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/treenode"
)

// RemoveRedundantProjects removes a Project that only puts a scan's columns in another order, where
// the operators above find them by id rather than by position.
//
//	HashAggregate(keys=[b], ...)           HashAggregate(keys=[b], ...)
//	+- Project [b, a]                  =>  +- FileScan [a,b]
//	   +- FileScan [a,b]
var RemoveRedundantProjects = Rule{
	Name: "RemoveRedundantProjects",
	Doc:  "Removes a projection that only reorders columns whose order does not matter.",
	Apply: func(run *rules.Run, plan sparkPlan) (sparkPlan, error) {
		return treenode.TransformScoped(plan, true, orderMattersBelow, removeProjects, run.Option()), nil
	},
}

// mayOnlyReorder marks a Project that was planned with a scan, and is as wide. Spark keeps any other,
// since a logical operator would be left without a physical one.
var mayOnlyReorder = treenode.NewTag[bool]("mayOnlyReorder")

// removeProjects is told whether the order of the projection's columns matters.
func removeProjects(ordered bool, project *physical.Project) sparkPlan {
	if removable, _ := mayOnlyReorder.Get(project); !removable || !changesNothing(project, ordered) {
		return project
	}
	if next, ok := project.Child.(*physical.Project); ok {
		return removeProjects(ordered, next)
	}
	return project.Child
}

func orderMattersBelow(ordered bool, parent sparkPlan, _ treenode.Step) bool {
	switch p := parent.(type) {
	case *physical.Project, *physical.TakeOrderedAndProject:
		return false
	case *physical.Aggregate:
		return slices.ContainsFunc(p.Calls, physical.AggregateCall.ReadsBuffer)
	case *physical.Filter, physical.JoinOperator, *physical.Window, *physical.Expand:
		return ordered
	default:
		return true
	}
}

func changesNothing(project *physical.Project, ordered bool) bool {
	output, input := project.Output(), project.Child.Output()
	if len(output) != len(input) || plans.OutputSet(project).Len() != len(input) {
		return false
	}
	positions := plans.NewPositions(input)
	for i, column := range output {
		from, ok := positions[column.ID]
		if !ok || ordered && from != i || input[from].IsNullable && !column.IsNullable {
			return false
		}
	}
	return true
}

// RemoveRedundantSorts removes a sort of rows that are in order already.
//
//	Sort [a], false
//	+- SortMergeJoin [a], [b]      =>  SortMergeJoin [a], [b]
var RemoveRedundantSorts = rules.Down[sparkPlan]("RemoveRedundantSorts",
	"Removes a sort whose input is in that order already.",
	func(sort *physical.Sort) sparkPlan {
		if expressions.OrderingSatisfies(physical.OutputOrdering(sort.Child), sort.Order) &&
			(!sort.Global || physical.OutputPartitioning(sort.Child).Satisfies(physical.OrderedDistribution{Ordering: sort.Order})) {
			return sort.Child
		}
		return sort
	})

// RemoveRedundantWindowGroupLimits removes the partial group limit where no exchange came between it
// and the final one.
//
//	WindowGroupLimit [k], ..., Final
//	+- WindowGroupLimit [k], ..., Partial      =>  WindowGroupLimit [k], ..., Final
var RemoveRedundantWindowGroupLimits = rules.Down[sparkPlan]("RemoveRedundantWindowGroupLimits",
	"Removes a partial group limit that stands directly below the final one.",
	func(limit *physical.WindowGroupLimit) sparkPlan {
		if partial, ok := limit.Child.(*physical.WindowGroupLimit); ok && limit.Final && !partial.Final {
			return treenode.WithChild(limit, partial.Child)
		}
		return limit
	})
