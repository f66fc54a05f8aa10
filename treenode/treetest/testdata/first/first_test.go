// Package first holds a test that fails on purpose, and that docs/property-testing.md begins with.
package first

import (
	"testing"

	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/treetest"
)

type Expr interface{ isExpr() }

type Lit struct {
	treenode.Base[Expr]
	Value int
}

type Add struct {
	treenode.Base[Expr]
	Left, Right Expr
}

type Mul struct {
	treenode.Base[Expr]
	Left, Right Expr
}

func (*Lit) isExpr() {}
func (*Add) isExpr() {}
func (*Mul) isExpr() {}

func eval(e Expr) int {
	switch e := e.(type) {
	case *Add:
		return eval(e.Left) + eval(e.Right)
	case *Mul:
		return eval(e.Left) * eval(e.Right)
	}
	return e.(*Lit).Value
}

func distribute(m *Mul) Expr {
	if sum, ok := m.Right.(*Add); ok {
		return &Add{Left: &Mul{Left: m.Left, Right: sum.Left}, Right: sum.Right}
	}
	return m
}

func TestDistribute(t *testing.T) {
	treetest.CheckMeaning(t, treetest.Trees([]Expr{&Lit{}, &Add{}, &Mul{}}), treetest.Up(distribute), eval)
}
