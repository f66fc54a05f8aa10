package interpreter

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/catalyst/sqlerr"
)

// windowColumn computes one window function for each row of a sorted group.
type windowColumn = func(group []Row) ([]any, error)

// window holds one group at a time, which ends where the partition keys change.
func (x *Execution) window(w *physical.Window, input Dataset) (Dataset, error) {
	return x.Compile(w, input.NumPartitions, func(c *compiler) Task {
		groupKey := newKey(c.CompileAll(w.PartitionSpec))
		var columns []windowColumn
		for _, item := range w.WindowExpressions {
			call, ok := expressions.TrimAliases(item).(*expressions.WindowExpression)
			if !ok {
				c.Fail(sqlerr.Internal("%s is not a window function", expressions.Quoted(item)))
				break
			}
			columns = append(columns, c.CompileWindow(call))
		}
		return func(partition int, emit Emit) error {
			startsGroup, account := groupKey.changes(), x.NewAccount("a window")
			defer account.Release()
			var group []Row
			err := input.Read(partition, func(row Row) error {
				starts, err := startsGroup(row)
				if starts {
					err = x.emitWindowed(group, columns, emit)
					group = group[:0]
					account.Release()
				}
				if err != nil {
					return err
				}
				group = append(group, row)
				return account.Hold(row)
			})
			if err != nil {
				return err
			}
			return x.emitWindowed(group, columns, emit)
		}
	})
}

func (x *Execution) emitWindowed(group []Row, columns []windowColumn, emit Emit) (err error) {
	if len(group) == 0 {
		return nil
	}
	values := make([][]any, len(columns))
	for i, column := range columns {
		if values[i], err = column(group); err != nil {
			return err
		}
	}
	for position, row := range group {
		row = slices.Grow(slices.Clip(row), len(columns))
		for _, column := range values {
			row = append(row, column[position])
		}
		if err := x.send(row, emit); err != nil {
			return err
		}
	}
	return nil
}

func (x *Execution) windowGroupLimit(limit *physical.WindowGroupLimit, input Dataset) (Dataset, error) {
	_, dense := limit.RankLikeFunction.(*expressions.DenseRank)
	_, numbered := limit.RankLikeFunction.(*expressions.RowNumber)
	return x.Compile(limit, input.NumPartitions, func(c *compiler) Task {
		groupKey, orderKey := newKey(c.CompileAll(limit.PartitionSpec)), newKey(c.CompileAll(expressions.SortKeys(limit.OrderSpec)))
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
