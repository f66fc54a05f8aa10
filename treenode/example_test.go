package treenode_test

import (
	"fmt"
	"iter"
	"slices"

	. "github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/treenode"
)

func ExampleTransformUp() {
	tree := Plus(Name("x"), Plus(Num(1), Plus(Num(2), Num(3))))
	folded := treenode.TransformUp(tree, func(a *Add) Expr {
		l, lok := a.Left.(*Lit)
		r, rok := a.Right.(*Lit)
		if lok && rok {
			return Num(l.Value + r.Value)
		}
		return a
	})
	fmt.Print(treenode.TreeString(folded))
	// Output:
	// Add
	// :- Var x
	// +- Lit 6
}

func ExampleRewrite() {
	flat, err := treenode.Rewrite(Total(Num(1), Total(Num(2), Num(3))), func(c *treenode.Cursor[Expr], s *Sum) (Expr, error) {
		if c.InList() {
			fmt.Println("flattening", c.Path())
			c.Delete()
			c.InsertAfter(s.Terms...)
		}
		return s, nil
	}, treenode.BottomUp())
	fmt.Print(treenode.TreeString(flat), err)
	// Output:
	// flattening Terms[1]
	// Sum
	// :- Lit 1
	// :- Lit 2
	// +- Lit 3
	// <nil>
}

func ExampleAll() {
	for v := range treenode.All[*Var](Plus(Name("x"), Times(Num(2), Name("y")))) {
		fmt.Println(v.Name)
	}
	// Output:
	// x
	// y
}

func ExampleFold() {
	postfix := treenode.Fold(Plus(Num(1), Minus(Name("x"))), func(e Expr, operands [][]string) []string {
		return append(slices.Concat(operands...), treenode.SimpleString(e))
	})
	fmt.Printf("%q\n", postfix)
	// Output: ["Lit 1" "Var x" "Neg" "Add"]
}

func ExampleMultiTransformDown() {
	for tree := range treenode.MultiTransformDown(Plus(Name("x"), Times(Num(10), Name("y"))), func(*Var) iter.Seq[Expr] {
		return slices.Values([]Expr{Num(1), Num(2)})
	}) {
		fmt.Println(Eval(tree, nil))
	}
	// Output:
	// 11
	// 12
	// 21
	// 22
}

func ExampleWithPruning() {
	var counts treenode.Counts
	wanted := treenode.ContainsAny(treenode.PatternOf[*Neg](), treenode.PatternOf[*Mul]())
	treenode.TransformUp(Plus(Balanced(16), Minus(Name("x"))), func(e Expr) Expr { return e },
		treenode.WithPruning(wanted), treenode.WithCounts(&counts))
	fmt.Printf("%+v\n", counts)
	// Output: {Visited:2 Pruned:2 Ineffective:0}
}

func ExampleDiff() {
	for _, d := range treenode.Diff(Plus(Num(1), Minus(Num(2))), Plus(Num(1), Minus(Name("x")))) {
		fmt.Printf("%s: %s, %s\n", d.Path(), treenode.SimpleString(d.Left), treenode.SimpleString(d.Right))
	}
	// Output: Right.Operand: Lit 2, Var x
}

func ExampleLazy() {
	var (
		cached treenode.Lazy[int]
		size   func(Expr) int
	)
	size = func(e Expr) int {
		return cached.Get(e, func() int {
			total := 1
			for _, child := range treenode.Children(e) {
				total += size(child)
			}
			return total
		})
	}
	tree := Num(1)
	for range 29 {
		tree = Plus(tree, tree)
	}
	fmt.Println(size(tree))
	// Output: 1073741823
}
