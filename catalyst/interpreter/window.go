package interpreter

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// windowColumn readies one window function for a sorted group. Its values are then computed row by row,
// since together they can be far larger than the group, as those of a running collect_list are.
type windowColumn = func(group []Row) (expressions.RowEvaluator, error)

// windowList is a compiled list of expressions over window functions, such as avg(a) OVER w / 100.
type windowList struct {
	functions []windowColumn
	// results read a row of the input followed by the value of each function.
	results []evaluator
}

func compileWindowList(c *compiler, w *physical.Window) windowList {
	var list windowList
	columns, results := w.Child.Output(), expressions.List(w.WindowExpressions)
	for i, item := range results {
		results[i] = treenode.TransformDown(item, func(call *expressions.WindowExpression) expressions.Expression {
			column := expressions.NewAttribute("window", call.DataType(), true)
			list.functions, columns = append(list.functions, c.CompileWindow(call)), append(slices.Clip(columns), column)
			return column
		})
	}
	list.results = compileOver(c, columns, slices.Concat(expressions.List(w.Child.Output()), results))
	return list
}

// window holds one group at a time, which ends where the partition keys change.
func (x *Execution) window(w *physical.Window, input Dataset) (Dataset, error) {
	return x.Compile(w, input.NumPartitions, func(c *compiler) Task {
		groupKey, list, size := newKey(c, w.Child, w.PartitionSpec), compileWindowList(c, w), rowSizing(w.Child.Output())
		return func(partition int, emit Emit) error {
			startsGroup, account := groupKey.changes(), x.newAccount("a window")
			defer account.release()
			var group []Row
			err := input.Read(partition, func(row Row) error {
				starts, err := startsGroup(row)
				if starts {
					err = x.emitWindowed(group, list, emit)
					group = slices.Delete(group, 0, len(group))
					account.release()
				}
				if err != nil {
					return err
				}
				group = append(group, types.Detach(row))
				return account.reserve(size(row))
			})
			if err != nil {
				return err
			}
			return x.emitWindowed(group, list, emit)
		}
	})
}

func (x *Execution) emitWindowed(group []Row, list windowList, emit Emit) (err error) {
	if len(group) == 0 {
		return nil
	}
	columns := make([]expressions.RowEvaluator, len(list.functions))
	for i, function := range list.functions {
		if columns[i], err = function(group); err != nil {
			return err
		}
	}
	var extended Row
	position := 0
	return x.replay(group, func(row Row) error {
		extended = append(extended[:0], row...)
		for _, column := range columns {
			value, err := column(position)
			if err != nil {
				return err
			}
			extended = append(extended, value)
		}
		position++
		return emitComputed(list.results, extended, emit)
	})
}

func (x *Execution) windowGroupLimit(limit *physical.WindowGroupLimit, input Dataset) (Dataset, error) {
	_, dense := limit.RankLikeFunction.(*expressions.DenseRank)
	_, numbered := limit.RankLikeFunction.(*expressions.RowNumber)
	return x.Compile(limit, input.NumPartitions, func(c *compiler) Task {
		groupKey, orderKey := newKey(c, limit.Child, limit.PartitionSpec), newKey(c, limit.Child, expressions.SortKeys(limit.OrderSpec))
		return func(partition int, emit Emit) error {
			startsGroup, startsPeers := groupKey.changes(), orderKey.changes()
			var rows, rank int
			return input.Read(partition, func(row Row) error {
				newGroup, err := startsGroup(row)
				if err != nil {
					return err
				}
				newPeers, err := startsPeers(row)
				if err != nil {
					return err
				}
				switch rows++; {
				case newGroup:
					rows, rank = 1, 1
				case dense && newPeers:
					rank++
				case numbered || newPeers:
					rank = rows
				}
				if rank > limit.Limit {
					return nil
				}
				return emit(row)
			})
		}
	})
}
