// Package datepattern prints and parses timestamps by Spark's datetime patterns, such as
// "yyyy-MM-dd HH:mm". Go's layouts cannot express them: they have no quoting, optional
// sections or quarters. Names are those of the US locale.
package datepattern

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// The kinds of bad pattern, which Spark reports under different classes.
var (
	ErrMalformed = errors.New("malformed pattern")
	ErrRetired   = errors.New("this is not accepted since Spark 3")
	ErrWeekBased = errors.New("week-based fields are not accepted")
	ErrIllegal   = errors.New("this letter is not accepted")
)

// ErrZoneName reports a name such as PST or Pacific Time. Java has tables of them, and Go does not.
var ErrZoneName = errors.New("a time zone's name other than its id")

// Pattern is a compiled pattern, safe for concurrent use.
type Pattern struct {
	items  []item
	hasEra bool
}

// An item is a run of one letter, a piece of text, or a bracket of an optional section.
type item struct {
	letter byte // 0 for text
	count  int
	text   string
}

// ForFormatting compiles a pattern for Format.
func ForFormatting(pattern string) (*Pattern, error) { return compile(pattern, "") }

// ForParsing compiles a pattern for Parse. Weekdays and quarters cannot be parsed.
func ForParsing(pattern string) (*Pattern, error) { return compile(pattern, "EFQq") }

func compile(pattern, refused string) (*Pattern, error) {
	p := &Pattern{}
	open := 0
	for pattern != "" {
		next, rest, err := scan(pattern)
		if err != nil {
			return nil, err
		}
		if open += next.opens(); open < 0 {
			return nil, fmt.Errorf("%w: a ] closes no section", ErrMalformed)
		}
		if strings.IndexByte(refused, next.letter) >= 0 {
			return nil, fmt.Errorf("%c in parsing: %w", next.letter, ErrRetired)
		}
		p.hasEra = p.hasEra || next.letter == 'G'
		p.items, pattern = append(p.items, next), rest
	}
	for range open {
		p.items = append(p.items, item{letter: ']'})
	}
	return p, nil
}

func scan(pattern string) (next item, rest string, err error) {
	switch c := pattern[0]; {
	case c == '\'':
		return scanQuoted(pattern[1:])
	case c == '[' || c == ']':
		return item{letter: c}, pattern[1:], nil
	case c == '{' || c == '}' || c == '#':
		return item{}, "", fmt.Errorf("%c: %w", c, ErrRetired)
	case 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z':
		rest = strings.TrimLeft(pattern, pattern[:1])
		next = item{letter: c, count: len(pattern) - len(rest)}
		if err := next.check(); err != nil {
			return item{}, "", fmt.Errorf("%s: %w", pattern[:next.count], err)
		}
		return next, rest, nil
	}
	_, size := utf8.DecodeRuneInString(pattern)
	return item{text: pattern[:size]}, pattern[size:], nil
}

// scanQuoted reads what follows an apostrophe. Two in a row stand for one.
func scanQuoted(pattern string) (next item, rest string, err error) {
	if rest, doubled := strings.CutPrefix(pattern, "'"); doubled {
		return item{text: "'"}, rest, nil
	}
	var pieces []string
	for doubled := true; doubled; {
		piece, after, closed := strings.Cut(pattern, "'")
		if !closed {
			return item{}, "", fmt.Errorf("%w: a quote is not closed", ErrMalformed)
		}
		pieces = append(pieces, piece)
		pattern, doubled = strings.CutPrefix(after, "'")
	}
	return item{text: strings.Join(pieces, "'")}, pattern, nil
}

// opens is the change that an item makes to the number of open sections.
func (it item) opens() int {
	switch it.letter {
	case '[':
		return 1
	case ']':
		return -1
	}
	return 0
}

func (it item) check() error {
	var longest int
	switch it.letter {
	case 'a', 'F':
		longest = 1
	case 'd', 'h', 'H', 'k', 'K', 'm', 's':
		longest = 2
	case 'D':
		longest = 3
	case 'E', 'G', 'L', 'M', 'Q', 'q', 'z':
		longest = 4
	case 'X', 'x', 'Z':
		longest = 5
	case 'y':
		longest = 6
	case 'S':
		longest = 9
	case 'V', 'O':
		if it.letter == 'V' && it.count == 2 || it.letter == 'O' && (it.count == 1 || it.count == 4) {
			return nil
		}
		return ErrMalformed
	case 'Y', 'W', 'w', 'u':
		return ErrRetired
	case 'e', 'c':
		return ErrWeekBased
	case 'A', 'B', 'n', 'N', 'p':
		return ErrIllegal
	default:
		return ErrMalformed
	}
	if it.count > longest {
		return ErrRetired
	}
	return nil
}
