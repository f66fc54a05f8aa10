package parser

import "strings"

// Terminated reports whether text ends in a semicolon that is outside quotes and comments, or holds
// nothing but blanks and comments. A shell reads more lines until it does.
func Terminated(text string) bool {
	l, terminated := newLexer(text), true
	for l.skipBlanks(); !l.done(); l.skipBlanks() {
		kind, size := l.scan(false)
		first := text[l.start]
		if kind == strayToken && strings.IndexByte("'\"`", first) >= 0 {
			return false
		}
		terminated = first == ';'
		l.advance(size)
	}
	return terminated
}
