package planner

import (
	"slices"

	"github.com/treekit/treekit/catalyst/conf"
	"github.com/treekit/treekit/catalyst/internal/match"
	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// ApplyColumnarRulesAndInsertTransitions marks where batches of columns become rows.
//
//	Filter (a > 1)                        Filter (a > 1)
//	+- FileScan Batched: true         =>  +- ColumnarToRow
//	                                         +- FileScan Batched: true
var ApplyColumnarRulesAndInsertTransitions = Rule{
	Name:  "ApplyColumnarRulesAndInsertTransitions",
	Doc:   "Turns batches of columns into rows for the operators that need rows.",
	Apply: func(_ *rules.Run, plan sparkPlan) (sparkPlan, error) { return asRows(plan), nil },
}

func asRows(plan sparkPlan) sparkPlan {
	if physical.SupportsColumnar(plan) {
		return &physical.ColumnarToRow{Child: plan}
	}
	return treenode.MapChildren(plan, asRows)
}

// CollapseCodegenStages finds the runs of operators that Spark compiles into one loop, and numbers
// them from the leaves up. Nothing is compiled here, but the numbers show which operators pass a row
// along without storing it.
//
//	Sort [a]                        *(2) Sort [a]
//	+- Exchange                 =>  +- Exchange
//	   +- Filter (a > 1)               +- *(1) Filter (a > 1)
var CollapseCodegenStages = Rule{
	Name: "CollapseCodegenStages",
	Doc:  "Groups the operators that Spark compiles into one loop, and numbers the groups.",
	Apply: func(run *rules.Run, plan sparkPlan) (sparkPlan, error) {
		if !conf.Of(run).WholeStageCodegen {
			return plan, nil
		}
		return new(stageCounter).outside(plan), nil
	},
}

type stageCounter int

// outside handles an operator whose parent is in no stage.
func (n *stageCounter) outside(plan sparkPlan) sparkPlan {
	// Constant rows join a stage, but are not worth one of their own.
	if !fusible(plan) || match.Is[*physical.LocalTableScan](plan) {
		return treenode.MapChildren(plan, n.outside)
	}
	body := n.fuse(plan)
	*n++
	return &physical.WholeStageCodegen{Child: body, Stage: int(*n)}
}

// inside handles an operator whose parent is in a stage.
func (n *stageCounter) inside(plan sparkPlan) sparkPlan {
	if !fusible(plan) {
		return n.adapted(plan)
	}
	return n.fuse(plan)
}

// fuse handles an operator that is in a stage.
func (n *stageCounter) fuse(plan sparkPlan) sparkPlan {
	switch plan.(type) {
	case *physical.SortMergeJoin, *physical.ShuffledHashJoin:
		// One loop cannot be driven by two inputs.
		return treenode.MapChildren(plan, n.adapted)
	}
	return treenode.MapChildren(plan, n.inside)
}

func (n *stageCounter) adapted(plan sparkPlan) sparkPlan {
	return &physical.InputAdapter{Child: n.outside(plan)}
}

func fusible(plan sparkPlan) bool {
	return physical.SupportsCodegen(plan) && !isWide(plan) && !slices.ContainsFunc(treenode.Children(plan), isWide)
}

func isWide(plan sparkPlan) bool {
	if filter, ok := plan.(*physical.Filter); ok {
		plan = filter.Child // as wide, and its columns need not be worked out
	}
	return hasTooManyFields(plan.Output())
}

// hasTooManyFields applies the default of spark.sql.codegen.maxFields.
func hasTooManyFields(columns []*attribute) bool {
	const maxFields = 100
	fields := 0
	for _, column := range columns {
		fields += countFields(column.DataType())
	}
	return fields > maxFields
}

func countFields(t types.DataType) int {
	nested, ok := t.(*types.StructType)
	if !ok {
		return 1
	}
	fields := 0
	for _, field := range nested.Fields {
		fields += countFields(field.Type)
	}
	return fields
}
