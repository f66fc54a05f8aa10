package interpreter

import (
	"cmp"
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/catalyst/types"
)

// sorter gathers rows beside their sort keys. Rows with equal keys keep the order in which they came.
type sorter struct {
	compare          func(a, b Row) int
	keySize, rowSize func(Row) int64
	keys             []evaluator
	account          *account
	rows             []keyedRow
	added            int
}

type keyedRow struct {
	key, row Row
	sequence int
}

func (x *Execution) newSorter(c *compiler, input physical.SparkPlan, order []*expressions.SortOrder) *sorter {
	return &sorter{
		keys: c.CompileAll(expressions.SortKeys(order)), compare: expressions.KeyOrdering(order),
		keySize: rowSizing(order), rowSize: rowSizing(input.Output()), account: x.newAccount("a sort"),
	}
}

func (s *sorter) add(row Row) error {
	key, err := expressions.EvalAll(s.keys, row)
	if err != nil {
		return err
	}
	s.added++
	r := keyedRow{types.Detach(key), types.Detach(row), s.added}
	s.rows = append(s.rows, r)
	return s.hold(r)
}

func (s *sorter) hold(r keyedRow) error {
	return s.account.reserve(s.keySize(r.key) + s.rowSize(r.row))
}

// sort gives up soon after the query is cancelled.
func (s *sorter) sort() error {
	interrupted := s.account.x.ctx.Err
	slices.SortFunc(s.rows, lists.Interruptible(func(a, b keyedRow) int {
		return cmp.Or(s.compare(a.key, b.key), a.sequence-b.sequence)
	}, interrupted))
	return interrupted()
}

// keepFirst sorts the rows, and drops all but the first n.
func (s *sorter) keepFirst(n int) error {
	if err := s.sort(); err != nil {
		return err
	}
	s.rows = slices.Delete(s.rows, min(n, len(s.rows)), len(s.rows))
	s.account.release()
	for _, r := range s.rows {
		if err := s.hold(r); err != nil {
			return err
		}
	}
	return nil
}

func (s *sorter) emitFrom(offset int, emit Emit) error {
	for _, r := range s.rows[min(offset, len(s.rows)):] {
		if err := s.account.x.send(r.row, emit); err != nil {
			return err
		}
	}
	return nil
}

// reset keeps the list's room for the next partition.
func (s *sorter) reset() {
	s.rows = slices.Delete(s.rows, 0, len(s.rows))
	s.account.release()
}

func (x *Execution) sort(sort *physical.Sort, input Dataset) (Dataset, error) {
	return x.Compile(sort, input.NumPartitions, func(c *compiler) Task {
		s := x.newSorter(c, sort.Child, sort.Order)
		return func(partition int, emit Emit) error {
			defer s.reset()
			if err := input.Read(partition, s.add); err != nil {
				return err
			}
			if err := s.sort(); err != nil {
				return err
			}
			return s.emitFrom(0, emit)
		}
	})
}

// topN lets the rows pile up to about twice the limit, and then drops the worse half.
func (x *Execution) topN(top *physical.TakeOrderedAndProject, input Dataset) (Dataset, error) {
	const slack = 64
	return x.Compile(top, 1, func(c *compiler) Task {
		s, list := x.newSorter(c, top.Child, top.Order), c.CompileAll(expressions.List(top.ProjectList))
		return func(_ int, emit Emit) error {
			defer s.reset()
			err := input.ReadAll(func(row Row) error {
				if err := s.add(row); err != nil || len(s.rows) < 2*top.Limit+slack {
					return err
				}
				return s.keepFirst(top.Limit)
			})
			if err != nil {
				return err
			}
			if err := s.keepFirst(top.Limit); err != nil {
				return err
			}
			return s.emitFrom(top.Offset, func(row Row) error { return emitComputed(list, row, emit) })
		}
	})
}
