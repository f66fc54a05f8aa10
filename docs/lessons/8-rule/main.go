// The program of lesson 8: write an optimizer rule and property-test it.
package main

import (
	"context"
	"fmt"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/querytest"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/queryplan"
)

func optimizerRule(rewrite func(*expressions.EqualTo) expressions.Expression) catalyst.Rule {
	return catalyst.Rule{Name: "SelfEquals", Apply: func(run *rules.Run, plan plans.LogicalPlan) (plans.LogicalPlan, error) {
		return queryplan.TransformAllExpressions(plan, rewrite, run.Option()), nil
	}}
}

func main() {
	naive := optimizerRule(func(e *expressions.EqualTo) expressions.Expression {
		if expressions.SemanticEquals(e.Left, e.Right) {
			return expressions.Lit(true)
		}
		return e
	})
	_, err := querytest.Run(context.Background(), querytest.WithRule(naive), querytest.Seed(1))
	fmt.Println(err)
}
