package treenode_test

import (
	"iter"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/fixtures/zoo"
	"github.com/treekit/treekit/treenode"
)

// choices replaces each variable with the numbers that the table gives.
func choices(table map[string][]Expr) func(*Var) iter.Seq[Expr] {
	return func(v *Var) iter.Seq[Expr] {
		if alternatives, ok := table[v.Name]; ok {
			return slices.Values(alternatives)
		}
		return nil
	}
}

func TestMultiTransformDown(t *testing.T) {
	a, b, c := Name("a"), Name("b"), Name("c")
	for _, test := range []struct {
		why   string
		table map[string][]Expr
		want  []Expr
	}{
		{"no alternatives give the tree itself", nil, []Expr{Total(a, Num(0), b)}},
		{"the first child varies fastest", map[string][]Expr{"a": {Num(1), Num(2)}, "b": {Num(3), b}}, []Expr{
			Total(Num(1), Num(0), Num(3)), Total(Num(2), Num(0), Num(3)), Total(Num(1), Num(0), b), Total(Num(2), Num(0), b),
		}},
		{"an alternative's children have alternatives", map[string][]Expr{"a": {Minus(c), Num(3)}, "c": {Num(1), Num(2)}}, []Expr{
			Total(Minus(Num(1)), Num(0), b), Total(Minus(Num(2)), Num(0), b), Total(Num(3), Num(0), b),
		}},
		{"an empty list rules out the tree", map[string][]Expr{"a": {Num(1)}, "b": {}}, nil},
		{"or only one alternative", map[string][]Expr{"a": {Minus(c), Num(3)}, "c": {}}, []Expr{Total(Num(3), Num(0), b)}},
	} {
		assert.Equal(t, test.want, slices.Collect(treenode.MultiTransformDown(Total(a, Num(0), b), choices(test.table))), test.why)
	}
}

func TestMultiTransformDownIsLazy(t *testing.T) {
	running := 0
	naturals := func(*Var) iter.Seq[Expr] {
		return func(yield func(Expr) bool) {
			running++
			defer func() { running-- }()
			for i := 0; yield(Num(i)); i++ {
			}
		}
	}
	var sums []int
	for tree := range treenode.MultiTransformDown(treenode.WithOrigin(Plus(Name("a"), Name("b")), at(1)), naturals) {
		assert.Equal(t, at(1), treenode.OriginOf(tree))
		if sums = append(sums, Eval(tree, nil)); len(sums) == 3 {
			break
		}
	}
	assert.Equal(t, []int{0, 1, 2}, sums)
	assert.Zero(t, running, "every sequence was stopped")
}

func TestMultiTransformDownMarksOnlyNodesWithoutAlternatives(t *testing.T) {
	id, with, without := treenode.NewRuleID(), Name("a"), Minus(Name("b"))
	tree := Plus(with, without)
	for range 2 {
		all := treenode.MultiTransformDown(tree, choices(map[string][]Expr{"a": {with, Num(1)}}), treenode.WithRuleID(id))
		assert.Len(t, slices.Collect(all), 2)
	}
	assert.True(t, treenode.IsRuleIneffective(without, id))
	assert.False(t, treenode.IsRuleIneffective(with, id))
	assert.False(t, treenode.IsRuleIneffective(tree, id))
}

func TestMultiTransformDownEntersInnerTreesOnRequest(t *testing.T) {
	var tree zoo.Node = &zoo.Tagged{Inner: leaf("a")}
	both := func(l *zoo.Leaf) iter.Seq[zoo.Node] { return slices.Values([]zoo.Node{l, upper(l)}) }
	assert.Equal(t, []zoo.Node{tree, &zoo.Tagged{Inner: leaf("A")}},
		slices.Collect(treenode.MultiTransformDown(tree, both, treenode.WithInnerTrees[zoo.Node]())))
}

func TestMultiTransformDownPrunesTheSharedSubtreesOfANewTree(t *testing.T) {
	shared := doubled(Num(1), 60)
	trees := slices.Collect(treenode.MultiTransformDown[Expr](Plus(shared, Minus(Num(2))), func(*Neg) iter.Seq[Expr] {
		return slices.Values([]Expr{Num(3), Num(4)})
	}))
	assert.Len(t, trees, 2)
}
