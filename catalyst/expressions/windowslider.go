package expressions

import (
	"cmp"

	"github.com/treekit/treekit/catalyst/types"
)

// compileFramed aggregates each frame. Rows that share a frame share its value.
func (c *Compiler) compileFramed(f AggregateFunction) PartitionEvaluator {
	aggregator, width, mayOverflow := f.Aggregator(c), len(f.Buffer()), overflowTest(c, f)
	tail, whole, size := make(Row, width), make(Row, width), types.Sizing(f.DataType())
	return func(p *WindowPartition) (RowEvaluator, error) {
		s := slider{Aggregator: aggregator, rows: p.Rows, interrupted: c.Interrupted, mayOverflow: mayOverflow, tail: tail, whole: whole, split: -1}
		var (
			last  Span
			value any
			held  int64
		)
		return func(i int) (any, error) {
			frame, err := p.Frame(i)
			if err != nil || i > 0 && frame == last {
				return value, err
			}
			last = frame
			if value, err = s.over(frame); err != nil || aggregator.Exact {
				return value, err
			}
			// The value may take as much time and room as its frame, as that of collect_list does.
			held += size(value)
			return value, cmp.Or(c.Interrupted(), c.CheckSize(held, 1))
		}, nil
	}
}

// A slider aggregates frames that move forward, without going over each of them anew. It cuts a frame
// in two at split. Rows join the tail as the frame's end passes them, and for the rows before split it
// has a buffer for each possible start:
//
//	rows    a b c | d e
//	heads   abc, bc, c      tail de
//
// An aggregator that is not Exact has no heads, so it starts over whenever the frame's start moves.
type slider struct {
	Aggregator
	rows        []Row
	interrupted func() error
	// mayOverflow, if set, tells the rows whose order decides whether a sum fails, so that it is not Exact.
	mayOverflow func(rows []Row) bool

	// heads holds buffers end to end, for the starts split-1, split-2 and so on.
	heads       []any
	tail, whole Row
	split, end  int
}

func (s *slider) over(frame Span) (any, error) {
	var err error
	if before := s.split - frame.Start; before < 0 || before*len(s.tail) > len(s.heads) || frame.End < s.end {
		err = s.cut(frame)
	}
	for ; s.end < frame.End && err == nil; s.end++ {
		err = s.Update(s.tail, s.rows[s.end])
	}
	if err != nil {
		return nil, err
	}
	if frame.Start == s.split {
		return s.Result(s.tail)
	}
	copy(s.whole, s.head(frame.Start))
	if err := s.Merge(s.whole, s.tail); err != nil {
		return nil, err
	}
	return s.Result(s.whole)
}

func (s *slider) head(start int) Row {
	return s.heads[(s.split-1-start)*len(s.tail):][:len(s.tail)]
}

// cut makes heads of the rows that the frame shares with the last one, and empties the tail.
func (s *slider) cut(frame Span) error {
	shared := min(s.end, frame.End)
	if s.split = frame.Start; shared > frame.Start && s.isExact() {
		s.split = shared
	}
	s.Init(s.tail)
	s.heads, s.end = s.heads[:0], s.split
	err := s.interrupted()
	for start := s.split - 1; start >= frame.Start && err == nil; start-- {
		s.heads = append(s.heads, make(Row, len(s.tail))...)
		s.Init(s.head(start))
		if err = s.Update(s.head(start), s.rows[start]); err == nil && start+1 < s.split {
			err = s.Merge(s.head(start), s.head(start+1))
		}
	}
	return err
}

// isExact looks at the rows once, when it is first asked.
func (s *slider) isExact() bool {
	if s.mayOverflow != nil {
		s.Exact, s.mayOverflow = s.Exact && !s.mayOverflow(s.rows), nil
	}
	return s.Exact
}
