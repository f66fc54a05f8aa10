package catalyst_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/interpreter"
	"github.com/treekit/treekit/catalyst/planner"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/treenode"
)

// Thin keeps the first of every Step rows.
type Thin struct {
	plans.Node
	Step  int64
	Child plans.LogicalPlan
}

func (t *Thin) Output() []*expressions.AttributeReference { return t.Child.Output() }

func (*Thin) Traits() plans.Traits {
	return plans.KeepsValues | plans.KeepsKeys | plans.KeepsOrder | plans.KeepsEmpty
}

// ThinExec computes a Thin.
type ThinExec struct {
	physical.Preserving
	Step  int64
	Child physical.SparkPlan
}

func (t *ThinExec) Output() []*expressions.AttributeReference { return t.Child.Output() }

func (*ThinExec) Requirements() []physical.Requirement {
	return []physical.Requirement{{Distribution: physical.AllTuples{}}}
}

func (t *ThinExec) Execute(x *interpreter.Execution) (interpreter.Dataset, error) {
	input, err := x.Execute(t.Child)
	return interpreter.Dataset{NumPartitions: 1, Read: func(_ int, emit interpreter.Emit) error {
		position := int64(-1)
		return input.ReadAll(func(row interpreter.Row) error {
			if position++; position%t.Step != 0 {
				return nil
			}
			return emit(row)
		})
	}}, err
}

var resolveThin = rules.Up[plans.LogicalPlan]("ResolveThin", "Turns the hint THIN(step) into its operator.",
	func(hint *plans.UnresolvedHint) plans.LogicalPlan {
		if strings.EqualFold(hint.Name, "THIN") && len(hint.Parameters) == 1 {
			if step, ok := plans.RowCount(hint.Parameters[0]); ok && step > 0 {
				return &Thin{Step: step, Child: hint.Child}
			}
		}
		return hint
	})

var planThin = planner.Strategy{
	Name: "PlanThin",
	Apply: func(_ *rules.Run, plan plans.LogicalPlan) (physical.SparkPlan, error) {
		if thin, ok := plan.(*Thin); ok {
			return &ThinExec{Step: thin.Step, Child: planner.PlanLater(thin.Child)}, nil
		}
		return nil, nil
	},
}

func Example_operator() {
	session := catalyst.NewSession(catalyst.WithResolutionRules(resolveThin), catalyst.WithStrategies(planThin))
	query, err := session.SQL(context.Background(), `
		SELECT * FROM (SELECT /*+ THIN(3) */ id FROM range(0, 10, 1, 2) WHERE id > 1)
		WHERE id > 1`)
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
	// [ThinExec Exchange WholeStageCodegen Filter Range]
	// [[2] [5] [8]] <nil>
}
