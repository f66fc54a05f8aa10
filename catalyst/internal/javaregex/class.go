package javaregex

import (
	"strings"
	"unicode"

	"github.com/treekit/treekit/catalyst/sqlerr"
)

// class reads what follows a [ and returns an expression that matches one character. Java's
// nested classes become alternatives, and its intersections become lookaheads.
func (t *translator) class() string {
	defer t.nest()()
	negated := t.accept("^")
	var conditions string
	set := t.union(true)
	for t.accept("&&") {
		conditions += "(?=" + set + ")"
		set = t.union(false)
	}
	if !t.accept("]") {
		t.fail("a character class is not closed")
	}
	if negated {
		return complement(conditions + set)
	}
	return "(?:" + conditions + set + ")"
}

// union reads members up to a ] or &&. At the start of a class, ] is a member.
func (t *translator) union(atStart bool) string {
	var sets []string
	var ranges strings.Builder
	for ; t.rest != "" && (atStart || t.rest[0] != ']' && !strings.HasPrefix(t.rest, "&&")); atStart = false {
		r := t.next()
		switch {
		case r == '[':
			sets = append(sets, t.class())
			continue
		case r == '\\' && t.accept("Q"):
			for _, r := range t.quoted() {
				ranges.WriteString(quote(r))
			}
			continue
		case r == '\\':
			if set, ok := t.namedClass(); ok {
				sets = append(sets, set)
				continue
			}
			r = t.escapedRune()
		}
		ranges.WriteString(quote(r) + t.rangeEnd())
	}
	if set := "[" + ranges.String() + "]"; ranges.Len() > 0 && t.foldsASCIIOnly() {
		sets = append(sets, "(?-i:"+set+")", `(?=(?-i:[\x00-\x7f]))`+set)
	} else if ranges.Len() > 0 {
		sets = append(sets, set)
	}
	return "(?>" + strings.Join(sets, "|") + ")"
}

// rangeEnd reads the -z of a-z, if it is there.
func (t *translator) rangeEnd() string {
	if len(t.rest) < 2 || t.rest[1] == ']' || t.rest[1] == '[' || !t.accept("-") {
		return ""
	}
	if t.accept(`\`) {
		return "-" + quote(t.escapedRune())
	}
	return "-" + quote(t.next())
}

// namedClass reads an escape such as \d or \p{Alpha}, if one follows the backslash.
func (t *translator) namedClass() (string, bool) {
	if t.rest == "" || !strings.ContainsRune("dDsSwWhHvVpP", rune(t.rest[0])) {
		return "", false
	}
	letter := t.next()
	name := string(unicode.ToLower(letter))
	if name == "p" && t.accept("{") {
		name = t.until("}")
	} else if name == "p" {
		name = t.take(1)
	}
	set := "[" + members(name, t.has('U')) + "]"
	if blockName, isBlock := strings.CutPrefix(name, "In"); isBlock {
		ranges, known := block(blockName)
		if set = "[" + ranges + "]"; !known && t.err == nil {
			t.rest, t.err = "", sqlerr.Unsupported(nil, "the Unicode block %q", blockName)
		}
	}
	if unicode.IsUpper(letter) {
		return complement(set), true
	}
	return set, true
}

func complement(set string) string { return "(?:(?!" + set + ")" + anyRune + ")" }

// members lists a named class. The short and POSIX names cover ASCII alone, unless wide is set.
func members(name string, wide bool) string {
	choose := func(ascii, all string) string {
		if wide {
			return all
		}
		return ascii
	}
	switch name {
	case "d", "Digit":
		return choose(`0-9`, `\d`)
	case "s", "Space":
		return choose(` \t-\r`, `\s`)
	case "w":
		return choose(`0-9A-Za-z_`, `\w`)
	case "Lower":
		return choose(`a-z`, `\p{Ll}`)
	case "Upper":
		return choose(`A-Z`, `\p{Lu}`)
	case "Alpha":
		return choose(`A-Za-z`, `\p{L}`)
	case "Alnum":
		return choose(`0-9A-Za-z`, `\p{L}\d`)
	case "Punct":
		return choose(`!-/:-@\x5b-\x60{-~`, `\p{P}`)
	case "javaLowerCase":
		return `\p{Ll}\p{Other_Lowercase}`
	case "javaUpperCase":
		return `\p{Lu}\p{Other_Uppercase}`
	case "javaDigit":
		return `\p{Nd}`
	case "javaLetter":
		return `\p{L}`
	case "javaLetterOrDigit":
		return `\p{L}\p{Nd}`
	case "h":
		return `\t\u180e\p{Zs}`
	case "v":
		return `\x0b\f` + lineBreaks
	case "ASCII":
		return `\x00-\x7f`
	case "Graph":
		return `!-~`
	case "Print":
		return ` -~`
	case "Blank":
		return ` \t`
	case "Cntrl":
		return `\x00-\x1f\x7f`
	case "XDigit":
		return `0-9A-Fa-f`
	case "IsAlphabetic":
		return `\p{L}\p{Nl}\p{Other_Alphabetic}`
	}
	return `\p{` + strings.TrimPrefix(name, "Is") + `}`
}
