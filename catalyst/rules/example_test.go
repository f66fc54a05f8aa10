package rules_test

import (
	"context"
	"fmt"

	"github.com/treekit/treekit/catalyst/rules"
	. "github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/treenode"
)

func ExampleRuleExecutor() {
	dropDoubleNegation := rules.Rule[Expr]{
		Name: "DropDoubleNegation",
		Doc:  "Replaces -(-x) with x.",
		Apply: func(run *rules.Run, tree Expr) (Expr, error) {
			return treenode.TransformDown(tree, func(outer *Neg) Expr {
				if inner, ok := outer.Operand.(*Neg); ok {
					return inner.Operand
				}
				return outer
			}, run.Option()), nil
		},
	}
	simplifier := rules.RuleExecutor[Expr]{Batches: []rules.Batch[Expr]{
		{Name: "Simplify", Strategy: rules.FixedPoint(100), Rules: []rules.Rule[Expr]{dropDoubleNegation}},
	}}

	var tracker rules.Tracker
	run := rules.NewRun(context.Background(), rules.WithTracker(&tracker))
	if _, err := simplifier.Execute(run, Minus(Minus(Name("x")))); err != nil {
		panic(err)
	}
	fmt.Print(tracker.Changes()[0])
	// Output:
	// === DropDoubleNegation (batch Simplify, iteration 1) ===
	// Neg
	// +- Neg
	//    +- Var x
	// --- becomes
	// Var x
}
