// Package bigsql writes the long and the deep queries with which tests hold each stage to its limits.
package bigsql

import (
	"strconv"
	"strings"
)

// Repeat joins n copies of a text. Each @ in it becomes the copy's number, from 0, and each ^ the next.
func Repeat(n int, text, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(strings.ReplaceAll(text, "@", strconv.Itoa(i)), "^", strconv.Itoa(i+1))
	}
	return strings.Join(parts, separator)
}

// Nest puts a text inside itself, at each $, with the core at the bottom.
func Nest(depth int, text, core string) string {
	for range depth {
		core = strings.ReplaceAll(text, "$", core)
	}
	return core
}
