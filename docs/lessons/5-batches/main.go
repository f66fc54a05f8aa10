// The program of lesson 5: rules, batches and fixed points.
package main

import (
	"context"
	"fmt"

	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/docs/lessons/internal/lesson"
	"github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/treenode"
)

func rule[N any](name string, rewrite func(N) arith.Expr) rules.Rule[arith.Expr] {
	return rules.Rule[arith.Expr]{Name: name, Apply: func(run *rules.Run, tree arith.Expr) (arith.Expr, error) {
		return treenode.TransformUp(tree, rewrite, run.Option()), nil
	}}
}

var timesOne = rule("TimesOne", func(m *arith.Mul) arith.Expr {
	if treenode.FastEquals(m.Right, arith.Num(1)) {
		return m.Left
	}
	return m
})

var plusZero = rule("PlusZero", func(a *arith.Add) arith.Expr {
	if treenode.FastEquals(a.Right, arith.Num(0)) {
		return a.Left
	}
	return a
})

var tree = arith.Times(arith.Name("x"), arith.Plus(arith.Num(1), arith.Num(0)))

func main() {
	executor := rules.RuleExecutor[arith.Expr]{Batches: []rules.Batch[arith.Expr]{
		{Name: "Simplify", Strategy: rules.FixedPoint(100), Rules: []rules.Rule[arith.Expr]{timesOne, plusZero}},
	}}
	var tracker rules.Tracker
	lesson.Must(executor.Execute(rules.NewRun(context.Background(), rules.WithTracker(&tracker)), tree))
	for _, change := range tracker.Changes() {
		fmt.Print(change)
	}
}
