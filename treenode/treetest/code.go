package treetest

import (
	"cmp"
	"fmt"
	"strings"
)

// A code is an expression: an opening text, a list of items and a closing text.
type code struct {
	open, end string
	items     []*code
	separator string // between items on one line, if not a comma
	// tight items stay on the line of the opening text, as those of a key and its value do.
	tight bool
}

func word(format string, args ...any) *code { return &code{open: fmt.Sprintf(format, args...)} }

func wrap(open, end string, items ...*code) *code {
	return &code{open: open, end: end, items: items, tight: true}
}

// room returns what is left of width after c is written on one line. It stops counting below 0.
func (c *code) room(width int) int {
	width -= len(c.open) + len(c.end) + 2*max(len(c.items)-1, 0)
	for i := 0; i < len(c.items) && width >= 0; i++ {
		width = c.items[i].room(width)
	}
	return width
}

func (c *code) write(b *strings.Builder, indent int) {
	const width, deepestIndent = 80, 32
	b.WriteString(c.open)
	if c.tight || len(c.items) == 0 || indent == deepestIndent || c.room(width) >= 0 {
		for i, item := range c.items {
			if i > 0 {
				b.WriteString(cmp.Or(c.separator, ", "))
			}
			item.write(b, indent)
		}
	} else {
		newline := "\n" + strings.Repeat("\t", indent)
		for _, item := range c.items {
			b.WriteString(newline + "\t")
			item.write(b, indent+1)
			b.WriteByte(',')
		}
		b.WriteString(newline)
	}
	b.WriteString(c.end)
}
