package trace_test

import (
	"context"
	"fmt"
	"os"

	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/rules/trace"
	. "github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/treenode"
)

var simplifier = rules.RuleExecutor[Expr]{Phase: "simplify", Batches: []rules.Batch[Expr]{{
	Name:     "Algebra",
	Strategy: rules.FixedPoint(100),
	Rules: []rules.Rule[Expr]{{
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
	}},
}}}

func newTree() Expr { return Plus(Minus(Minus(Name("x"))), Times(Num(2), Name("y"))) }

func Example() {
	var tracker rules.Tracker
	run := rules.NewRun(context.Background(), rules.WithTracker(&tracker))
	if _, err := simplifier.Execute(run, newTree()); err != nil {
		panic(err)
	}

	t := trace.New(trace.Style[Expr]{})
	t.Add(tracker.Changes()...)
	if err := t.WriteText(os.Stdout, trace.Plain); err != nil {
		panic(err)
	}
	// Output:
	// === DropDoubleNegation (simplify, batch Algebra, iteration 1)
	// Replaces -(-x) with x.
	//   Add
	// - :- Neg
	// - :  +- Neg
	//   :- Var x
	//   +- Mul
	//      :- Lit 2
	//      +- Var y
}

func ExampleComparePruning() {
	pruning, err := trace.ComparePruning(func(opts ...rules.RunOption) error {
		_, err := simplifier.Execute(rules.NewRun(context.Background(), opts...), newTree())
		return err
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(pruning.On.Visited, "nodes visited with pruning, and", pruning.Off.Visited, "without")
	// Output: 2 nodes visited with pruning, and 10 without
}
