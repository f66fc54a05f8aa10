// Package compiler is the code of the second tutorial: a small language, its optimizer and its lowering.
package compiler

import "github.com/treekit/treekit/treenode"

// The three families.
type (
	// Stmt is a statement.
	Stmt interface{ isStmt() }
	// Expr is an expression.
	Expr interface{ isExpr() }
	// Type is the type of an expression.
	Type interface{ isType() }
)

type (
	stmt struct{ treenode.Base[Stmt] }
	expr struct{ treenode.Base[Expr] }
	typ  struct{ treenode.Base[Type] }
)

func (*stmt) isStmt() {}
func (*expr) isExpr() {}
func (*typ) isType()  {}

type (
	// Block runs its statements in order.
	Block struct {
		stmt
		Stmts []Stmt
	}
	// Print prints a number.
	Print struct {
		stmt
		Value Expr
	}

	// Lit is a number.
	Lit struct {
		expr
		Value int
	}
	// Var is a use of a name.
	Var struct {
		expr
		Name string
	}
	// Bin is +, - or *.
	Bin struct {
		expr
		Op          string
		Left, Right Expr
	}
	// Let is let Name = Value in Body.
	Let struct {
		expr
		Name        string
		Value, Body Expr
	}
	// Lambda is a function of one argument.
	Lambda struct {
		expr
		Name  string
		Takes Type
		Body  Expr
	}
	// Apply calls a function.
	Apply struct {
		expr
		Func, Arg Expr
	}

	// IntType is the type of numbers.
	IntType struct{ typ }
	// FuncType is the type of functions.
	FuncType struct {
		typ
		From, To Type
	}
)

func num(value int) Expr    { return &Lit{Value: value} }
func name(name string) Expr { return &Var{Name: name} }
func plus(a, b Expr) Expr   { return &Bin{Op: "+", Left: a, Right: b} }
func minus(a, b Expr) Expr  { return &Bin{Op: "-", Left: a, Right: b} }
func times(a, b Expr) Expr  { return &Bin{Op: "*", Left: a, Right: b} }

// One node of each type, for loading and for generating.
var (
	stmts = []Stmt{&Block{}, &Print{}}
	exprs = []Expr{&Lit{}, &Var{}, &Bin{Op: "+"}, &Bin{Op: "-"}, &Bin{Op: "*"}, &Let{}, &Lambda{}, &Apply{}}
	types = []Type{&IntType{}, &FuncType{}}
)

// Save returns a program as JSON.
func Save(program Stmt) (string, error) { return treenode.ToJSON(program) }

// Load is the way back.
func Load(text string) (Stmt, error) {
	return treenode.FromJSON(text, stmts, treenode.WithTypes(exprs), treenode.WithTypes(types))
}
