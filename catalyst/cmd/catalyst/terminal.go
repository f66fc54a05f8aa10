package main

import (
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"

	"github.com/treekit/treekit/catalyst/rules/trace"
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// painter returns the palette for w under a value of --color, and a writer that lets its escapes
// through. That is only for package trace, which escapes the text of queries itself.
func painter(w io.Writer, when string) (io.Writer, trace.Palette) {
	terminal, onTerminal := w.(inertWriter)
	if onTerminal {
		w = terminal.to
	}
	wanted := onTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return w, trace.Palette(when == "always" || when == "auto" && wanted)
}

func printTrace(w io.Writer, t *trace.Trace, color string) error {
	return t.WriteText(painter(w, color))
}

// An inertWriter keeps the text of queries and data from controlling a terminal.
// Each write must hold whole characters.
type inertWriter struct{ to io.Writer }

func (w inertWriter) Write(p []byte) (int, error) {
	if _, err := io.WriteString(w.to, escapeControls(string(p), "\n\t")); err != nil {
		return 0, err
	}
	return len(p), nil
}

// escapeControls writes control characters, other than those to keep, as Go does: \n, \x1b.
func escapeControls(text, keep string) string {
	escaped := func(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune(keep, r) }
	if !strings.ContainsFunc(text, escaped) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if escaped(r) {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
