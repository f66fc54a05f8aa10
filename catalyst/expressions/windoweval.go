package expressions

import (
	"math"
	"sort"

	"github.com/treekit/treekit/catalyst/internal/calendar"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode/match"
)

// Span is the rows of a partition from Start up to, but not including, End.
type Span struct{ Start, End int }

// WindowPartition is the rows that share their PARTITION BY keys, in the window's order.
type WindowPartition struct {
	Rows []Row

	keys         []Row  // the ORDER BY keys of each row
	groups       []Span // the runs of rows that tie on them
	groupOf      []int
	lower, upper frameEdge
}

// PartitionEvaluator readies a window function for one partition.
type PartitionEvaluator func(p *WindowPartition) (RowEvaluator, error)

// RowEvaluator gives a window function's value in the row at a position. It is called for each in turn.
type RowEvaluator func(i int) (any, error)

// Peers returns the rows that tie with row i on the ORDER BY keys.
func (p *WindowPartition) Peers(i int) Span { return p.groups[p.groupOf[i]] }

// Frame returns the rows in the frame of row i.
func (p *WindowPartition) Frame(i int) (Span, error) {
	lower, err := p.lower(p, i)
	if err != nil {
		return Span{}, err
	}
	upper, err := p.upper(p, i)
	return Span{lower.Start, max(lower.Start, upper.End)}, err
}

// CompileWindow returns a function that takes the rows of one partition, sorted by the window's ORDER BY,
// and gives the evaluator of e in them. It may be called only if Err is nil.
func (c *Compiler) CompileWindow(e *WindowExpression) func(rows []Row) (RowEvaluator, error) {
	compare, frame := KeyOrdering(e.Spec.OrderBy), e.Spec.Frame
	keys, function := c.CompileAll(SortKeys(e.Spec.OrderBy)), c.compileWindowFunction(e.Function)
	lower, upper := c.compileEdge(e.Spec, frame.Lower), c.compileEdge(e.Spec, frame.Upper)
	return func(rows []Row) (RowEvaluator, error) {
		p := &WindowPartition{Rows: rows, lower: lower, upper: upper}
		if err := p.groupPeers(compare, keys); err != nil {
			return nil, err
		}
		return function(p)
	}
}

func (p *WindowPartition) groupPeers(compare func(a, b Row) int, keys []Evaluator) (err error) {
	p.keys, p.groupOf = make([]Row, len(p.Rows)), make([]int, len(p.Rows))
	for i, row := range p.Rows {
		if p.keys[i], err = EvalAll(keys, row); err != nil {
			return err
		}
		if i == 0 || compare(p.keys[i-1], p.keys[i]) != 0 {
			p.groups = append(p.groups, Span{Start: i})
		}
		p.groupOf[i] = len(p.groups) - 1
		p.groups[p.groupOf[i]].End = i + 1
	}
	return nil
}

func (c *Compiler) compileWindowFunction(function Expression) PartitionEvaluator {
	switch f := function.(type) {
	case WindowFunction:
		return f.CompileWindow(c)
	case *AggregateExpression:
		if !f.Distinct && f.Filter == nil {
			return c.compileFramed(f.Function)
		}
	}
	c.Fail(sqlerr.Unsupported(function, "%s over a window", Quoted(function)))
	return nil
}

// frameEdge returns the rows that lie exactly on one bound of the frame of row i. Where there are none,
// the span is empty and stands in their place.
type frameEdge func(p *WindowPartition, i int) (Span, error)

func (c *Compiler) compileEdge(spec *WindowSpecDefinition, bound Expression) frameEdge {
	switch bound.(type) {
	case *UnboundedPreceding, *UnboundedFollowing:
		return func(p *WindowPartition, _ int) (Span, error) { return Span{0, len(p.Rows)}, nil }
	case *CurrentRow:
		if spec.Frame.Type == RangeFrame {
			return func(p *WindowPartition, i int) (Span, error) { return p.Peers(i), nil }
		}
		bound = Lit(0)
	}
	if spec.Frame.Type == RowFrame {
		offset := intConstant(bound)
		return func(p *WindowPartition, i int) (Span, error) {
			clamp := func(position int) int { return min(max(position, 0), len(p.Rows)) }
			return Span{clamp(i + offset), clamp(i + offset + 1)}, nil
		}
	}
	order := spec.OrderBy[0]
	if order.Descending {
		bound = NewUnaryMinus(bound)
	}
	edgeKey, compare := c.compileShiftedKey(order.Child, bound), order.Ordering()
	return func(p *WindowPartition, i int) (Span, error) {
		key, err := edgeKey(p.Rows[i])
		if err != nil {
			return Span{}, err
		}
		firstAbove := func(limit int) int {
			return sort.Search(len(p.Rows), func(j int) bool { return compare(p.keys[j][0], key) > limit })
		}
		return Span{firstAbove(-1), firstAbove(0)}, nil
	}
}

// compileShiftedKey computes key + offset. For a date or a decimal that may lie past the end of
// the type, and is then past every row.
func (c *Compiler) compileShiftedKey(key, offset Expression) Evaluator {
	switch t := key.DataType(); {
	case t == types.Date && offset.DataType() == types.Integer:
		return Lift2(c, key, offset, func(date, days int32) int32 {
			return int32(min(max(int64(date)+int64(days), math.MinInt32), math.MaxInt32))
		})
	case match.Is[types.DecimalType](t) && match.Is[types.DecimalType](offset.DataType()):
		return Lift2(c, key, offset, types.Decimal.Add)
	case t == types.Date:
		return TryLift2(c, key, offset, func(date int32, by any) (int32, error) {
			return calendar.AddToDate(date, calendar.PeriodOf(by))
		})
	case types.IsDatetime(t):
		return TryLift2(c, key, offset, func(timestamp int64, by any) (int64, error) {
			return calendar.Add(timestamp, calendar.PeriodOf(by), calendar.ZoneFor(t, c.Zone))
		})
	default:
		return c.Compile(NewAdd(key, offset))
	}
}
