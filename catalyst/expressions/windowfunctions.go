package expressions

import (
	"sort"

	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// WindowFunction is a function that has a meaning only over an ordered window.
type WindowFunction interface {
	Expression
	// RequiredFrame is the only frame that the function works with, or nil if it takes any.
	RequiredFrame() *WindowFrame
	// CompileWindow returns the function's evaluation.
	CompileWindow(c *Compiler) PartitionEvaluator
}

// ranking is the mixin of the functions that number the rows.
type ranking struct{ Node }

func (*ranking) DataType() types.DataType    { return types.Integer }
func (*ranking) Nullable() bool              { return false }
func (*ranking) RequiredFrame() *WindowFrame { return RunningFrame(RowFrame) }

// byPosition is the evaluation of a function that reads nothing but the position of the row.
func byPosition[V any](value func(p *WindowPartition, i int) V) PartitionEvaluator {
	return func(p *WindowPartition) (RowEvaluator, error) {
		return func(i int) (any, error) { return value(p, i), nil }, nil
	}
}

// RowNumber counts the rows from 1.
type RowNumber struct{ ranking }

// PrettyName is "row_number".
func (*RowNumber) PrettyName() string { return "row_number" }

// CompileWindow numbers the rows.
func (*RowNumber) CompileWindow(*Compiler) PartitionEvaluator {
	return byPosition(func(_ *WindowPartition, i int) int32 { return int32(i + 1) })
}

// CumeDist is the share of the rows that come before the current one or tie with it.
type CumeDist struct{ ranking }

// PrettyName is "cume_dist".
func (*CumeDist) PrettyName() string { return "cume_dist" }

// DataType is double.
func (*CumeDist) DataType() types.DataType { return types.Double }

// RequiredFrame reaches to the last peer of the row.
func (*CumeDist) RequiredFrame() *WindowFrame { return RunningFrame(RangeFrame) }

// CompileWindow counts up to the last peer.
func (*CumeDist) CompileWindow(*Compiler) PartitionEvaluator {
	return byPosition(func(p *WindowPartition, i int) float64 { return float64(p.Peers(i).End) / float64(len(p.Rows)) })
}

// NTile deals the rows into a number of buckets, from 1. The first buckets take the rows left over.
type NTile struct {
	ranking
	Buckets Expression
}

// NewNTile returns ntile(buckets).
func NewNTile(buckets Expression) *NTile { return &NTile{Buckets: buckets} }

// CheckInputs demands a positive constant.
func (e *NTile) CheckInputs() *Mismatch { return checkPositive("number of buckets", 0, e.Buckets) }

func checkPositive(name string, index int, arg Expression) *Mismatch {
	if m := CheckFoldable(name, arg); m != nil {
		return m
	}
	if arg.DataType() != types.Integer {
		return UnexpectedInput(index, types.Integer, arg)
	}
	if intConstant(arg) <= 0 {
		return Mismatchf("VALUE_OUT_OF_RANGE", "the %s must be above zero", name)
	}
	return nil
}

// CompileWindow finds the bucket from the row's position.
func (e *NTile) CompileWindow(*Compiler) PartitionEvaluator {
	buckets := intConstant(e.Buckets)
	return byPosition(func(p *WindowPartition, i int) int32 {
		size, larger := len(p.Rows)/buckets, len(p.Rows)%buckets
		if i < larger*(size+1) {
			return int32(i/(size+1) + 1)
		}
		return int32((i-larger)/size + 1)
	})
}

// RankLike is a function under which rows that tie have one value. The analyzer gives it the window's
// ORDER BY keys as its children.
type RankLike interface {
	WindowFunction
	WithOrder(keys []Expression) RankLike
}

func withOrder[N any](node *N, order func(*N) *[]Expression, keys []Expression) *N {
	c := treenode.Copy(node)
	*order(c) = keys
	return c
}

func printRank(p *Printer, planName, sqlName string, order []Expression) {
	if p.IsPlan() {
		p.Call(planName, order...)
		return
	}
	p.Call(sqlName)
}

// Rank is 1 more than the number of rows that come before the current one and do not tie with it.
type Rank struct {
	ranking
	Order []Expression
}

// Print writes rank(keys) or RANK().
func (e *Rank) Print(p *Printer) { printRank(p, "rank", "RANK", e.Order) }

// WithOrder returns the function over the given keys.
func (e *Rank) WithOrder(keys []Expression) RankLike {
	return withOrder(e, func(c *Rank) *[]Expression { return &c.Order }, keys)
}

// CompileWindow takes the position of the first peer.
func (*Rank) CompileWindow(*Compiler) PartitionEvaluator {
	return byPosition(func(p *WindowPartition, i int) int32 { return int32(p.Peers(i).Start + 1) })
}

// DenseRank is Rank without gaps after ties.
type DenseRank struct {
	ranking
	Order []Expression
}

// Print writes dense_rank(keys) or DENSE_RANK().
func (e *DenseRank) Print(p *Printer) { printRank(p, "dense_rank", "DENSE_RANK", e.Order) }

// WithOrder returns the function over the given keys.
func (e *DenseRank) WithOrder(keys []Expression) RankLike {
	return withOrder(e, func(c *DenseRank) *[]Expression { return &c.Order }, keys)
}

// CompileWindow numbers the groups of peers.
func (*DenseRank) CompileWindow(*Compiler) PartitionEvaluator {
	return byPosition(func(p *WindowPartition, i int) int32 { return int32(p.groupOf[i] + 1) })
}

// PercentRank is Rank scaled to run from 0 to 1.
type PercentRank struct {
	ranking
	Order []Expression
}

// DataType is double.
func (*PercentRank) DataType() types.DataType { return types.Double }

// Print writes percent_rank(keys) or PERCENT_RANK().
func (e *PercentRank) Print(p *Printer) { printRank(p, "percent_rank", "PERCENT_RANK", e.Order) }

// WithOrder returns the function over the given keys.
func (e *PercentRank) WithOrder(keys []Expression) RankLike {
	return withOrder(e, func(c *PercentRank) *[]Expression { return &c.Order }, keys)
}

// CompileWindow gives 0 for a partition of one row.
func (*PercentRank) CompileWindow(*Compiler) PartitionEvaluator {
	return byPosition(func(p *WindowPartition, i int) float64 {
		return float64(p.Peers(i).Start) / float64(max(len(p.Rows)-1, 1))
	})
}

// neighbor is the mixin of Lag and Lead: Input in the row at a distance, or Default if there is no such
// row. With IgnoreNulls, rows in which Input is NULL do not count.
type neighbor struct {
	Node
	Input, Offset, Default Expression
	IgnoreNulls            bool
}

func (e *neighbor) DataType() types.DataType { return e.Input.DataType() }
func (e *neighbor) Nullable() bool           { return Nullable(e.Input) || Nullable(e.Default) }
func (e *neighbor) CheckInputs() *Mismatch   { return CheckFoldable("offset", e.Offset) }

func (e *neighbor) InputTypes() []types.Expected {
	return []types.Expected{types.Any, types.Integer, types.OneOf{e.DataType(), types.Null}}
}

func (e *neighbor) compile(c *Compiler, distance int) PartitionEvaluator {
	input, fallback := c.Compile(e.Input), c.Compile(e.Default)
	return func(p *WindowPartition) (RowEvaluator, error) {
		counted, err := p.counted(input, e.IgnoreNulls && distance != 0)
		return func(i int) (any, error) {
			at := sort.SearchInts(counted, i) + distance
			if distance > 0 {
				at = sort.SearchInts(counted, i+1) + distance - 1
			}
			if at < 0 || at >= len(counted) {
				return fallback(p.Rows[i])
			}
			return input(p.Rows[counted[at]])
		}, err
	}
}

// Lead reads the row that comes Offset rows after the current one.
type Lead struct{ neighbor }

// NewLead returns lead(input, offset, fallback).
func NewLead(input, offset, fallback Expression, ignoreNulls bool) *Lead {
	return &Lead{neighbor{Input: input, Offset: offset, Default: fallback, IgnoreNulls: ignoreNulls}}
}

// RequiredFrame is the one row that it reads.
func (e *Lead) RequiredFrame() *WindowFrame { return &WindowFrame{Lower: e.Offset, Upper: e.Offset} }

// CompileWindow looks ahead.
func (e *Lead) CompileWindow(c *Compiler) PartitionEvaluator {
	return e.compile(c, intConstant(e.Offset))
}

// Lag reads the row that comes Offset rows before the current one.
type Lag struct{ neighbor }

// NewLag returns lag(input, offset, fallback).
func NewLag(input, offset, fallback Expression, ignoreNulls bool) *Lag {
	return &Lag{neighbor{Input: input, Offset: offset, Default: fallback, IgnoreNulls: ignoreNulls}}
}

// distance is the offset as a frame counts it, backwards.
func (e *Lag) distance() Expression {
	backwards := NewUnaryMinus(e.Offset)
	if Resolved(backwards) && Foldable(backwards) {
		if folded, err := Fold(backwards, Env{}); err == nil {
			return folded
		}
	}
	return backwards
}

// RequiredFrame is the one row that it reads.
func (e *Lag) RequiredFrame() *WindowFrame {
	return &WindowFrame{Lower: e.distance(), Upper: e.distance()}
}

// CompileWindow looks back.
func (e *Lag) CompileWindow(c *Compiler) PartitionEvaluator {
	return e.compile(c, -intConstant(e.Offset))
}

// Print writes the offset negated in a plan, as Spark does.
func (e *Lag) Print(p *Printer) {
	if p.IsPlan() {
		p.Call("lag", e.Input, e.distance(), e.Default)
		return
	}
	p.Call("lag", e.Input, e.Offset, e.Default)
}

// NthValue is Input in the row at position Offset of the frame, from 1. With IgnoreNulls, rows in which
// Input is NULL do not count.
type NthValue struct {
	Node
	Input, Offset Expression
	IgnoreNulls   bool
}

// NewNthValue returns nth_value(input, offset).
func NewNthValue(input, offset Expression, ignoreNulls bool) *NthValue {
	return &NthValue{Input: input, Offset: offset, IgnoreNulls: ignoreNulls}
}

// DataType is the input's.
func (e *NthValue) DataType() types.DataType { return e.Input.DataType() }

// Nullable is true.
func (*NthValue) Nullable() bool { return true }

// InputTypes is any value and an int.
func (*NthValue) InputTypes() []types.Expected { return []types.Expected{types.Any, types.Integer} }

// CheckInputs demands a positive constant offset.
func (e *NthValue) CheckInputs() *Mismatch { return checkPositive("offset", 1, e.Offset) }

// RequiredFrame is nil: any frame will do.
func (*NthValue) RequiredFrame() *WindowFrame { return nil }

// Print writes nth_value(input, offset, ignoreNulls).
func (e *NthValue) Print(p *Printer) {
	if p.IsPlan() {
		p.Call("nth_value", e.Input, e.Offset, Lit(e.IgnoreNulls))
		return
	}
	p.Call("nth_value", e.Input, e.Offset)
}

// CompileWindow gives NULL where the frame is too short.
func (e *NthValue) CompileWindow(c *Compiler) PartitionEvaluator {
	input, n := c.Compile(e.Input), intConstant(e.Offset)
	return func(p *WindowPartition) (RowEvaluator, error) {
		counted, err := p.counted(input, e.IgnoreNulls)
		return func(i int) (any, error) {
			frame, err := p.Frame(i)
			at := sort.SearchInts(counted, frame.Start) + n - 1
			if err != nil || at >= len(counted) || counted[at] >= frame.End {
				return nil, err
			}
			return input(p.Rows[counted[at]])
		}, err
	}
}
