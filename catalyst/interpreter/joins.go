package interpreter

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode/match"
)

// Every join holds the rows of its build side, and streams those of the other past them. The five
// differ in which build rows are at hand for a partition, and in how a streamed row finds its
// candidates among them. What becomes of the matches is the same for all: see matcher.

// heldRow is a row of the build side.
type heldRow struct {
	row     Row
	matched bool
}

// index finds the build rows whose key equals that of a streamed row. It never sees a key with a NULL.
type index interface {
	add(k *key, row *heldRow)
	candidates(k *key) []*heldRow
}

// hashIndex serves the nested loop joins too: without keys, every row is a candidate.
type hashIndex map[string]*[]*heldRow

func (h hashIndex) add(k *key, row *heldRow) {
	if bucket, ok := h[string(k.bytes)]; ok {
		*bucket = append(*bucket, row)
	} else {
		h[string(k.bytes)] = &[]*heldRow{row}
	}
}

func (h hashIndex) candidates(k *key) []*heldRow {
	if bucket, ok := h[string(k.bytes)]; ok {
		return *bucket
	}
	return nil
}

// mergeIndex only moves forward, so it misses matches unless both sides come sorted.
type mergeIndex struct {
	rows []*heldRow
	// Each run of equal keys has its key's values in keys, and its length in lengths.
	keys    []any
	lengths []int
	compare func(a, b Row) int
}

func (m *mergeIndex) add(k *key, row *heldRow) {
	if len(m.rows) == 0 || m.compare(m.keys[len(m.keys)-len(k.values):], k.values) != 0 {
		m.keys, m.lengths = append(m.keys, types.Detach(k.values)...), append(m.lengths, 0)
	}
	m.rows = append(m.rows, row)
	m.lengths[len(m.lengths)-1]++
}

func (m *mergeIndex) candidates(k *key) []*heldRow {
	for width := len(k.values); len(m.rows) > 0; m.rows, m.keys, m.lengths = m.rows[m.lengths[0]:], m.keys[width:], m.lengths[1:] {
		if order := m.compare(m.keys[:width], k.values); order == 0 {
			return m.rows[:m.lengths[0]]
		} else if order > 0 {
			break
		}
	}
	return nil
}

// joinMethod is all that tells one join operator from another.
type joinMethod struct {
	side physical.BuildSide
	// whole says that each partition meets all of the build side, not just the partition with its number.
	whole     bool
	merge     bool
	nullAware bool
}

func methodOf(operator physical.JoinOperator) (joinMethod, error) {
	switch j := operator.(type) {
	case *physical.BroadcastHashJoin:
		return joinMethod{side: j.BuildSide, whole: true, nullAware: j.NullAware}, checkBroadcast(j, j.BuildSide)
	case *physical.BroadcastNestedLoopJoin:
		return joinMethod{side: j.BuildSide, whole: true}, checkBroadcast(j, j.BuildSide)
	case *physical.CartesianProduct:
		return joinMethod{side: physical.BuildRight, whole: true}, nil
	case *physical.ShuffledHashJoin:
		return joinMethod{side: j.BuildSide}, nil
	case *physical.SortMergeJoin:
		return joinMethod{side: j.JoinType == plans.RightOuter, merge: true}, nil
	}
	return joinMethod{}, notRunnable(operator)
}

func checkBroadcast(operator physical.JoinOperator, side physical.BuildSide) error {
	build, _ := physical.BuildAndStreamed(side, operator.Parts().Left, operator.Parts().Right)
	if !match.Is[*physical.BroadcastPartitioning](physical.OutputPartitioning(build)) {
		return sqlerr.Internal("the build side of a broadcast join is not broadcast; has the plan been prepared?")
	}
	return nil
}

func (x *Execution) join(operator physical.JoinOperator) (Dataset, error) {
	parts := operator.Parts()
	method, err := methodOf(operator)
	if err != nil {
		return Dataset{}, err
	}
	left, err := x.Execute(parts.Left)
	if err != nil {
		return Dataset{}, err
	}
	right, err := x.Execute(parts.Right)
	if err != nil {
		return Dataset{}, err
	}
	held, _ := physical.BuildAndStreamed(method.side, parts.Left, parts.Right)
	j := &join{x: x, joinMethod: method, size: rowSizing(held.Output()), compare: expressions.KeyOrdering(lists.Map(parts.LeftKeys, expressions.Asc))}
	j.build, j.streamed = physical.BuildAndStreamed(method.side, left, right)
	if !method.whole {
		if err := samePartitions(left, right); err != nil {
			return Dataset{}, err
		}
	} else if reportsBuildRows(parts.JoinType, method.side) {
		// Which build rows have no match is known only after all partitions.
		j.streamed = onePartition(j.streamed.ReadAll)
	}
	return x.Compile(operator, j.streamed.NumPartitions, func(c *compiler) Task {
		leftKey := newKey(c, parts.Left, parts.LeftKeys)
		rightKey := newKey(c, parts.Right, parts.RightKeys)
		buildKey, streamedKey := physical.BuildAndStreamed(method.side, leftKey, rightKey)
		m := x.newMatcher(c, parts, method.side)
		return func(partition int, emit Emit) error { return j.read(partition, buildKey, streamedKey, m, emit) }
	})
}

type join struct {
	x *Execution
	joinMethod
	build, streamed Dataset
	size            func(Row) int64
	compare         func(a, b Row) int
	// table is kept from one partition to the next if it is whole.
	table *buildTable
}

type buildTable struct {
	index   index
	rows    []*heldRow
	hasNull bool
}

func (j *join) read(partition int, buildKey, streamedKey *key, m *matcher, emit Emit) error {
	table := j.table
	if table == nil {
		account := j.x.newAccount("a join")
		var err error
		if table, err = j.load(partition, buildKey, account); err != nil {
			return err
		}
		if j.whole {
			j.table = table
		} else {
			defer account.release()
		}
	}
	err := j.streamed.Read(partition, func(row Row) error {
		if err := streamedKey.read(row); err != nil {
			return err
		}
		var candidates []*heldRow
		if j.nullAware && (table.hasNull || streamedKey.hasNull) {
			candidates = table.rows
		} else if !streamedKey.hasNull {
			candidates = table.index.candidates(streamedKey)
		}
		return m.probe(row, candidates, emit)
	})
	if err != nil {
		return err
	}
	return m.finish(table.rows, emit)
}

func (j *join) load(partition int, k *key, account *account) (*buildTable, error) {
	table := &buildTable{index: hashIndex{}}
	if j.merge {
		table.index = &mergeIndex{compare: j.compare}
	}
	add := func(row Row) error {
		if err := k.read(row); err != nil {
			return err
		}
		held := &heldRow{row: types.Detach(row)}
		table.rows, table.hasNull = append(table.rows, held), table.hasNull || k.hasNull
		if !k.hasNull {
			table.index.add(k, held)
		}
		return account.reserve(j.size(row) + mapEntryBytes + int64(len(k.bytes)))
	}
	var err error
	if j.whole {
		err = j.build.ReadAll(add)
	} else {
		err = j.build.Read(partition, add)
	}
	// Spark's hash tables give the matches of a key from the last to the first, which a LIMIT can show.
	if buckets, ok := table.index.(hashIndex); ok && len(k.values) > 0 {
		for _, bucket := range buckets {
			slices.Reverse(*bucket)
		}
	}
	return table, err
}
