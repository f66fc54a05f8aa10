package expressions

import "github.com/treekit/treekit/catalyst/types"

// FrameType says what the offsets of a frame measure.
type FrameType uint8

// The types of frame.
const (
	RowFrame   FrameType = iota // a number of rows
	RangeFrame                  // a difference in the ORDER BY key
)

// WindowFrame is the rows around the current one that an aggregate sees. Spark calls it
// SpecifiedWindowFrame. A bound is UnboundedPreceding, CurrentRow, UnboundedFollowing, or a constant
// offset, which is negative for PRECEDING.
type WindowFrame struct {
	valueless
	Type         FrameType
	Lower, Upper Expression
}

// RunningFrame returns the frame from the start of the partition to the current row.
func RunningFrame(t FrameType) *WindowFrame {
	return &WindowFrame{Type: t, Lower: &UnboundedPreceding{}, Upper: &CurrentRow{}}
}

// IsUnbounded reports whether the frame is the whole partition.
func (f *WindowFrame) IsUnbounded() bool {
	_, fromStart := f.Lower.(*UnboundedPreceding)
	_, toEnd := f.Upper.(*UnboundedFollowing)
	return fromStart && toEnd
}

// offsets returns those of the two bounds that are offsets.
func (f *WindowFrame) offsets() []Expression {
	var offsets []Expression
	for _, bound := range []Expression{f.Lower, f.Upper} {
		if _, special := bound.(SpecialFrameBoundary); !special {
			offsets = append(offsets, bound)
		}
	}
	return offsets
}

// CheckInputs demands constant offsets of one type, the lower one first.
func (f *WindowFrame) CheckInputs() *Mismatch {
	offsets, want := f.offsets(), types.NumericOrInterval
	if f.Type == RowFrame {
		want = types.Integer
	}
	for _, offset := range offsets {
		if !Foldable(offset) {
			return Mismatchf("SPECIFIED_WINDOW_FRAME_WITHOUT_FOLDABLE", "a bound must be a constant")
		}
		if !want.Accepts(offset.DataType()) {
			return Mismatchf("SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE", "a bound must be %s, not %s", want, offset.DataType())
		}
	}
	_, startsAtEnd := f.Lower.(*UnboundedFollowing)
	_, endsAtStart := f.Upper.(*UnboundedPreceding)
	switch {
	case startsAtEnd || endsAtStart:
		return Mismatchf("SPECIFIED_WINDOW_FRAME_INVALID_BOUND", "the frame ends before it starts")
	case len(offsets) < 2:
		return nil
	case f.Lower.DataType() != f.Upper.DataType():
		return Mismatchf("SPECIFIED_WINDOW_FRAME_DIFF_TYPES", "the bounds have different types")
	}
	if reversed, _ := Eval(NewGreaterThan(f.Lower, f.Upper), Env{}); reversed == true {
		return Mismatchf("SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON", "the frame ends before it starts")
	}
	return nil
}

// Print writes specifiedwindowframe(...) or ROWS BETWEEN ... AND ....
func (f *WindowFrame) Print(p *Printer) {
	if p.IsPlan() {
		p.Printf("specifiedwindowframe(%v, %v, %v)", [...]string{"RowFrame", "RangeFrame"}[f.Type], f.Lower, f.Upper)
		return
	}
	p.Printf("%v BETWEEN ", [...]string{"ROWS", "RANGE"}[f.Type])
	printBound(p, f.Lower)
	p.Text(" AND ")
	printBound(p, f.Upper)
}

func printBound(p *Printer, bound Expression) {
	switch bound := bound.(type) {
	case SpecialFrameBoundary:
		p.Text(bound.Keywords())
	case *UnaryMinus:
		p.Printf("%v PRECEDING", bound.Child)
	default:
		p.Printf("%v FOLLOWING", bound)
	}
}

// SpecialFrameBoundary is a bound of a frame that is not an offset.
type SpecialFrameBoundary interface {
	Expression
	// Keywords is the bound as SQL writes it.
	Keywords() string
}

// UnboundedPreceding is the first row of the partition.
type UnboundedPreceding struct{ valueless }

// Keywords is "UNBOUNDED PRECEDING".
func (*UnboundedPreceding) Keywords() string { return "UNBOUNDED PRECEDING" }

// PrettyName is "unboundedpreceding$".
func (*UnboundedPreceding) PrettyName() string { return "unboundedpreceding$" }

// CurrentRow is the current row, with its peers in a RangeFrame.
type CurrentRow struct{ valueless }

// Keywords is "CURRENT ROW".
func (*CurrentRow) Keywords() string { return "CURRENT ROW" }

// PrettyName is "currentrow$".
func (*CurrentRow) PrettyName() string { return "currentrow$" }

// UnboundedFollowing is the last row of the partition.
type UnboundedFollowing struct{ valueless }

// Keywords is "UNBOUNDED FOLLOWING".
func (*UnboundedFollowing) Keywords() string { return "UNBOUNDED FOLLOWING" }

// PrettyName is "unboundedfollowing$".
func (*UnboundedFollowing) PrettyName() string { return "unboundedfollowing$" }
