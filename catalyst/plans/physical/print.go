package physical

import (
	"fmt"
	"slices"

	"github.com/treekit/treekit/catalyst/conf"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/treenode"
)

// String is TreeString under the default settings.
func String(plan SparkPlan) string { return TreeString(plan, conf.Default()) }

// TreeString draws a plan as Spark does, one operator a line. The settings say where lists and the
// details of scans are cut.
func TreeString(plan SparkPlan, c *conf.Conf) string { return printer(c).String(plan) }

// BriefTreeString is TreeString as plain EXPLAIN prints it, without the output of aggregations.
func BriefTreeString(plan SparkPlan, c *conf.Conf) string {
	brief := printer(c)
	full := brief.Line
	brief.Line = func(plan SparkPlan, ancestors []SparkPlan) string {
		if aggregate, ok := plan.(*Aggregate); ok {
			return stagePrefix(plan, ancestors) + aggregate.describeBriefly(c.MaxToStringFields)
		}
		return full(plan, ancestors)
	}
	return brief.String(plan)
}

func init() { treenode.SetPrinter(printer(conf.Default())) }

func printer(c *conf.Conf) treenode.Printer[SparkPlan] {
	return treenode.Printer[SparkPlan]{
		Hide: func(plan SparkPlan) bool {
			switch plan.(type) {
			case *WholeStageCodegen, *InputAdapter:
				return true
			}
			return false
		},
		Line: func(plan SparkPlan, ancestors []SparkPlan) string {
			return stagePrefix(plan, ancestors) + SimpleString(plan, c)
		},
	}
}

// SimpleString returns the line of one operator, without its stage.
func SimpleString(plan SparkPlan, c *conf.Conf) string {
	if scan, ok := plan.(describedUnderSettings); ok {
		return scan.describe(c)
	}
	return plans.SimpleString(plan, c.MaxToStringFields)
}

// stagePrefix is *(1) for an operator in stage 1. A stage ends at an adapter, and takes in no subquery.
func stagePrefix(plan SparkPlan, ancestors []SparkPlan) string {
	if !SupportsCodegen(plan) {
		return ""
	}
	for _, ancestor := range slices.Backward(ancestors) {
		switch ancestor := ancestor.(type) {
		case *WholeStageCodegen:
			return fmt.Sprintf("*(%d) ", ancestor.Stage)
		case *InputAdapter, *Subquery:
			return ""
		}
	}
	return ""
}
