// Package javaregex runs regular expressions written in the syntax of java.util.regex, which is
// Spark's. It translates them for regexp2, because Go's regexp has no lookaround, backreferences or
// possessive quantifiers.
package javaregex

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/treekit/treekit/catalyst/sqlerr"
)

// matchTimeout ends a match that backtracks without bound. One that outlasts briefTimeout starts over
// where cancellation can leave it behind, since the engine cannot be interrupted.
const (
	matchTimeout = 10 * time.Second
	briefTimeout = 20 * time.Millisecond
)

// maxBacktracking is the words that a match may keep to go back to, which lets a repeated class cover
// millions of characters.
const maxBacktracking = 1 << 24

// Regexp is a compiled expression, safe for concurrent use.
type Regexp struct {
	pattern string
	engine  *regexp2.Regexp
	patient func() (*regexp2.Regexp, error)
	groups  int
	ctx     context.Context
}

// Compiler returns a func that parses a Java regular expression. Its matches end with the context, which may be nil.
func Compiler(ctx context.Context) func(pattern string) (*Regexp, error) {
	return func(pattern string) (*Regexp, error) {
		translated, err := translate(pattern)
		if err != nil {
			return nil, badPattern(pattern, err)
		}
		engine, err := newEngine(translated, briefTimeout)
		if err != nil {
			return nil, badPattern(pattern, err)
		}
		patient := sync.OnceValues(func() (*regexp2.Regexp, error) { return newEngine(translated, matchTimeout) })
		return &Regexp{pattern, engine, patient, len(engine.GetGroupNumbers()) - 1, cmp.Or(ctx, context.Background())}, nil
	}
}

func newEngine(translated string, timeout time.Duration) (*regexp2.Regexp, error) {
	engine, err := regexp2.Compile(translated, regexp2.OptionMaintainCaptureOrder(), regexp2.OptionMaxBacktrackingStackSize(maxBacktracking))
	if err != nil {
		// The engine's message ends by quoting the translation, which the user never wrote.
		reason, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "error parsing regexp: "), " in `")
		return nil, errors.New(reason)
	}
	engine.MatchTimeout = timeout
	return engine, nil
}

// search runs one search of the engine on an input, for as long as the timeouts and the context allow.
func search[In, Out any](r *Regexp, find func(*regexp2.Regexp, In) (Out, error), input In) (none Out, _ error) {
	if found, err := find(r.engine, input); err == nil {
		return found, nil
	}
	var found Out
	done := make(chan error, 1)
	go func() {
		engine, err := r.patient()
		if err == nil {
			found, err = find(engine, input)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return found, badPattern(r.pattern, err)
	case <-r.ctx.Done():
		return none, r.ctx.Err()
	}
}

func badPattern(pattern string, err error) error {
	if err == nil || sqlerr.ClassOf(err) != "" {
		return err
	}
	return sqlerr.New("INVALID_PARAMETER_VALUE.PATTERN", "bad regular expression %q: %w", pattern, err)
}

// Contains reports whether any part of s matches.
func (r *Regexp) Contains(s string) (bool, error) {
	return search(r, (*regexp2.Regexp).MatchString, s)
}

// Match is one place where an expression matches. Start and End count bytes.
type Match struct {
	Start, End int
	regexp     *Regexp
	groups     *regexp2.Match
}

// Group returns the text of a group, which is empty if the group took no part. Group 0 is the whole match.
func (m Match) Group(n int) (string, error) {
	if n < 0 || n > m.regexp.groups {
		return "", sqlerr.New("INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX",
			"%q has no group %d; its groups run from 0 to %d", m.regexp.pattern, n, m.regexp.groups)
	}
	return m.groups.GroupByNumber(n).String(), nil
}

// Each visits the matches in s from the left, until visit fails. A positive limit bounds their number.
func (r *Regexp) Each(s string, limit int, visit func(Match) error) error {
	found, err := search(r, (*regexp2.Regexp).FindStringMatch, s)
	for n := 1; found != nil; n++ {
		start, length := found.ByteRange()
		if err := visit(Match{start, start + length, r, found}); err != nil || n == limit {
			return err
		}
		found, err = search(r, (*regexp2.Regexp).FindNextMatch, found)
	}
	return err
}

// FirstGroup returns a group of the first match. It checks the group's number only if there is a match.
func (r *Regexp) FirstGroup(s string, n int) (text string, found bool, err error) {
	err = r.Each(s, 1, func(m Match) (err error) {
		text, err = m.Group(n)
		found = true
		return err
	})
	return text, found, err
}

// Split visits the parts of s between the matches, of which there is at least one. With a positive limit,
// the part of that number holds all the rest. An empty match at the start parts nothing, nor does the empty
// pattern at the end.
func (r *Regexp) Split(s string, limit int, visit func(part string) error) error {
	done, parts := 0, 1
	err := r.Each(s, limit, func(m Match) error {
		if parts == limit || m.End == 0 || r.pattern == "" && m.Start == len(s) {
			return nil
		}
		part := s[done:m.Start]
		done, parts = m.End, parts+1
		return visit(part)
	})
	if err != nil {
		return err
	}
	return visit(s[done:])
}

// ReplaceAll replaces each match in s. In the replacement, $1 and ${name} stand for groups, and a backslash
// quotes the next character. It tells allow the size of the result as that grows, and stops if allow fails.
func (r *Regexp) ReplaceAll(s, replacement string, allow func(size int) error) (string, error) {
	var out strings.Builder
	done := 0
	err := r.Each(s, 0, func(m Match) error {
		out.WriteString(s[done:m.Start])
		done = m.End
		for rest := replacement; ; {
			if err := allow(out.Len()); err != nil || rest == "" {
				return err
			}
			piece, after, err := m.expand(rest)
			if err != nil {
				return sqlerr.New("INVALID_REGEXP_REPLACE", "cannot replace %q with %q: %w", r.pattern, replacement, err)
			}
			out.WriteString(piece)
			rest = after
		}
	})
	out.WriteString(s[done:])
	return out.String(), err
}

// expand returns what the start of a replacement stands for, and the rest.
func (m Match) expand(template string) (piece, rest string, err error) {
	switch at := strings.IndexAny(template, `\$`); {
	case at < 0:
		return template, "", nil
	case at > 0:
		return template[:at], template[at:], nil
	case len(template) == 1:
		return "", "", fmt.Errorf("the replacement ends with %s", template)
	case template[0] == '\\':
		return template[1:2], template[2:], nil
	}
	group, rest := m.regexp.groupReference(template[1:])
	if piece, err = m.Group(group); err != nil {
		return "", "", fmt.Errorf("%q names no group of the pattern", template)
	}
	return piece, rest, nil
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
