package files

import (
	"bytes"

	"golang.org/x/text/transform"
)

// quoteUnescaper rewrites the escapes that Spark writes inside quoted fields, \" and
// \\, to the form that encoding/csv reads: "" and \.
type quoteUnescaper struct {
	separator rune
	quoted    bool
	// midField says that an unquoted field has begun, in which a quote opens nothing.
	midField bool
}

func (u *quoteUnescaper) Reset() { u.quoted, u.midField = false, false }

func (u *quoteUnescaper) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	separator := []byte(string(u.separator))
	if !u.quoted { // The whole lines before the first quote stay as they are.
		plain, _, _ := bytes.Cut(src[:min(len(src), len(dst))], []byte(`"`))
		read = copy(dst, plain[:bytes.LastIndexByte(plain, '\n')+1])
		written, u.midField = read, u.midField && read == 0
	}
	for read < len(src) {
		rest := src[read:]
		if len(rest) < max(2, len(separator)) && !atEOF {
			return written, read, transform.ErrShortSrc
		}
		if len(dst)-written < max(2, len(separator)) {
			return written, read, transform.ErrShortDst
		}
		out, used := rest[:1], 1
		switch c := rest[0]; {
		case u.quoted && bytes.HasPrefix(rest, []byte(`\"`)):
			out, used = []byte(`""`), 2
		case u.quoted && bytes.HasPrefix(rest, []byte(`\\`)):
			used = 2
		case c == '"' && !u.midField:
			u.quoted = !u.quoted
		case u.quoted:
		case bytes.HasPrefix(rest, separator):
			out, used, u.midField = separator, len(separator), false
		case c != ' ':
			u.midField = c != '\n'
		}
		written, read = written+copy(dst[written:], out), read+used
	}
	return written, read, nil
}
