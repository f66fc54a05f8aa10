//go:build exercise

package main

import "github.com/treekit/treekit/catalyst"

// register adds the function initial to the session.
func register(session *catalyst.Session) error {
	// Any Go func can be given to session.Functions().RegisterFunc.
	return nil
}
