package optimizer_test

import (
	"context"
	"fmt"
	"log"
	"regexp"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/optimizer"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
)

// withoutIDs drops the ids of columns, which depend on what the process did before.
func withoutIDs(text string) string { return regexp.MustCompile(`#\d+L?`).ReplaceAllString(text, "") }

// doubledOver is SELECT * FROM (SELECT id * 2 AS doubled FROM range(10)) WHERE doubled > 3 + 4.
func doubledOver() plans.LogicalPlan {
	numbers := plans.NewRange(0, 10, 1, 0)
	doubled := expressions.NewAlias(expressions.NewMultiply(numbers.Output()[0], expressions.Lit[int64](2)), "doubled")
	bound := expressions.NewAdd(expressions.Lit[int64](3), expressions.Lit[int64](4))
	return &plans.Filter{
		Condition: expressions.NewGreaterThan(doubled.ToAttribute(), bound),
		Child:     plans.NewProject([]*expressions.Alias{doubled}, numbers),
	}
}

func ExampleOptimizer_Optimize() {
	var tracker rules.Tracker
	plan, err := optimizer.New().Optimize(rules.NewRun(context.Background(), rules.WithTracker(&tracker)), doubledOver())
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range tracker.Changes() {
		fmt.Println(change.Rule)
	}
	fmt.Println(withoutIDs(plans.String(plan)))
	// Output:
	// PushDownPredicates
	// ConstantFolding
	// Project [(id * 2) AS doubled]
	// +- Filter ((id * 2) > 7)
	//    +- Range (0, 10, step=1)
}

// A rule is a value, and can be applied alone.
func Example_oneRule() {
	plan, err := optimizer.PushDownPredicates.Apply(nil, doubledOver())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(withoutIDs(plans.String(plan)))
	// Output:
	// Project [(id * 2) AS doubled]
	// +- Filter ((id * 2) > (3 + 4))
	//    +- Range (0, 10, step=1)
}

func ExampleConstraints() {
	for _, constraint := range optimizer.Constraints(doubledOver()).Slice() {
		fmt.Println(withoutIDs(expressions.String(constraint)))
	}
	// Output:
	// isnotnull(doubled)
	// (doubled > (3 + 4))
}
