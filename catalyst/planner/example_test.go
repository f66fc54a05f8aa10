package planner_test

import (
	"context"
	"fmt"
	"log"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/interpreter"
	"github.com/treekit/treekit/catalyst/planner"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/treenode"
)

// CountingFilter is a physical operator of our own: a filter that says how many rows it dropped.
type CountingFilter struct {
	physical.Preserving
	Condition expressions.Expression
	Child     physical.SparkPlan
}

func (f *CountingFilter) Output() []*expressions.AttributeReference { return f.Child.Output() }

// Requirements makes the planner gather the rows, so that there is one count.
func (*CountingFilter) Requirements() []physical.Requirement {
	return []physical.Requirement{{Distribution: physical.AllTuples{}}}
}

// Execute makes it an interpreter.Operator.
func (f *CountingFilter) Execute(x *interpreter.Execution) (interpreter.Dataset, error) {
	input, err := x.Execute(f.Child)
	if err != nil {
		return interpreter.Dataset{}, err
	}
	return x.Compile(f, input.NumPartitions, func(c *expressions.Compiler) interpreter.Task {
		condition := c.Compile(f.Condition)
		return func(partition int, emit interpreter.Emit) error {
			dropped := 0
			defer func() { fmt.Println("dropped", dropped) }()
			return input.Read(partition, func(row interpreter.Row) error {
				value, err := condition(row)
				if keep, _ := value.(bool); keep {
					return emit(row)
				}
				dropped++
				return err
			})
		}
	})
}

func ExampleStrategy() {
	countDropped := planner.Strategy{
		Name: "CountDropped",
		Apply: func(_ *rules.Run, plan plans.LogicalPlan) (physical.SparkPlan, error) {
			if filter, ok := plan.(*plans.Filter); ok {
				return &CountingFilter{Condition: filter.Condition, Child: planner.PlanLater(filter.Child)}, nil
			}
			return nil, nil
		},
	}
	session := catalyst.NewSession(catalyst.WithStrategies(countDropped))
	query, err := session.SQL(context.Background(), "SELECT * FROM range(0, 10, 1, 4) WHERE id % 4 = 0")
	if err != nil {
		log.Fatal(err)
	}
	plan, err := query.ExecutedPlan()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(treenode.Map(plan, func(operator physical.SparkPlan) string { return treenode.NodeName(operator) }))
	fmt.Println(query.Collect())
	// Output:
	// [CountingFilter Exchange WholeStageCodegen Range]
	// dropped 7
	// [[0] [4] [8]] <nil>
}

func ExamplePlanner() {
	var p planner.Planner
	chosen, err := p.Plan(nil, plans.NewLimit(expressions.Lit(2), plans.NewRange(0, 100, 5, 0)))
	if err != nil {
		log.Fatal(err)
	}
	prepared, err := p.Prepare(nil, chosen)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(physical.String(prepared))
	for row, err := range interpreter.Run(nil, prepared) {
		fmt.Println(row, err)
	}
	// Output:
	// CollectLimit 2
	// +- *(1) Range (0, 100, step=5, splits=1)
	// [0] <nil>
	// [5] <nil>
}
