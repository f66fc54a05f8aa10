package rules_test

import (
	"context"
	"fmt"
	"log"

	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/treenode/match"
)

func ExampleLawsUp() {
	type expr = arith.Expr
	bind := rules.Down[expr]("Bind", "Makes each variable 1.", func(*arith.Var) expr { return arith.Num(1) })
	simplify := rules.LawsUp[expr]("Simplify", "Drops what changes nothing.", match.Laws[expr](
		match.Named("x * 1", func(x expr) (from, to expr) { return arith.Times(x, arith.Num(1)), x }),
		match.Named("--x", func(x expr) (from, to expr) { return arith.Minus(arith.Minus(x)), x }),
	))
	executor := rules.RuleExecutor[expr]{Batches: []rules.Batch[expr]{{Rules: []rules.Rule[expr]{bind, simplify}}}}

	var tracker rules.Tracker
	run := rules.NewRun(context.Background(), rules.WithTracker(&tracker))
	if _, err := executor.Execute(run, arith.Times(arith.Minus(arith.Minus(arith.Num(2))), arith.Name("y"))); err != nil {
		log.Fatal(err)
	}
	for _, change := range tracker.Changes() {
		fmt.Println(change.Cause())
	}
	// Output:
	// Bind
	// Simplify by --x, x * 1
}
