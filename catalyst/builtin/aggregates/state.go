package aggregates

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/types"
)

// state is what a function keeps of a group when a few fields will not do. S is the type itself.
type state[S any] interface {
	types.Sized
	// add takes the inputs of one row, of which the first is not NULL. It may keep the row.
	add(inputs row) error
	// merge neither changes the state of the later rows nor comes to share anything that may change.
	merge(later S) error
}

// keeping returns the Aggregator of a function whose Buffer is [function.ObjectBuffer]. It skips the rows
// in which the first input is NULL.
func keeping[S state[S]](c *compiler, inputs function.Args, empty func() S, result func(S) (any, error)) expressions.Aggregator {
	evals := c.CompileAll(inputs)
	return expressions.Aggregator{
		Init: func(buffer row) { buffer[0] = empty() },
		Update: func(buffer, input row) error {
			values, err := expressions.EvalAll(evals, input)
			if err != nil || values[0] == nil {
				return err
			}
			// An aggregation counts its states against the memory limit, but a window does not.
			if err := c.CheckSize(buffer[0].(S).Bytes(), 1); err != nil {
				return err
			}
			return buffer[0].(S).add(values)
		},
		Merge:  func(buffer, later row) error { return buffer[0].(S).merge(later[0].(S)) },
		Result: func(buffer row) (any, error) { return result(buffer[0].(S)) },
	}
}

// The bytes that Go takes to keep a value in a list, and to index it, besides those that it refers to.
const (
	itemBytes  = 48
	indexBytes = 64
)

// list keeps the inputs of every row.
type list struct {
	size  func(inputs any) int64
	rows  []row
	bytes int64
}

func emptyList(inputs function.Args) func() *list {
	fields := make([]types.StructField, len(inputs))
	for i, input := range inputs {
		fields[i].Type = input.DataType()
	}
	size := types.Sizing(types.Struct(fields...))
	return func() *list { return &list{size: size} }
}

func (l *list) Bytes() int64 { return l.bytes }

func (l *list) add(inputs row) error {
	l.rows, l.bytes = append(l.rows, inputs), l.bytes+itemBytes+l.size(inputs)
	return nil
}

func (l *list) merge(later *list) error {
	l.rows, l.bytes = append(l.rows, later.rows...), l.bytes+later.bytes
	return nil
}

// tally keeps each distinct value with its count, in the order in which they first came.
type tally struct {
	key     func(key []byte, value any) []byte
	size    func(value any) int64
	entries []entry
	index   map[string]int
	bytes   int64
}

type entry struct {
	value any
	count int64
}

func emptyTally(t types.DataType) func() *tally {
	key, size := types.Keying(t), types.Sizing(t)
	return func() *tally { return &tally{key: key, size: size, index: map[string]int{}} }
}

func (t *tally) Bytes() int64 { return t.bytes }

// add takes a value, and perhaps the number of times to count it.
func (t *tally) add(inputs row) error {
	count := int64(1)
	if len(inputs) > 1 {
		count, _ = inputs[1].(int64)
	}
	if count > 0 {
		t.include(entry{inputs[0], count})
	}
	return nil
}

func (t *tally) merge(later *tally) error {
	for _, e := range later.entries {
		t.include(e)
	}
	return nil
}

func (t *tally) include(e entry) {
	key := t.key(nil, e.value)
	if i, seen := t.index[string(key)]; seen {
		t.entries[i].count += e.count
		return
	}
	t.index[string(key)], t.entries = len(t.entries), append(t.entries, e)
	t.bytes += itemBytes + indexBytes + int64(len(key)) + t.size(e.value)
}
