package interpreter

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// A group is one row: the values of the keys, and then the buffer of each call.

// compiledCall is one aggregate function, and the place of its buffer in a group.
type compiledCall struct {
	expressions.Aggregator
	start, end int
	// absorb updates a buffer with one row of the input.
	absorb      func(buffer, row Row) error
	givesBuffer bool
}

func compileCall(c *compiler, call physical.AggregateCall, input plans.Positions, start int) compiledCall {
	compiled := compiledCall{start: start, end: start + len(call.Buffer), givesBuffer: call.GivesBuffer()}
	if !call.ReadsBuffer() {
		compiled.Aggregator = compileAggregator(c, call.Expression)
		wanted, update := predicate(c, call.Expression.Filter), compiled.Update
		compiled.absorb = func(buffer, row Row) error {
			if ok, err := wanted(row); !ok || err != nil {
				return err
			}
			return update(buffer, row)
		}
		return compiled
	}
	// The arguments name columns that only an earlier step had. Merging never evaluates them.
	arguments := expressions.References[expressions.Expression](call.Expression.Function).Slice()
	compiled.Aggregator = call.Expression.Function.Aggregator(expressions.NewCompiler(arguments, c.Env))
	from, ok := input[call.Buffer[0].ID]
	if !ok {
		c.Fail(sqlerr.Internal("the input has no buffer for %s", expressions.Quoted(call.Expression)))
	}
	merge := compiled.Merge
	compiled.absorb = func(buffer, row Row) error { return merge(buffer, row[from:from+len(buffer)]) }
	return compiled
}

// compileAggregator gives a function whose buffer can keep its arguments detached copies of them.
func compileAggregator(c *compiler, call *expressions.AggregateExpression) expressions.Aggregator {
	if plans.SupportsHashAggregate([]*expressions.AggregateExpression{call}) {
		return call.Function.Aggregator(c)
	}
	env := c.Env
	env.Intercept = func(_ *compiler, argument expressions.Expression) evaluator {
		eval := c.Compile(argument)
		return func(row Row) (any, error) {
			value, err := eval(row)
			return types.DetachValue(value), err
		}
	}
	detaching := expressions.NewCompiler(nil, env)
	aggregator := call.Function.Aggregator(detaching)
	if err := detaching.Err(); err != nil {
		c.Fail(err)
	}
	return aggregator
}

// aggregation is the groups that one step holds.
type aggregation struct {
	key     *key
	calls   []compiledCall
	results []evaluator
	width   int
	account *account
	// size counts the keys of a group, and a slot for each value of its buffers.
	size func(Row) int64
	// groups are in the order of their first rows.
	groups []Row
	byKey  map[string]Row
}

func (x *Execution) aggregate(step *physical.Aggregate, input Dataset) (Dataset, error) {
	return x.Compile(step, input.NumPartitions, func(c *compiler) Task {
		a := &aggregation{
			key: newKey(c, step.Child, step.Grouping), results: compileOver(c, step.GroupRow(), step.Results),
			width: len(step.Grouping), account: x.newAccount("an aggregate"), size: rowSizing(step.Grouping),
		}
		positions := plans.NewPositions(step.Child.Output())
		for _, call := range step.Calls {
			compiled := compileCall(c, call, positions, a.width)
			if !plans.SupportsHashAggregate([]*expressions.AggregateExpression{call.Expression}) {
				compiled.absorb = a.counting(compiled.absorb, rowSizing(call.Buffer))
			}
			a.calls = append(a.calls, compiled)
			a.width += len(call.Buffer)
		}
		return func(partition int, emit Emit) error {
			a.byKey = map[string]Row{}
			defer a.reset()
			if len(step.Grouping) == 0 {
				// Without keys there is one group, even of no rows.
				if _, err := a.newGroup(); err != nil {
					return err
				}
			}
			err := input.Read(partition, func(row Row) error {
				return a.add(row, step.Algorithm == physical.SortAggregate, emit)
			})
			if err != nil {
				return err
			}
			return a.flush(emit)
		}
	})
}

// counting returns absorb for a buffer that can grow, which it counts against the memory limit.
func (a *aggregation) counting(absorb func(buffer, row Row) error, size func(Row) int64) func(buffer, row Row) error {
	return func(buffer, row Row) error {
		before := size(buffer)
		if err := absorb(buffer, row); err != nil {
			return err
		}
		return a.account.reserve(size(buffer) - before)
	}
}

// add puts a row into its group. If rows come sorted, the start of one group is the end of the last.
func (a *aggregation) add(row Row, sorted bool, emit Emit) error {
	err := a.key.read(row)
	if err != nil {
		return err
	}
	group, ok := a.byKey[string(a.key.bytes)]
	if !ok {
		if sorted {
			if err := a.flush(emit); err != nil {
				return err
			}
		}
		if group, err = a.newGroup(); err != nil {
			return err
		}
	}
	for i := range a.calls {
		call := &a.calls[i]
		if err := call.absorb(group[call.start:call.end], row); err != nil {
			return err
		}
	}
	return nil
}

func (a *aggregation) newGroup() (Row, error) {
	group := make(Row, a.width)
	copy(group, types.Detach(a.key.values))
	for _, call := range a.calls {
		call.Init(group[call.start:call.end])
	}
	a.groups, a.byKey[string(a.key.bytes)] = append(a.groups, group), group
	return group, a.account.reserve(a.size(group) + mapEntryBytes + int64(len(a.key.bytes)))
}

// flush emits the groups and forgets them.
func (a *aggregation) flush(emit Emit) error {
	defer a.reset()
	var groupRow Row
	return a.account.x.replay(a.groups, func(group Row) error {
		groupRow = append(groupRow[:0], group[:len(a.key.values)]...)
		for _, call := range a.calls {
			buffer := slices.Clip(group[call.start:call.end])
			if call.givesBuffer {
				groupRow = append(groupRow, buffer...)
				continue
			}
			result, err := call.Result(buffer)
			if err != nil {
				return err
			}
			groupRow = append(groupRow, result)
		}
		return emitComputed(a.results, groupRow, emit)
	})
}

func (a *aggregation) reset() {
	a.groups = nil
	clear(a.byKey)
	a.account.release()
}
