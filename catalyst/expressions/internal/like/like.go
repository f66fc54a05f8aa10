// Package like matches strings against the patterns of SQL's LIKE.
package like

import (
	"errors"
	"unicode/utf8"
)

// The two ways to misuse the escape character.
var (
	ErrEscapeAtEnd    = errors.New("it ends with the escape character")
	ErrEscapeInMiddle = errors.New("only %, _ and the escape character can be escaped")
)

// The wildcards lie outside Unicode, so that an escaped % or _ is an ordinary character.
const (
	anyOne rune = -1 - iota
	anyRun
)

// Pattern is a compiled pattern, safe for concurrent use.
type Pattern []rune

// Compile reads a pattern in which % stands for any run of characters and _ for any one.
func Compile(pattern string, escape rune) (Pattern, error) {
	compiled := make(Pattern, 0, len(pattern))
	escaped := false
	for _, r := range pattern {
		switch {
		case escaped && r != '%' && r != '_' && r != escape:
			return nil, ErrEscapeInMiddle
		case escaped:
			escaped = false
		case r == escape:
			escaped = true
			continue
		case r == '%':
			r = anyRun
		case r == '_':
			r = anyOne
		}
		compiled = append(compiled, r)
	}
	if escaped {
		return nil, ErrEscapeAtEnd
	}
	return compiled, nil
}

// Match reports whether the pattern covers all of s. Only the latest % is ever retried, so the
// time is at most the product of the two lengths. It calls interrupted before giving up a long partial match.
func (p Pattern) Match(s string, interrupted func() error) (bool, error) {
	const long = 64
	next, afterRun, retry := 0, -1, ""
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case next < len(p) && p[next] == anyRun:
			next++
			afterRun, retry = next, s
		case next < len(p) && (p[next] == anyOne || p[next] == r):
			next, s = next+1, s[size:]
		case afterRun >= 0:
			if next-afterRun > long {
				if err := interrupted(); err != nil {
					return false, err
				}
			}
			_, size = utf8.DecodeRuneInString(retry)
			retry = retry[size:]
			next, s = afterRun, retry
		default:
			return false, nil
		}
	}
	for next < len(p) && p[next] == anyRun {
		next++
	}
	return next == len(p), nil
}
