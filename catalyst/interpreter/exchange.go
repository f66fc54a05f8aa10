package interpreter

import (
	"slices"
	"sync"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/valuehash"
	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// exchange reads its whole input when a partition is first asked for. It keeps the rows until the
// query ends, for any operator that reuses them. A broadcast has one partition, which a join reads whole.
func (x *Execution) exchange(e physical.Exchange) (Dataset, error) {
	if result, ok := x.exchanges[e.PlanID()]; ok {
		return result, nil
	}
	input, err := x.Execute(treenode.Children[physical.SparkPlan](e)[0])
	if err != nil {
		return Dataset{}, err
	}
	target := physical.OutputPartitioning(e)
	partitions := sync.OnceValues(func() ([][]Row, error) {
		s := &shuffle{x: x, exchange: e, input: input, account: x.newAccount("an exchange"), size: rowSizing(e.Output())}
		return s.run(target)
	})
	x.exchanges[e.PlanID()] = Dataset{NumPartitions: target.NumPartitions(), Read: func(partition int, emit Emit) error {
		rows, err := partitions()
		if err != nil {
			return err
		}
		return x.replay(rows[partition], emit)
	}}
	return x.exchanges[e.PlanID()], nil
}

type shuffle struct {
	x          *Execution
	exchange   physical.Exchange
	input      Dataset
	account    *account
	size       func(Row) int64
	partitions [][]Row
}

func (s *shuffle) run(target physical.Partitioning) (_ [][]Row, err error) {
	if err := s.account.reserve(sliceBytes * int64(target.NumPartitions())); err != nil {
		return nil, err
	}
	s.partitions = make([][]Row, target.NumPartitions())
	switch target := target.(type) {
	case *physical.HashPartitioning:
		err = s.byHash(target.Keys)
	case *physical.RangePartitioning:
		err = s.byRange(target.Ordering)
	case *physical.SinglePartition, *physical.BroadcastPartitioning, *physical.RoundRobinPartitioning:
		err = s.inTurn()
	default:
		err = sqlerr.Internal("an exchange cannot make the partitioning %s", expressions.String(target))
	}
	return s.partitions, err
}

func (s *shuffle) put(partition int, row Row) error {
	s.partitions[partition] = append(s.partitions[partition], types.Detach(row))
	return s.account.reserve(s.size(row))
}

// eachRow runs the function that build returns on every row of the input.
func (s *shuffle) eachRow(build func(*compiler) Emit) error {
	pass, err := s.x.Compile(s.exchange, s.input.NumPartitions, func(c *compiler) Task {
		place := build(c)
		return func(partition int, _ Emit) error { return s.input.Read(partition, place) }
	})
	if err != nil {
		return err
	}
	return pass.ReadAll(nil)
}

func (s *shuffle) inTurn() error {
	dealt := -1
	return s.input.ReadAll(func(row Row) error {
		dealt++
		return s.put(dealt%len(s.partitions), row)
	})
}

// byHash puts each row where Spark would, so that a query without ORDER BY gives its rows in Spark's order.
func (s *shuffle) byHash(keys []expressions.Expression) error {
	return s.eachRow(func(c *compiler) Emit {
		evals, hash, values := c.CompileAll(keys), valuehash.Murmur3(typesOf(keys)), make(Row, len(keys))
		return func(row Row) (err error) {
			for i, eval := range evals {
				if values[i], err = eval(row); err != nil {
					return err
				}
			}
			return s.put(valuehash.Partition(hash(values), len(s.partitions)), row)
		}
	})
}

// byRange cuts the ordering at keys that it takes from an even sample of the rows.
func (s *shuffle) byRange(order []*expressions.SortOrder) error {
	const samplesPerPartition = 8
	keys, keySize := s.x.newAccount("an exchange"), rowSizing(order)
	defer keys.release()
	var rows []keyedRow
	err := s.eachRow(func(c *compiler) Emit {
		evals := c.CompileAll(expressions.SortKeys(order))
		return func(row Row) error {
			key, err := expressions.EvalAll(evals, row)
			if err != nil {
				return err
			}
			rows = append(rows, keyedRow{key: types.Detach(key), row: types.Detach(row)})
			return keys.reserve(keySize(key) + s.size(row))
		}
	})
	if err != nil || len(rows) == 0 {
		return err
	}
	var sample []Row
	for i := 0; i < len(rows); i += max(len(rows)/(samplesPerPartition*len(s.partitions)), 1) {
		sample = append(sample, rows[i].key)
	}
	compare := expressions.KeyOrdering(order)
	slices.SortFunc(sample, compare)
	bounds := make([]Row, min(len(s.partitions), len(sample))-1)
	for i := range bounds {
		bounds[i] = sample[(i+1)*len(sample)/(len(bounds)+1)]
	}
	keys.release()
	for i, r := range rows {
		rows[i] = keyedRow{} // The partition takes a copy.
		partition, _ := slices.BinarySearchFunc(bounds, r.key, compare)
		if err := s.x.send(r.row, func(row Row) error { return s.put(partition, row) }); err != nil {
			return err
		}
	}
	return nil
}
