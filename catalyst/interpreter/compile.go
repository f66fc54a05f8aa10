package interpreter

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/plans/physical"
)

type (
	compiler  = expressions.Compiler
	evaluator = expressions.Evaluator
)

// Task is an operator's work on one partition.
type Task func(partition int, emit Emit) error

// Compile returns the result of an operator that evaluates expressions. It calls build with a compiler
// over the columns of the operator's children, and runs the Task for each partition.
//
// If some expression is nondeterministic, build is called again for each partition, so that rand
// starts afresh from its seed and the partition's number.
func (x *Execution) Compile(operator physical.SparkPlan, numPartitions int, build func(*expressions.Compiler) Task) (Dataset, error) {
	compile := func(partition int) (Task, error) {
		if err := x.ctx.Err(); err != nil {
			return nil, err
		}
		env := x.env
		env.Partition = partition
		c := expressions.NewCompiler(plans.Input(operator), env)
		return build(c), c.Err()
	}
	task, err := compile(0)
	if plans.Deterministic(operator) || expressions.AllDeterministic(plans.Expressions(operator)) {
		return Dataset{NumPartitions: numPartitions, Read: task}, err
	}
	return Dataset{NumPartitions: numPartitions, Read: func(partition int, emit Emit) error {
		task, err := compile(partition)
		if err != nil {
			return err
		}
		return task(partition, emit)
	}}, err
}

// compileOver compiles expressions over other columns than those of c, to which it reports a failure.
func compileOver[E expressions.Expression](c *compiler, input []*expressions.AttributeReference, list []E) []evaluator {
	other := expressions.NewCompiler(input, c.Env)
	evals := other.CompileAll(expressions.List(list))
	if err := other.Err(); err != nil {
		c.Fail(err)
	}
	return evals
}

// predicate compiles a condition, which is true if it is absent.
func predicate(c *compiler, condition expressions.Expression) func(Row) (bool, error) {
	if condition == nil {
		return func(Row) (bool, error) { return true, nil }
	}
	eval := c.Compile(condition)
	return func(row Row) (bool, error) {
		value, err := eval(row)
		holds, _ := value.(bool)
		return holds, err
	}
}
