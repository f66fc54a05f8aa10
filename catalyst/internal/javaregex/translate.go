package javaregex

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	lineBreaks = `\n\r\u0085\u2028\u2029`
	anyRune    = `[\s\S]`
	maxNesting = 200
)

// A translator rewrites the constructs whose meaning differs between Java and regexp2, and
// copies the rest.
type translator struct {
	rest  string // what is still to be read
	flags string // the letters of the inline flags in force
	depth int
	err   error
}

func translate(pattern string) (string, error) {
	t := &translator{rest: pattern}
	out := t.sequence()
	if t.rest != "" {
		t.fail("a ) closes no group")
	}
	return out, t.err
}

// sequence reads up to the end of the enclosing group.
func (t *translator) sequence() string {
	var out strings.Builder
	for t.rest != "" && t.rest[0] != ')' {
		switch r := t.next(); {
		case r == '(':
			out.WriteString(t.group())
		case r == '[':
			out.WriteString(t.class())
		case r == '\\':
			out.WriteString(t.escape())
		case r == '{':
			out.WriteString(t.repetition())
		case r == '.' && t.has('s'):
			out.WriteString(anyRune)
		case r == '.':
			out.WriteString(`[^` + t.breaks() + `]`)
		case r == '^' && t.has('m'):
			out.WriteString(`(?:(?<![^` + t.breaks() + `])(?!\z)` + t.outsideBreak() + `)`)
		case r == '$' && t.has('m'):
			out.WriteString(`(?:(?![^` + t.breaks() + `])` + t.outsideBreak() + `)`)
		case r == '$':
			out.WriteString(t.endOfInput())
		case r == '#' && t.has('x'):
			_, t.rest, _ = strings.Cut(t.rest, "\n")
		case t.has('x') && unicode.IsSpace(r):
		case strings.ContainsRune("^|*+?", r):
			out.WriteRune(r)
		default:
			out.WriteString(t.literal(r))
		}
	}
	return out.String()
}

// breaks lists the characters that end a line. Under the flag d only \n does.
func (t *translator) breaks() string {
	if t.has('d') {
		return `\n`
	}
	return lineBreaks
}

// outsideBreak rules out the middle of \r\n, where that is one line break.
func (t *translator) outsideBreak() string {
	if t.has('d') {
		return ""
	}
	return `(?!(?<=\r)\n)`
}

// endOfInput matches at the end, and before a last line break.
func (t *translator) endOfInput() string {
	if t.has('d') {
		return `(?=\n?\z)`
	}
	return `(?:(?=(?:\r\n|[` + lineBreaks + `])?\z)` + t.outsideBreak() + `)`
}

// group reads what follows a (.
func (t *translator) group() string {
	defer t.nest()()
	outer, opening := t.flags, "("
	if t.accept("?") {
		letters := t.span("idmsuxU-")
		on, off, _ := strings.Cut(letters, "-")
		t.flags += on
		for _, letter := range off {
			t.flags = strings.ReplaceAll(t.flags, string(letter), "")
		}
		caseMode := "(?-i"
		if t.has('i') {
			caseMode = "(?i"
		}
		switch {
		case t.accept(")"):
			return caseMode + ")"
		case t.accept(":"):
			opening = caseMode + ":"
		case letters != "":
			t.fail("unknown inline flag")
		default:
			opening = "(?" + t.groupKind()
		}
	}
	body := t.sequence()
	if !t.accept(")") {
		t.fail("a group is not closed")
	}
	t.flags = outer
	return opening + body + ")"
}

func (t *translator) groupKind() string {
	for _, kind := range [...]string{"=", "!", ">", "<=", "<!"} {
		if t.accept(kind) {
			return kind
		}
	}
	if !t.accept("<") {
		t.fail("unknown kind of group")
	}
	return "<" + t.until(">") + ">"
}

// repetition reads what follows a {, which Java never takes for a plain character.
func (t *translator) repetition() string {
	bounds := t.span("0123456789,")
	if bounds == "" || bounds[0] == ',' || !t.accept("}") {
		t.fail("a { starts no repetition")
	}
	return "{" + bounds + "}"
}

// escape reads what follows a backslash outside a class.
func (t *translator) escape() string {
	switch {
	case t.accept("Q"):
		var out strings.Builder
		for _, r := range t.quoted() {
			out.WriteString(t.literal(r))
		}
		return out.String()
	case t.accept("Z"):
		return t.endOfInput()
	case t.accept("k<"):
		return `\k<` + t.until(">") + ">"
	case t.rest != "" && strings.ContainsRune("AbBGRXz123456789", rune(t.rest[0])):
		return `(?:\` + string(t.next()) + ")"
	}
	if set, ok := t.namedClass(); ok {
		return set
	}
	return t.literal(t.escapedRune())
}

// escapedRune reads an escape that stands for one character.
func (t *translator) escapedRune() rune {
	if t.rest == "" {
		t.fail("it ends with a backslash")
		return 0
	}
	r := t.next()
	if at := strings.IndexRune("tnrfae", r); at >= 0 {
		return rune("\t\n\r\f\a\x1b"[at])
	}
	switch {
	case r == 'x' && t.accept("{"):
		return t.number(t.until("}"), 16)
	case r == 'x':
		return t.number(t.take(2), 16)
	case r == 'u':
		unit := t.number(t.take(4), 16)
		if utf16.IsSurrogate(unit) && t.accept(`\u`) {
			return utf16.DecodeRune(unit, t.number(t.take(4), 16))
		}
		return unit
	case r == '0':
		digits := len(t.rest) - len(strings.TrimLeft(t.rest, "01234567"))
		return t.number(t.take(min(digits, 3)), 8)
	case r == 'c' && t.rest != "":
		return t.next() ^ 64
	case r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		t.fail(fmt.Sprintf(`unknown escape \%c`, r))
	}
	return r
}

// literal matches r alone. Unless asked, Java ignores the case of ASCII letters only.
func (t *translator) literal(r rune) string {
	if r >= utf8.RuneSelf && t.foldsASCIIOnly() {
		return "(?-i:" + quote(r) + ")"
	}
	return quote(r)
}

func (t *translator) foldsASCIIOnly() bool { return t.has('i') && !t.has('u') && !t.has('U') }

func quote(r rune) string {
	if r >= utf8.RuneSelf || unicode.IsLetter(r) {
		return string(r)
	}
	return fmt.Sprintf(`\x%02x`, r)
}

func (t *translator) has(flag rune) bool { return strings.ContainsRune(t.flags, flag) }

func (t *translator) next() rune {
	r, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	return r
}

func (t *translator) accept(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

func (t *translator) take(n int) string {
	if n > len(t.rest) {
		t.fail("an escape is cut short")
		return ""
	}
	taken := t.rest[:n]
	t.rest = t.rest[n:]
	return taken
}

func (t *translator) span(chars string) string {
	return t.take(len(t.rest) - len(strings.TrimLeft(t.rest, chars)))
}

func (t *translator) until(closing string) string {
	text, rest, closed := strings.Cut(t.rest, closing)
	if t.rest = rest; !closed {
		t.fail("a " + closing + " is missing")
	}
	return text
}

// quoted reads what follows \Q.
func (t *translator) quoted() (text string) {
	text, t.rest, _ = strings.Cut(t.rest, `\E`)
	return text
}

func (t *translator) number(digits string, base int) rune {
	n, err := strconv.ParseUint(digits, base, 21)
	if err != nil {
		t.fail("a character's code is malformed")
	}
	return rune(n)
}

// nest counts one more level of brackets, until the function that it returns is called.
func (t *translator) nest() func() {
	if t.depth++; t.depth > maxNesting {
		t.fail("it nests too deeply")
	}
	return func() { t.depth-- }
}

// fail keeps the first error and ends the reading.
func (t *translator) fail(reason string) {
	if t.rest = ""; t.err == nil {
		t.err = errors.New(reason)
	}
}
