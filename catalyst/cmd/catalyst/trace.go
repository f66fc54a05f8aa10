package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/plans/physical"
)

func newTraceCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "trace",
		Short:   "Print each rule that changed a query's plan, and what it did",
		Example: `  catalyst trace --format json fruit.sql`,
	}
	reports := map[string]report{"text": trace(printStepText), "json": trace(printStepJSON)}
	return reportOnScripts(command, queries, addFormatFlag(command, "text", reports))
}

// A step is one run of a rule that changed the plan.
type step struct {
	Phase     string `json:"phase"`
	Batch     string `json:"batch"`
	Rule      string `json:"rule"`
	Doc       string `json:"doc"`
	Iteration int    `json:"iteration"`
	Depth     int    `json:"depth"`
	Before    string `json:"before"`
	After     string `json:"after"`
}

// trace plans a query and prints its steps, those before a failure too.
func trace(printStep func(io.Writer, step) error) report {
	return func(w io.Writer, q *catalyst.QueryExecution) error {
		_, planErr := q.ExecutedPlan()
		for _, c := range q.Tracker().Changes() {
			s := step{c.Phase, c.Batch, c.Rule, c.Doc, c.Iteration, c.Depth, drawPlan(q, c.Before), drawPlan(q, c.After)}
			if err := printStep(w, s); err != nil {
				return cmp.Or(planErr, err)
			}
		}
		return planErr
	}
}

func drawPlan(q *catalyst.QueryExecution, plan any) string {
	switch plan := plan.(type) {
	case plans.LogicalPlan:
		return plans.TreeString(plan, q.Conf().MaxToStringFields)
	case physical.SparkPlan:
		return physical.TreeString(plan, q.Conf())
	}
	return fmt.Sprintln(plan)
}

func printStepJSON(w io.Writer, s step) error { return newJSONEncoder(w).Encode(s) }

func printStepText(w io.Writer, s step) error {
	where := fmt.Sprintf("%s, batch %s, iteration %d", s.Phase, s.Batch, s.Iteration)
	if s.Depth > 0 {
		where += ", in a subquery or a view"
	}
	diff := strings.TrimPrefix(udiff.Unified("before", "after", s.Before, s.After), "--- before\n+++ after\n")
	_, err := fmt.Fprintf(w, "=== %s (%s)\n%s\n%s\n", s.Rule, where, s.Doc, cmp.Or(diff, "(The change does not show in the plan's text.)\n"))
	return err
}
