package treenode_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	. "github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/fixtures/zoo"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
)

func leaf(name string) *zoo.Leaf { return &zoo.Leaf{Name: name} }

func upper(l *zoo.Leaf) zoo.Node { return leaf(strings.ToUpper(l.Name)) }

func increment(l *Lit) Expr { return Num(l.Value + 1) }

func keep[N Expr](n N) Expr { return n }

// names joins the names of the leaves, in the order in which they are visited.
func names(n zoo.Node) string {
	return strings.Join(treenode.Map(n, func(l *zoo.Leaf) string { return l.Name }), "")
}

// lines returns the nodes' lines.
func lines(nodes []Expr) (texts []string) {
	for _, n := range nodes {
		texts = append(texts, treenode.SimpleString(n))
	}
	return texts
}

// doubled returns a tree of 2^levels copies of e, made of only levels more nodes.
func doubled(e Expr, levels int) Expr {
	for range levels {
		e = Plus(e, e)
	}
	return e
}

// panicOf returns the error that f panics with, or nil.
func panicOf(f func()) (err error) {
	defer func() { err, _ = recover().(error) }()
	f()
	return nil
}

func errorAs[E error](t *testing.T, err error) E {
	t.Helper()
	var typed E
	require.ErrorAs(t, err, &typed)
	return typed
}

func requireErrorAs[E error](t *testing.T, err error) {
	t.Helper()
	require.ErrorAs(t, err, new(E))
}

func at(line int) treenode.Origin { return treenode.Origin{Line: line, Column: 1} }

// counted returns what a bottom-up rewrite that changes nothing visits and skips.
func counted[T, N any](tree T, opts ...treenode.TransformOption) (counts treenode.Counts) {
	treenode.TransformUp(tree, func(n N) T { return any(n).(T) }, treenode.Combine(opts...), treenode.WithCounts(&counts))
	return counts
}

// everyContainer has the leaves a to z in order, and others that are no children.
func everyContainer() zoo.Node {
	var pointee zoo.Node = leaf("n")
	return zoo.Seq{
		&zoo.Pair{Left: leaf("a"), Right: (*zoo.Leaf)(nil)},
		&zoo.Narrow{Leaf: leaf("b"), Named: leaf("c"), All: []zoo.Named{nil, leaf("d")}},
		&zoo.Lists{Items: []zoo.Node{leaf("e"), nil}, Rows: [][]zoo.Node{nil, {leaf("f")}}, Corner: [2]zoo.Node{1: leaf("g")}, Own: zoo.NodeList{leaf("h")}},
		&zoo.Maps{ByName: map[string]zoo.Node{"2": leaf("j"), "1": leaf("i"), "3": nil}, Groups: zoo.Groups{-1: {leaf("k")}}},
		&zoo.Optional{
			Maybe: product.Some[zoo.Node](leaf("l")), Pointer: &pointee,
			Pair: product.Some(product.Tuple2[string, zoo.Node]{First: "key", Second: leaf("m")}),
		},
		&zoo.Records{
			Operands: zoo.Operands{First: leaf("o")}, Cases: []zoo.Case{{Label: "one", Then: leaf("p")}},
			Default: &zoo.Case{When: leaf("q")}, Triple: product.Tuple3[zoo.Node, int, zoo.Node]{Second: 7, Third: leaf("r")},
		},
		&zoo.Linked{List: &zoo.Cell{Head: leaf("s"), Tail: &zoo.Cell{Head: leaf("t")}}},
		zoo.NewPrivate(leaf("u"), leaf("v")),
		&zoo.Tagged{Skipped: leaf("-"), Inner: leaf("-"), Carried: leaf("-"), Dynamic: leaf("w"), Payload: 1},
		&zoo.Bare{Child: zoo.Value{Child: leaf("x")}},
		zoo.Boxed{Pair: &zoo.Pair{Left: leaf("y"), Right: zoo.Boxed{}}},
		zoo.Dict{"k": leaf("z"), "n": zoo.Number(1)},
	}
}
