package parser

import (
	"encoding/hex"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/types"
)

// number parses a number with its sign. Its suffix, or else its form and size, give its type.
func (p *parser) number() *expressions.Literal {
	first := p.peek()
	negative := p.accept("-")
	t := p.next()
	text := p.lexer.upper[t.start:t.end]
	digits := strings.TrimRight(text, "YSLFBD")
	suffix := text[len(digits):]
	if negative {
		digits = "-" + digits
	}
	inRange := func(literal *expressions.Literal, err error) *expressions.Literal {
		if err != nil {
			p.fail(first, "INVALID_NUMERIC_LITERAL_RANGE", "%s is outside the range of %s", excerpt(digits), literal.Type.SQL())
		}
		return literal
	}
	switch {
	case suffix == "Y":
		return inRange(parseInteger[int8](digits, 8))
	case suffix == "S":
		return inRange(parseInteger[int16](digits, 16))
	case suffix == "L":
		return inRange(parseInteger[int64](digits, 64))
	case suffix == "F":
		return inRange(parseFloat[float32](digits, 32))
	case suffix == "D", suffix == "" && strings.Contains(digits, "E"):
		return inRange(parseFloat[float64](digits, 64))
	case suffix == "":
		if literal, err := parseInteger[int](digits, 64); err == nil {
			return literal
		}
	}
	return p.decimal(first, digits)
}

func parseInteger[I int | int8 | int16 | int64](digits string, bits int) (*expressions.Literal, error) {
	n, err := strconv.ParseInt(digits, 10, bits)
	return expressions.Lit(I(n)), err
}

func parseFloat[F float32 | float64](digits string, bits int) (*expressions.Literal, error) {
	f, err := strconv.ParseFloat(digits, bits)
	if exact, _ := strconv.ParseFloat(digits, 64); bits == 32 && math.Abs(exact) > math.MaxFloat32 {
		err = strconv.ErrRange // even if it rounds to the largest float
	}
	return expressions.Lit(F(f)), err
}

func (p *parser) decimal(first *token, digits string) *expressions.Literal {
	d, ok := types.ParseDecimal(digits)
	if !ok {
		p.fail(first, "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "%s has more than the %d digits of a decimal", excerpt(digits), types.MaxPrecision)
	}
	p.checkPrecision(first, d.Type().Precision)
	return expressions.Lit(d)
}

// typedLiteral parses X'...', DATE '...' or a timestamp's type with a string.
func (p *parser) typedLiteral() *expressions.Literal {
	first := p.next()
	text := p.text()
	t := atomicTypes[first.key]
	switch {
	case first.is("X"):
		bytes, err := hex.DecodeString(strings.Repeat("0", len(text)%2) + text)
		if err != nil {
			p.fail(first, "INVALID_TYPED_LITERAL", "%s is not hexadecimal", excerpt(text))
		}
		return expressions.NewLiteral(string(bytes), types.Binary)
	case first.is("TIME"):
		p.unsupported(first, "a literal of the form TIME '...'")
	case !types.IsDatetime(t):
		p.fail(first, "UNSUPPORTED_TYPED_LITERAL", "a string can follow DATE, TIMESTAMP, INTERVAL or X, but not %s", excerpt(p.textOf(first)))
	}
	value, named := types.TimeNamed(text, t, p.zone())
	if !named {
		var err error
		if value, err = types.Parse(text, t, p.zone()); err != nil {
			p.fail(first, "INVALID_TYPED_LITERAL", "%s is not a valid %s", excerpt(text), t.SQL())
		}
	}
	literal := expressions.NewLiteral(value, t)
	literal.Zone = p.zone()
	return literal
}

// adjacentTexts parses one or more strings, which make one.
func (p *parser) adjacentTexts() string {
	text := p.text()
	if p.peek().kind != stringToken {
		return text
	}
	texts := []string{text}
	for p.peek().kind == stringToken {
		texts = append(texts, p.text())
	}
	return strings.Join(texts, "")
}

// text parses one string.
func (p *parser) text() string {
	if p.peek().kind != stringToken {
		p.expected("a string")
	}
	p.requireUTF8(p.peek())
	p.refuseVariable(p.peek())
	quoted := p.textOf(p.next())
	quote := quoted[len(quoted)-1]
	if raw := quoted[0] != quote; raw {
		return quoted[2 : len(quoted)-1]
	}
	return unescape(quoted[1:len(quoted)-1], quote)
}

// unescape reads backslash escapes and doubled quotes. The lexer has seen to it that each is whole.
func unescape(s string, quote byte) string {
	var text strings.Builder
	for {
		i := strings.IndexAny(s, `\`+string(quote))
		if i < 0 && text.Len() == 0 {
			return s
		}
		if i < 0 {
			return text.String() + s
		}
		text.WriteString(s[:i])
		meaning, size := s[i:i+1], 1
		if s[i] != quote {
			meaning, size = escapeSequence(s[i+1:])
		}
		text.WriteString(meaning)
		s = s[i+1+size:]
	}
}

// escapeSequence reads what follows a backslash. Before % and _ the backslash stays, for LIKE.
func escapeSequence(s string) (meaning string, size int) {
	if r, ok := codePoint(s, "u", 4, 16); ok {
		if low, ok := codePoint(s[5:], `\u`, 4, 16); ok && utf16.IsSurrogate(r) {
			return string(utf16.DecodeRune(r, low)), 11
		}
		return string(r), 5
	}
	if r, ok := codePoint(s, "U", 8, 16); ok {
		return string(r), 9
	}
	if r, ok := codePoint(s, "", 3, 8); ok && r <= 0o177 {
		return string(r), 3
	}
	if i := strings.IndexByte("0bnrtZ", s[0]); i >= 0 {
		return "\x00\b\n\r\t\x1a"[i : i+1], 1
	}
	if s[0] == '%' || s[0] == '_' {
		return `\` + s[:1], 1
	}
	return s[:1], 1
}

func codePoint(s, prefix string, digits, base int) (rune, bool) {
	s, ok := strings.CutPrefix(s, prefix)
	if !ok || len(s) < digits {
		return 0, false
	}
	n, err := strconv.ParseUint(s[:digits], base, 31)
	return rune(n), err == nil
}
