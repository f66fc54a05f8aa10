package treetest_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/fixtures/relation"
	"github.com/treekit/treekit/fixtures/zoo"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/treetest"
)

var fewSamples = treetest.Runs(200)

func TestShrinkEmptiesEveryContainer(t *testing.T) {
	trees := treetest.Trees(zoo.Prototypes(), treetest.MinNodes(30), treetest.AllowSharing())
	for name, nodes := range map[string]int{"Lists": 3, "Maps": 1, "Optional": 2, "Records": 6, "Linked": 2, "Narrow": 3, "Private": 2, "Seq": 1, "Dict": 1} {
		has := func(tree zoo.Node) bool {
			return treenode.Exists(tree, func(n zoo.Node) bool { return treenode.NodeName(n) == name })
		}
		small := treetest.Shrink(trees.Filter(has).Example(1), trees, has, treetest.Runs(50))
		assert.Equal(t, name, treenode.NodeName(small))
		assert.Equal(t, nodes, size(small), treetest.Source(small))
	}
}

func TestShrinkGoesThroughExpressionsAndSubqueries(t *testing.T) {
	hasJoinInSubquery := func(p relation.Plan) bool {
		return treenode.Exists(p, func(f *relation.Filter) bool { return treenode.Contains[*relation.Join](f.Condition) })
	}
	small := treetest.Shrink(plans(treetest.MinNodes(60)).Filter(hasJoinInSubquery).Example(1), plans(), hasJoinInSubquery, fewSamples)
	scan := &relation.Scan{Table: "a"}
	treetest.Equal[relation.Plan](t, &relation.Filter{Condition: &relation.Exists{Plan: &relation.Join{Left: scan, Right: scan}}, Child: scan}, small)
}

func TestShrinkKeepsEqualSubtreesEqual(t *testing.T) {
	half := func() arith.Expr { return arith.Times(arith.Chain(9), arith.Minus(arith.Name("b"))) }
	small := treetest.Shrink(arith.Plus(half(), half()), nil, func(e arith.Expr) bool {
		a, ok := e.(*arith.Add)
		return ok && product.Equal(a.Left, a.Right)
	})
	treetest.Equal(t, arith.Plus(arith.Num(0), arith.Num(0)), small)
}

func TestShrinkKeepsSharingThatMatters(t *testing.T) {
	tree := arith.Num(1)
	for range 60 {
		tree = arith.Plus(tree, tree)
	}
	small := treetest.Shrink(tree, nil, func(e arith.Expr) bool {
		a, ok := e.(*arith.Add)
		return ok && a.Left == a.Right
	})
	assert.Equal(t, 3, size(small))
	assert.True(t, hasSharing(small))
}

func TestShrinkUsesOnlyWhatTheGeneratorMakes(t *testing.T) {
	odd := rapid.Map(rapid.IntRange(5, 200), func(n int) int { return 2*n + 1 })
	trees := treetest.Trees([]arith.Expr{&arith.Lit{}, &arith.Sum{}}, treetest.ForType(odd), treetest.Items(2, 5))
	small := treetest.Shrink(arith.Total(arith.Num(399), arith.Num(77), arith.Num(201)), trees, func(e arith.Expr) bool {
		sum, ok := e.(*arith.Sum)
		return ok && treenode.Exists[arith.Expr](sum, func(l *arith.Lit) bool { return l.Value > 30 })
	}, fewSamples)
	assert.ElementsMatch(t, []int{11, 31}, treenode.Map(small, func(l *arith.Lit) int { return l.Value }))
}

func TestShrinkClearsSlotsOnlyIfTheGeneratorDoes(t *testing.T) {
	tree, isAdd := arith.Chain(3), treenode.Contains[*arith.Add, arith.Expr]
	assert.Equal(t, 3, size(treetest.Shrink(tree, exprs(), isAdd, fewSamples)))
	assert.Equal(t, 1, size(treetest.Shrink(tree, exprs(treetest.AllowNil()), isAdd, fewSamples)))
}

type call struct {
	Name string
	Args []*call
}

func TestShrinkKeepsTheArityOfAPrototype(t *testing.T) {
	trees := treetest.Trees([]*call{{Name: "x"}, {Name: "if", Args: make([]*call, 3)}}, treetest.Items(0, 0))
	isIf := func(c *call) bool { return c.Name == "if" }
	hasArgs := func(c *call) bool { return len(c.Args) > 0 }
	for _, fails := range []func(*call) bool{isIf, hasArgs} {
		small := treetest.Shrink(trees.Filter(isIf).Example(1), trees, fails, fewSamples)
		treetest.Equal(t, &call{"if", []*call{{Name: "x"}, {Name: "x"}, {Name: "x"}}}, small)
	}
}

func TestShrinkWithStepsOfYourOwn(t *testing.T) {
	halve := treetest.ShrinkWith(func(l *arith.Lit) []arith.Expr {
		return []arith.Expr{nil, arith.Num(l.Value / 2), arith.Num(l.Value - 1)}
	})
	small := treetest.Shrink(arith.Minus(arith.Num(100_000)), nil, func(e arith.Expr) bool { return arith.Eval(e, nil) < -776 }, halve)
	treetest.Equal(t, arith.Minus(arith.Num(777)), small)
}

func TestShrinkThroughAFamilyThatNoBaseNames(t *testing.T) {
	type pair = product.Tuple2[string, arith.Expr]
	hasNeg := func(p pair) bool { return treenode.Contains[*arith.Neg](p.Second) }
	large := pair{First: "q", Second: arith.Plus(arith.Chain(5), arith.Minus(arith.Chain(5)))}
	assert.Equal(t, size(large.Second), size(treetest.Shrink(large, nil, hasNeg).Second))
	assert.Equal(t, 2, size(treetest.Shrink(large, nil, hasNeg, treetest.Through[arith.Expr]()).Second))
}

func TestShrinkLeavesItsInputAlone(t *testing.T) {
	tree := arith.Chain(5)
	assert.Same(t, tree, treetest.Shrink(tree, nil, func(arith.Expr) bool { return false }))
	small := treetest.Shrink(tree, nil, func(e arith.Expr) bool {
		e.(*arith.Add).Left = nil // and panics on any other node
		return true
	})
	treetest.Equal(t, arith.Chain(5), tree)
	treetest.Equal(t, arith.Plus(arith.Num(0), arith.Num(0)), small)
}

func TestShrinkRefusesACycle(t *testing.T) {
	loop := zoo.Seq{nil}
	loop[0] = loop
	var cycle *treenode.CycleError
	require.ErrorAs(t, recovered(func() { treetest.Shrink[zoo.Node](loop, nil, func(zoo.Node) bool { return true }) }), &cycle)
}

// needles are large trees with one Neg in the middle.
var needles = map[string]func(nodes int) arith.Expr{
	"chain": func(nodes int) arith.Expr {
		tree := arith.Minus(arith.Chain(nodes / 4))
		for i := range nodes / 4 {
			tree = arith.Plus(tree, arith.Num(i))
		}
		return tree
	},
	"list": func(nodes int) arith.Expr {
		terms := make([]arith.Expr, nodes)
		for i := range terms {
			terms[i] = arith.Num(i)
		}
		terms[nodes/2] = arith.Minus(arith.Num(1))
		return arith.Total(terms...)
	},
	"generated": func(nodes int) arith.Expr {
		trees := exprs(treetest.MinNodes(nodes/2), treetest.MaxNodes(nodes/2), treetest.Weight[*arith.Neg](0))
		return arith.Plus(trees.Example(1), arith.Times(arith.Minus(trees.Example(2)), arith.Num(1)))
	},
}

func TestShrinkTakesFewStepsOnLargeTrees(t *testing.T) {
	for name, needle := range needles {
		tries := 0
		small := treetest.Shrink(needle(2000), nil, func(e arith.Expr) bool {
			tries++
			return treenode.Contains[*arith.Neg](e)
		})
		assert.Equal(t, 2, size(small), name)
		assert.Less(t, tries, 200, name)
	}
}

func BenchmarkCheckMeaning(b *testing.B) {
	for _, nodes := range []int{30, 300} {
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			for b.Loop() {
				require.True(b, treetest.CheckMeaning(&spy{}, exprs(treetest.MaxNodes(nodes)), sound(), values, treetest.Seed(1)))
			}
		})
	}
}
