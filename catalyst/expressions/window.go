package expressions

import "github.com/treekit/treekit/catalyst/types"

// WindowExpression is function OVER (spec). The function is a WindowFunction or an AggregateExpression.
type WindowExpression struct {
	Node
	Function Expression
	Spec     *WindowSpecDefinition
}

// DataType is the function's.
func (e *WindowExpression) DataType() types.DataType { return e.Function.DataType() }

// Nullable reports whether the function is.
func (e *WindowExpression) Nullable() bool { return Nullable(e.Function) }

// Print writes the function and then the window.
func (e *WindowExpression) Print(p *Printer) {
	if p.IsPlan() {
		p.Printf("%v %v", e.Function, e.Spec)
		return
	}
	p.Printf("%v OVER %v", e.Function, e.Spec)
}

// UnresolvedWindowExpression is function OVER name, for a window that the WINDOW clause defines.
type UnresolvedWindowExpression struct {
	Unresolved
	Child Expression
	Name  string
}

// Print writes the function and the window's name.
func (e *UnresolvedWindowExpression) Print(p *Printer) {
	p.Printf("unresolvedwindowexpression(%v, WindowSpecReference(%v))", e.Child, e.Name)
}

// valueless is the mixin of a part of a window's definition, which has no value of its own.
type valueless struct{ Node }

func (*valueless) DataType() types.DataType { return types.Null }

// WindowSpecDefinition says which rows a window function sees, and in what order.
type WindowSpecDefinition struct {
	valueless
	PartitionBy []Expression
	OrderBy     []*SortOrder
	// Frame is nil until the analyzer fills in the default.
	Frame *WindowFrame
}

// Resolved is false until there is a frame.
func (s *WindowSpecDefinition) Resolved() bool {
	return s.Frame != nil && ChildrenResolved(s) && s.CheckInputs() == nil
}

// CheckInputs demands that a RANGE frame suits the ORDER BY keys.
func (s *WindowSpecDefinition) CheckInputs() *Mismatch {
	if s.Frame == nil || s.Frame.Type != RangeFrame || s.Frame.IsUnbounded() {
		return nil
	}
	offsets := s.Frame.Offsets()
	switch {
	case len(s.OrderBy) == 0:
		return Mismatchf("RANGE_FRAME_WITHOUT_ORDER", "a RANGE frame needs an ORDER BY")
	case len(offsets) == 0:
		return nil
	case len(s.OrderBy) > 1:
		return Mismatchf("RANGE_FRAME_MULTI_ORDER", "a RANGE frame with an offset needs exactly one ORDER BY key")
	}
	if key, offset := s.OrderBy[0].DataType(), offsets[0].DataType(); !isOffsetOf(offset, key) {
		return Mismatchf("RANGE_FRAME_INVALID_TYPE", "a key of type %s cannot have an offset of type %s", key, offset)
	}
	return nil
}

func isOffsetOf(offset, key types.DataType) bool {
	switch key {
	case types.Date:
		days := types.DayTimeIntervalType{Start: types.Day, End: types.Day}
		return offset == types.Integer || offset == days || types.AnyYearMonthInterval.Accepts(offset)
	case types.Timestamp:
		return types.IsInterval(offset)
	}
	return offset == key
}

// Print writes windowspecdefinition(...) or (PARTITION BY ... ORDER BY ...).
func (s *WindowSpecDefinition) Print(p *Printer) {
	if p.IsPlan() {
		var frame Expression = Lit("unspecifiedframe$()")
		if s.Frame != nil {
			frame = s.Frame
		}
		p.Call("windowspecdefinition", append(append(List(s.PartitionBy), List(s.OrderBy)...), frame)...)
		return
	}
	separator := ""
	clause := func(keyword string, list ...Expression) {
		if len(list) > 0 {
			p.Printf("%v%v%v", separator, keyword, list)
			separator = " "
		}
	}
	p.Text("(")
	clause("PARTITION BY ", s.PartitionBy...)
	clause("ORDER BY ", List(s.OrderBy)...)
	if s.Frame != nil {
		clause("", s.Frame)
	}
	p.Text(")")
}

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

// Offsets returns those of the two bounds that are offsets.
func (f *WindowFrame) Offsets() []Expression {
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
	offsets, want := f.Offsets(), types.NumericOrInterval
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
