// The program of lesson 3: transformDown and transformUp.
package main

import (
	"fmt"

	"github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/treenode"
)

func fold(a *arith.Add) arith.Expr {
	l, lok := a.Left.(*arith.Lit)
	r, rok := a.Right.(*arith.Lit)
	if lok && rok {
		return arith.Num(l.Value + r.Value)
	}
	return a
}

func main() {
	tree := arith.Plus(arith.Plus(arith.Num(1), arith.Num(2)), arith.Num(3))
	fmt.Print("down:\n", treenode.TreeString(treenode.TransformDown(tree, fold)))
	fmt.Print("up:\n", treenode.TreeString(treenode.TransformUp(tree, fold)))

	rebuilt := treenode.TransformUp(tree, func(l *arith.Lit) arith.Expr { return arith.Num(l.Value) })
	fmt.Println("the same object:", rebuilt == tree)
}
