// Package datepattern prints and parses timestamps by Spark's datetime patterns, such as
// "yyyy-MM-dd HH:mm". Go's layouts cannot express them: they have no quoting, optional
// sections or quarters. Names are those of the US locale.
package datepattern

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/treekit/treekit/catalyst/sqlerr"
)

// A fault is a kind of bad pattern.
type fault struct{ class, reason string }

var (
	malformed = &fault{"INVALID_DATETIME_PATTERN.WITH_SUGGESTION", "is malformed"}
	tooLong   = &fault{"INVALID_DATETIME_PATTERN.LENGTH", "is too long"}
	illegal   = &fault{"INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER", "is not accepted"}
	uncovered = &fault{"UNSUPPORTED_FEATURE", "is not supported"}
	retired   = &fault{"INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION", "is not accepted since Spark 3"}
	weekBased = &fault{"INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN", "is based on weeks, which is not accepted"}
)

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

// ForFormatting compiles a pattern for Format. An error has the class that Spark gives it.
func ForFormatting(pattern string) (*Pattern, error) { return compile(pattern, nil) }

// ForParsing is ForFormatting for Parse. Weekdays and quarters cannot be parsed.
func ForParsing(pattern string) (*Pattern, error) {
	return compile(pattern, map[byte]*fault{'E': retired, 'F': retired, 'Q': illegal, 'q': illegal})
}

func compile(pattern string, refused map[byte]*fault) (*Pattern, error) {
	p := &Pattern{}
	open := 0
	for rest := pattern; rest != ""; {
		next, after, bad := scan(rest)
		if open += next.opens(); open < 0 {
			bad = malformed
		}
		if bad = cmp.Or(refused[next.letter], bad); bad != nil {
			return nil, sqlerr.New(bad.class, "%q in the datetime pattern %q %s", rest[:len(rest)-len(after)], pattern, bad.reason)
		}
		p.hasEra = p.hasEra || next.letter == 'G'
		p.items, rest = append(p.items, next), after
	}
	for range open {
		p.items = append(p.items, item{letter: ']'})
	}
	return p, nil
}

func scan(pattern string) (next item, rest string, bad *fault) {
	switch c := pattern[0]; {
	case c == '\'':
		return scanQuoted(pattern[1:])
	case c == '[' || c == ']':
		return item{letter: c}, pattern[1:], nil
	case c == '{' || c == '}' || c == '#':
		return item{}, pattern[1:], retired
	case 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z':
		rest = strings.TrimLeft(pattern, pattern[:1])
		next = item{letter: c, count: len(pattern) - len(rest)}
		return next, rest, next.check()
	}
	_, size := utf8.DecodeRuneInString(pattern)
	return item{text: pattern[:size]}, pattern[size:], nil
}

// scanQuoted reads what follows an apostrophe. Two in a row stand for one.
func scanQuoted(pattern string) (next item, rest string, bad *fault) {
	var pieces []string
	for doubled := true; doubled; {
		piece, after, closed := strings.Cut(pattern, "'")
		if !closed {
			return item{}, "", malformed
		}
		pieces = append(pieces, piece)
		pattern, doubled = strings.CutPrefix(after, "'")
	}
	return item{text: cmp.Or(strings.Join(pieces, "'"), "'")}, pattern, nil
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

func (it item) check() *fault {
	longest, beyond := 0, retired
	switch it.letter {
	case 'a', 'F':
		longest = 1
	case 'd', 'h', 'H', 'k', 'K', 'm', 's':
		longest = 2
	case 'D':
		longest = 3
	case 'E', 'G', 'L', 'M', 'z':
		longest = 4
	case 'Q', 'q':
		longest, beyond = 4, tooLong
	case 'Z':
		longest = 5
	case 'X', 'x':
		longest, beyond = 5, malformed
	case 'y':
		longest = 6
	case 'S':
		longest = 9
	case 'V', 'O':
		if it.letter == 'V' && it.count == 2 || it.letter == 'O' && (it.count == 1 || it.count == 4) {
			return nil
		}
		return malformed
	case 'Y', 'W', 'w', 'u':
		return retired
	case 'e', 'c':
		return weekBased
	case 'A', 'B', 'n', 'N', 'p':
		return illegal
	case 'g', 'v':
		return uncovered
	default:
		return malformed
	}
	if it.count > longest {
		return beyond
	}
	return nil
}
