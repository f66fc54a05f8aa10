package recipes

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/treenode"
)

type (
	Stmt interface{ isStmt() }
	Expr interface{ isExpr() }
	Type interface{ isType() }

	Declare struct {
		treenode.Base[Stmt]
		Name  string
		Type  Type
		Value Expr
	}
	Func struct {
		treenode.Base[Expr]
		Body []Stmt
	}
	Number struct {
		treenode.Base[Expr]
		Value int
	}
	Array struct {
		treenode.Base[Type]
		Length Expr
		Of     Type
	}
	Named struct {
		treenode.Base[Type]
		Name string
	}
)

func (*Declare) isStmt() {}
func (*Func) isExpr()    {}
func (*Number) isExpr()  {}
func (*Array) isType()   {}
func (*Named) isType()   {}

func expandAliases(program []Stmt, aliases map[string]Type) []Stmt {
	return treenode.TransformUp(program, func(n *Named) Type {
		if meaning, ok := aliases[n.Name]; ok {
			return meaning
		}
		return n
	})
}

func TestThreeFamiliesHoldEachOther(t *testing.T) {
	programOf := func(element Type) []Stmt {
		inner := &Declare{Name: "y", Type: &Array{Length: &Number{Value: 2}, Of: element}}
		return []Stmt{&Declare{Name: "f", Value: &Func{Body: []Stmt{inner}}}, &Declare{Name: "x", Value: &Number{Value: 1}}}
	}
	program, pair := programOf(&Named{Name: "pair"}), &Array{Length: &Number{Value: 2}, Of: &Named{Name: "int"}}
	expanded := expandAliases(program, map[string]Type{"pair": pair})
	assert.Equal(t, programOf(pair), expanded)
	assert.Same(t, program[1], expanded[1])
	assert.Len(t, all[*Number](expanded), 3)
	assert.Equal(t, program[0].(*Declare).Value.(*Func).Body, treenode.Children(program[0]))
}
