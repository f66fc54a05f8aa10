package expressions

import (
	"cmp"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// Substring is Length characters of a string from Position on. The first character is at 1, and
// the last at -1.
type Substring struct {
	Strict
	Source, Position, Length Expression
}

// IsTotal marks the node as [Total].
func (*Substring) IsTotal() {}

// NewSubstring returns substring(s, position, length). A nil length reaches to the end.
func NewSubstring(s, position, length Expression) *Substring {
	return &Substring{Source: s, Position: position, Length: cmp.Or[Expression](length, Lit(math.MaxInt32))}
}

// DataType is string.
func (*Substring) DataType() types.DataType { return types.String }

// InputTypes is a string and two ints.
func (*Substring) InputTypes() []types.Expected {
	return []types.Expected{types.String, types.Integer, types.Integer}
}

// Compile takes position 0 for 1. Positions before the string's start use up length.
func (s *Substring) Compile(c *Compiler) Evaluator {
	return Lift3(c, s.Source, s.Position, s.Length, func(text string, position, length int32) string {
		start := max(int64(position)-1, 0)
		if position < 0 {
			start = int64(utf8.RuneCountInString(text)) + int64(position)
		}
		text = firstRunes(text, start+int64(length))
		return text[len(firstRunes(text, start)):]
	})
}

// firstRunes returns the first n characters of s, or as many as it has.
func firstRunes(s string, n int64) string {
	for at := range s {
		if n--; n < 0 {
			return s[:at]
		}
	}
	return s
}

// stringEnd is the mixin of Left and Right.
type stringEnd struct {
	Node
	Source, Length Expression
}

// DataType is string.
func (*stringEnd) DataType() types.DataType { return types.String }

// InputTypes is a string and an int.
func (*stringEnd) InputTypes() []types.Expected { return []types.Expected{types.String, types.Integer} }

// Left is the first characters of a string.
type Left struct{ stringEnd }

// NewLeft returns left(s, length).
func NewLeft(s, length Expression) *Left { return &Left{stringEnd{Source: s, Length: length}} }

// Replacement is a substring.
func (l *Left) Replacement() Expression { return NewSubstring(l.Source, Lit(1), l.Length) }

// Right is the last characters of a string.
type Right struct{ stringEnd }

// NewRight returns right(s, length).
func NewRight(s, length Expression) *Right { return &Right{stringEnd{Source: s, Length: length}} }

// Replacement is a substring, guarded because a position of zero or more counts from the start.
func (r *Right) Replacement() Expression {
	if Size(r.Source)+Size(r.Length) > MaxRepeatedSize {
		return &lastCharacters{Binary{Left: r.Source, Right: r.Length}}
	}
	tail := NewSubstring(r.Source, NewUnaryMinus(r.Length), nil)
	return NewIf(NewIsNull(r.Source), Null(types.String), NewIf(NewLessThanOrEqual(r.Length, Lit(0)), Lit(""), tail))
}

// lastCharacters computes Right itself, for arguments that are too large to repeat.
type lastCharacters struct{ Binary }

// IsTotal marks the node as [Total].
func (*lastCharacters) IsTotal() {}

func (*lastCharacters) PrettyName() string { return "right" }

func (*lastCharacters) DataType() types.DataType { return types.String }

func (e *lastCharacters) Compile(c *Compiler) Evaluator {
	return Lift2(c, e.Left, e.Right, func(s string, n int32) string {
		start := len(s)
		for ; n > 0 && start > 0; n-- {
			_, width := utf8.DecodeLastRuneInString(s[:start])
			start -= width
		}
		return s[start:]
	})
}

// TrimSide says which ends of a string are trimmed.
type TrimSide uint8

// The sides.
const (
	TrimBoth TrimSide = iota
	TrimLeading
	TrimTrailing
)

var trimSides = [...]struct {
	name, keyword string
	trim          func(s, chars string) string
}{
	TrimBoth:     {"trim", "BOTH", strings.Trim},
	TrimLeading:  {"ltrim", "LEADING", strings.TrimLeft},
	TrimTrailing: {"rtrim", "TRAILING", strings.TrimRight},
}

// String returns the keyword that SQL has for the side.
func (s TrimSide) String() string { return trimSides[s].keyword }

// StringTrim removes characters from the ends of a string: trim, ltrim or rtrim.
type StringTrim struct {
	Node
	Side   TrimSide
	Source Expression
	// Chars holds the characters to remove. Nil means the space alone.
	Chars Expression
}

// IsTotal marks the node as [Total].
func (*StringTrim) IsTotal() {}

// NewStringTrim returns TRIM(side chars FROM s). Chars may be nil.
func NewStringTrim(side TrimSide, s, chars Expression) *StringTrim {
	return &StringTrim{Side: side, Source: s, Chars: chars}
}

// DataType is string.
func (*StringTrim) DataType() types.DataType { return types.String }

// InputTypes is strings.
func (*StringTrim) InputTypes() []types.Expected { return []types.Expected{types.String, types.String} }

// PrettyName is trim, ltrim or rtrim.
func (t *StringTrim) PrettyName() string { return trimSides[t.Side].name }

// Print writes trim(s, Some(chars)) or TRIM(BOTH chars FROM s).
func (t *StringTrim) Print(p *Printer) {
	switch {
	case p.IsPlan():
		p.Printf("%v(%v, ", t.PrettyName(), t.Source)
		p.writeOption(t.Chars)
		p.Text(")")
	case t.Chars == nil:
		p.Call(t.PrettyName(), t.Source)
	default:
		p.Printf("TRIM(%v %v FROM %v)", t.Side, t.Chars, t.Source)
	}
}

// writeOption writes an argument that may be nil, as Scala writes an Option.
func (p *Printer) writeOption(e Expression) {
	if e == nil {
		p.Text("None")
	} else {
		p.Call("Some", e)
	}
}

// Compile trims the side.
func (t *StringTrim) Compile(c *Compiler) Evaluator {
	return Lift2(c, t.Source, cmp.Or[Expression](t.Chars, Lit(" ")), trimSides[t.Side].trim)
}

// maxPadding is the most characters that lpad and rpad add, so that one call cannot exhaust memory.
const maxPadding = 1 << 26

// StringPad brings a string to a length, by cutting it or by repeating Pad at one end: lpad or rpad.
type StringPad struct {
	Strict
	Source, Length, Pad Expression
	AtStart             bool
}

// IsTotal marks the node as [Total].
func (*StringPad) IsTotal() {}

// NewStringLPad returns lpad(s, length, pad). A nil pad is a space.
func NewStringLPad(s, length, pad Expression) *StringPad {
	return &StringPad{Source: s, Length: length, Pad: cmp.Or[Expression](pad, Lit(" ")), AtStart: true}
}

// NewStringRPad returns rpad(s, length, pad). A nil pad is a space.
func NewStringRPad(s, length, pad Expression) *StringPad {
	return &StringPad{Source: s, Length: length, Pad: cmp.Or[Expression](pad, Lit(" "))}
}

// DataType is string.
func (*StringPad) DataType() types.DataType { return types.String }

// InputTypes is a string, an int and a string.
func (*StringPad) InputTypes() []types.Expected {
	return []types.Expected{types.String, types.Integer, types.String}
}

// PrettyName is lpad or rpad.
func (s *StringPad) PrettyName() string {
	if s.AtStart {
		return "lpad"
	}
	return "rpad"
}

// Compile pads or cuts.
func (s *StringPad) Compile(c *Compiler) Evaluator {
	return TryLift3(c, s.Source, s.Length, s.Pad, func(text string, length int32, pad string) (string, error) {
		missing := int(length) - utf8.RuneCountInString(text)
		if missing <= 0 || pad == "" {
			return firstRunes(text, int64(length)), nil
		}
		if missing > maxPadding {
			return "", sqlerr.New("EXCEED_LIMIT_LENGTH", "%s adds at most %d characters", s.PrettyName(), maxPadding)
		}
		padding := firstRunes(strings.Repeat(pad, missing/utf8.RuneCountInString(pad)+1), int64(missing))
		if s.AtStart {
			return padding + text, nil
		}
		return text + padding, nil
	})
}
