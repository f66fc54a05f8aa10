// Package javaregex runs regular expressions written in the syntax of java.util.regex, which is
// Spark's. It translates them for regexp2, because Go's regexp has no lookaround, backreferences or
// possessive quantifiers.
package javaregex

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// matchTimeout ends a match that backtracks without bound.
const matchTimeout = 10 * time.Second

// Regexp is a compiled expression, safe for concurrent use.
type Regexp struct {
	engine *regexp2.Regexp
	groups int
}

// Compile parses a Java regular expression.
func Compile(pattern string) (*Regexp, error) {
	translated, err := translate(pattern)
	if err != nil {
		return nil, err
	}
	engine, err := regexp2.Compile(translated, regexp2.OptionMaintainCaptureOrder())
	if err != nil {
		// The engine's message ends by quoting the translation, which the user never wrote.
		reason, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "error parsing regexp: "), " in `")
		return nil, errors.New(reason)
	}
	engine.MatchTimeout = matchTimeout
	return &Regexp{engine: engine, groups: len(engine.GetGroupNumbers()) - 1}, nil
}

// Contains reports whether any part of s matches.
func (r *Regexp) Contains(s string) (bool, error) { return r.engine.MatchString(s) }

// Submatches returns the first match in s followed by its groups, or nil when there is none.
// A group that took no part is empty.
func (r *Regexp) Submatches(s string) ([]string, error) {
	match, err := r.engine.FindStringMatch(s)
	if match == nil {
		return nil, err
	}
	texts := make([]string, r.groups+1)
	for i := range texts {
		texts[i] = match.GroupByNumber(i).String()
	}
	return texts, nil
}

// ReplaceAll replaces each match in s. In the replacement, $1 and ${name} stand for groups, and
// a backslash quotes the next character.
func (r *Regexp) ReplaceAll(s, replacement string) (string, error) {
	var out strings.Builder
	done := 0
	match, err := r.engine.FindStringMatch(s)
	for ; match != nil; match, err = r.engine.FindNextMatch(match) {
		start, length := match.ByteRange()
		out.WriteString(s[done:start])
		done = start + length
		if err := r.expand(&out, replacement, match); err != nil {
			return "", err
		}
	}
	out.WriteString(s[done:])
	return out.String(), err
}

func (r *Regexp) expand(out *strings.Builder, template string, match *regexp2.Match) error {
	for {
		at := strings.IndexAny(template, `\$`)
		if at < 0 {
			out.WriteString(template)
			return nil
		}
		out.WriteString(template[:at])
		rest := template[at+1:]
		switch {
		case rest == "":
			return fmt.Errorf("the replacement ends with %c", template[at])
		case template[at] == '\\':
			out.WriteByte(rest[0])
			template = rest[1:]
		default:
			group, after := r.groupReference(rest)
			if group < 0 || group > r.groups {
				return fmt.Errorf("%q names no group of the pattern", template[at:])
			}
			out.WriteString(match.GroupByNumber(group).String())
			template = after
		}
	}
}

// groupReference reads what follows a $: a name in braces, or as many digits as still number a
// group. The group is negative when there is neither.
func (r *Regexp) groupReference(s string) (group int, rest string) {
	if name, after, closed := strings.Cut(s[1:], "}"); s[0] == '{' && closed {
		return r.engine.GroupNumberFromName(name), after
	}
	if !isDigit(s[0]) {
		return -1, s
	}
	group, s = int(s[0]-'0'), s[1:]
	for s != "" && isDigit(s[0]) && group*10+int(s[0]-'0') <= r.groups {
		group, s = group*10+int(s[0]-'0'), s[1:]
	}
	return group, s
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
