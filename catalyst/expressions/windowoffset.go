package expressions

import (
	"sort"

	"github.com/treekit/treekit/catalyst/types"
)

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
