package main

import (
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/treekit/treekit/catalyst/rules/trace"
	"github.com/treekit/treekit/treenode"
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
	if _, err := io.WriteString(w.to, escapeControls(string(p))); err != nil {
		return 0, err
	}
	return len(p), nil
}

// escapeControls is treenode.Printable for a text whose line breaks and tabs are to stay.
func escapeControls(text string) string {
	var b strings.Builder
	for {
		end := strings.IndexAny(text, "\n\t")
		if end < 0 {
			return b.String() + treenode.Printable(text)
		}
		b.WriteString(treenode.Printable(text[:end]))
		b.WriteByte(text[end])
		text = text[end+1:]
	}
}

// displayWidth returns how many columns of a terminal a text without control characters takes.
func displayWidth(text string) int {
	if utf8.RuneCountInString(text) == len(text) {
		return len(text)
	}
	return uniseg.StringWidth(text)
}
