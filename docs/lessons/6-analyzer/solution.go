//go:build !exercise

package main

import "github.com/treekit/treekit/catalyst"

// register adds the function initial to the session.
func register(session *catalyst.Session) error {
	return session.Functions().RegisterFunc("initial", func(text string) string {
		for _, first := range text {
			return string(first)
		}
		return ""
	})
}
