package interpreter

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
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
		env := x.env
		env.Partition = partition
		c := expressions.NewCompiler(plans.Input(operator), env)
		return build(c), c.Err()
	}
	task, err := compile(0)
	if expressions.AllDeterministic(plans.Expressions(operator)) {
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

// key evaluates the expressions by which rows are grouped or joined. It holds one row's at a time.
type key struct {
	evals  []evaluator
	values Row
	// bytes are equal for two rows exactly when the values are.
	bytes   []byte
	hasNull bool
}

func newKey(evals []evaluator) *key { return &key{evals: evals, values: make(Row, len(evals))} }

func (k *key) read(row Row) (err error) {
	k.bytes, k.hasNull = k.bytes[:0], false
	for i, eval := range k.evals {
		if k.values[i], err = eval(row); err != nil {
			return err
		}
		k.bytes, k.hasNull = types.AppendKey(k.bytes, k.values[i]), k.hasNull || k.values[i] == nil
	}
	return nil
}

// changes returns a function that reports whether a row's key differs from that of the row before.
// The first row's does.
func (k *key) changes() func(Row) (bool, error) {
	var previous []byte
	started := false
	return func(row Row) (bool, error) {
		if err := k.read(row); err != nil || started && string(k.bytes) == string(previous) {
			return false, err
		}
		previous, started = append(previous[:0], k.bytes...), true
		return true, nil
	}
}

// interceptSubquery runs a scalar subquery when it is compiled. As in Spark, that is before the
// operator that holds it reads any row.
func (x *Execution) interceptSubquery(c *compiler, e expressions.Expression) evaluator {
	subquery, ok := e.(*physical.ScalarSubquery)
	if !ok {
		return nil
	}
	value, err := x.scalar(subquery.Plan)
	if err != nil {
		return c.Fail(err)
	}
	return func(Row) (any, error) { return value, nil }
}

func (x *Execution) scalar(plan physical.SparkPlan) (value any, err error) {
	switch p := plan.(type) {
	case *physical.ReusedSubquery:
		return x.scalar(p.Subquery)
	case *physical.Subquery:
		value, known := x.subqueries[p.ID]
		if !known {
			if value, err = x.scalar(p.Child); err == nil {
				x.subqueries[p.ID] = value
			}
		}
		return value, err
	}
	result, err := x.Execute(plan)
	if err != nil {
		return nil, err
	}
	rows := 0
	err = result.ReadAll(func(row Row) error {
		if rows++; rows > 1 {
			return tooManyRows()
		}
		value = row[0]
		return nil
	})
	return value, err
}

func tooManyRows() error {
	return sqlerr.New("SCALAR_SUBQUERY_TOO_MANY_ROWS", "a subquery that stands for one value gave more than one row")
}
