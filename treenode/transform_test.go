package treenode_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	. "github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/fixtures/zoo"
	"github.com/treekit/treekit/treenode"
)

func TestVisitOrder(t *testing.T) {
	tree := Plus(Minus(Num(1)), Num(2))
	down, up := []string{"Add", "Neg", "Lit 1", "Lit 2"}, []string{"Lit 1", "Neg", "Lit 2", "Add"}
	var seen []Expr
	note := func(e Expr) { seen = append(seen, e) }
	rule := func(e Expr) Expr { note(e); return e }
	for name, c := range map[string]struct {
		run  func()
		want []string
	}{
		"TransformDown":               {func() { treenode.TransformDown(tree, rule) }, down},
		"its name overrules BottomUp": {func() { treenode.TransformDown(tree, rule, treenode.BottomUp()) }, down},
		"TransformUp":                 {func() { treenode.TransformUp(tree, rule) }, up},
		"Foreach":                     {func() { treenode.Foreach(tree, note) }, down},
		"ForeachUp":                   {func() { treenode.ForeachUp(tree, note) }, up},
		"All":                         {func() { seen = slices.Collect(treenode.All[Expr](tree)) }, down},
		"All going up":                {func() { seen = slices.Collect(treenode.All[Expr](tree, treenode.BottomUp())) }, up},
	} {
		seen = nil
		c.run()
		assert.Equal(t, c.want, lines(seen), name)
	}
}

func TestDownGoesOnWithTheReplacementsChildren(t *testing.T) {
	pushNeg := func(n *Neg) Expr {
		if a, ok := n.Operand.(*Add); ok {
			return Plus(Minus(a.Left), Minus(a.Right))
		}
		return n
	}
	tree := Minus(Plus(Plus(Num(1), Num(2)), Num(3)))
	assert.Equal(t, Plus(Plus(Minus(Num(1)), Minus(Num(2))), Minus(Num(3))), treenode.TransformDown(tree, pushNeg))
	assert.Equal(t, Plus(Minus(Plus(Num(1), Num(2))), Minus(Num(3))), treenode.TransformUp(tree, pushNeg))

	normal, err := treenode.Normalize(tree, pushNeg)
	require.NoError(t, err)
	assert.Equal(t, treenode.TransformDown(tree, pushNeg), normal)
}

func TestNormalizeGivesUp(t *testing.T) {
	_, err := treenode.Normalize(Num(0), increment)
	require.ErrorIs(t, err, treenode.ErrNoFixedPoint)
	_, err = treenode.Normalize(Num(0), func(Lit) Expr { return nil })
	requireErrorAs[*treenode.RuleTypeError](t, err)
}

func TestARuleMayTakeANarrowerInterface(t *testing.T) {
	var labels []string
	treenode.Foreach[zoo.Node](&zoo.Pair{Left: leaf("a"), Right: zoo.Number(1)}, func(n zoo.Named) { labels = append(labels, n.Label()) })
	assert.Equal(t, []string{"a"}, labels)
}

func TestTryStopsAtTheFirstErrorAndReturnsItsInput(t *testing.T) {
	tree, tooBig := Total(Num(1), Num(2), Num(3)), errors.New("too big")
	for _, try := range []func(Expr, func(*Lit) (Expr, error), ...treenode.TransformOption) (Expr, error){
		treenode.TryTransformDown[Expr, *Lit, Expr], treenode.TryTransformUp[Expr, *Lit, Expr],
	} {
		calls := 0
		got, err := try(tree, func(l *Lit) (Expr, error) {
			if calls++; l.Value == 2 {
				return nil, tooBig
			}
			return increment(l), nil
		})
		assert.Same(t, tooBig, err)
		assert.Same(t, tree, got)
		assert.Equal(t, 2, calls)
	}
}

func TestBeforeAndAfter(t *testing.T) {
	got := treenode.TransformUpWithBeforeAndAfter(Minus(Num(1)), func(before, after Expr) Expr { return Total(before, after) })
	assert.Equal(t, Total(Minus(Num(1)), Minus(Total(Num(1), Num(1)))), got)
}

// anyLeaf has an Equal that would hide every change.
type anyLeaf struct{ zoo.Leaf }

func (*anyLeaf) Equal(*anyLeaf) bool { return true }

func TestOnlyAnIndistinguishableReplacementIsDropped(t *testing.T) {
	tag := treenode.NewTag[[]int]("tag")
	tagged := func(n int) zoo.Node { return treenode.WithTag(leaf("a"), tag, []int{n}) }
	below := func(n zoo.Node) zoo.Node { return &zoo.Pair{Left: n} }
	shared := leaf("a")
	for _, c := range []struct {
		why              string
		old, replacement zoo.Node
		dropped          bool
	}{
		{"a new list of the same nodes", &zoo.Lists{Items: []zoo.Node{shared}}, &zoo.Lists{Items: []zoo.Node{shared}}, true},
		{"another pointer to an equal node", below(leaf("a")), below(leaf("a")), false},
		{"NaN", &zoo.Leaf{Weight: math.NaN()}, &zoo.Leaf{Weight: math.NaN()}, true},
		{"an origin that it would inherit", treenode.WithOrigin(leaf("a"), at(1)), leaf("a"), true},
		{"tags that it would inherit", tagged(1), leaf("a"), true},
		{"equal tags", tagged(1), tagged(1), true},
		{"an other-copy field", leaf("a"), &zoo.Leaf{Name: "a", Note: "new"}, false},
		{"the sign of zero", &zoo.Leaf{}, &zoo.Leaf{Weight: math.Copysign(0, -1)}, false},
		{"nil against empty", &zoo.Lists{}, &zoo.Lists{Items: []zoo.Node{}}, false},
		{"a new tag", leaf("a"), tagged(1), false},
		{"a tag's value", tagged(1), tagged(2), false},
		{"a removed tag", tagged(1), treenode.WithoutTag(tagged(1), tag), false},
		{"a tag lower down", below(tagged(1)), below(leaf("a")), false},
		{"an origin of its own", leaf("a"), treenode.WithOrigin(leaf("a"), at(1)), false},
		{"what an Equal method ignores", &anyLeaf{*leaf("a")}, &anyLeaf{*leaf("b")}, false},
		{"a nil pointer", leaf("a"), (*zoo.Leaf)(nil), false},
	} {
		parent := below(c.old)
		got := treenode.MapChildren(parent, func(zoo.Node) zoo.Node { return c.replacement })
		assert.Equal(t, c.dropped, got == parent, c.why)
	}
}

func TestATraversalThatChangesNothingAllocatesNothing(t *testing.T) {
	tree, id, calls := Total(Chain(100), Balanced(4)), treenode.NewRuleID(), 0
	var containers zoo.Node = &zoo.Pair{Left: everyContainer().(zoo.Seq)[2], Right: everyContainer().(zoo.Seq)[4]}
	lits := treenode.PatternOf[*Lit]()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for name, traverse := range map[string]func(){
		"up":         func() { treenode.TransformUp(tree, func(l *Lit) Expr { calls++; return l }) },
		"down":       func() { treenode.TransformDown(tree, keep[Expr]) },
		"containers": func() { treenode.TransformUp(containers, func(n zoo.Named) zoo.Node { return n }) },
		"try":        func() { _, _ = treenode.TryTransformUp(tree, func(l *Lit) (Expr, error) { calls++; return l, nil }) },
		"options": func() {
			treenode.TransformUp(tree, keep[Expr], treenode.WithRuleID(id), treenode.WithContext(ctx),
				treenode.WithPruning(func(b treenode.PatternBits) bool { return b.ContainsAnyPattern(lits) }))
		},
		"children": func() { treenode.MapChildren(tree, keep[Expr]) },
		"each child": func() {
			for range treenode.EachChild(tree) {
				calls++
			}
		},
		"containing": func() { treenode.TransformUp(tree, keep[Expr], treenode.Containing[*Lit]()) },
		"foreach":    func() { treenode.Foreach(tree, func(Expr) { calls++ }) },
		"all": func() {
			for range treenode.All[*Lit](tree) {
				calls++
			}
		},
		"exists": func() { treenode.Exists(tree, func(l *Lit) bool { return l.Value > calls }) },
	} {
		assert.Zero(t, testing.AllocsPerRun(10, traverse), name)
	}
}

func TestAContextEndsATraversal(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	calls := 0
	_, err := treenode.TryTransformUp(Balanced(12), func(l *Lit) (Expr, error) {
		calls++
		cancel()
		return l, nil
	}, treenode.WithContext(ctx))
	require.ErrorIs(t, err, context.Canceled)
	assert.Less(t, calls, 256)
}

func TestAContextIsAskedAfterEachChange(t *testing.T) {
	for _, order := range [][]treenode.TransformOption{nil, {treenode.BottomUp()}} {
		ctx, cancel := context.WithCancel(t.Context())
		calls := 0
		_, err := treenode.TryTransform(Balanced(12), func(*Lit) (Expr, error) {
			calls++
			cancel()
			return Num(-1), nil
		}, append(order, treenode.WithContext(ctx))...)
		require.ErrorIs(t, err, context.Canceled)
		assert.Equal(t, 1, calls)
	}
}

func TestARuleSeesEachLeafOfAListOnceWhateverLiesBetween(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var items, want []zoo.Node
		var seen, leaves string
		for _, item := range rapid.StringMatching(`[abcX0n]{0,12}`).Draw(t, "items") {
			before := map[rune]zoo.Node{'X': zoo.Number(1), '0': nil, 'n': (*zoo.Leaf)(nil)}[item]
			after := before
			if item >= 'a' && item <= 'c' {
				before, after, leaves = leaf(string(item)), leaf(strings.ReplaceAll(string(item), "b", "B")), leaves+string(item)
			}
			items, want = append(items, before), append(want, after)
		}
		got := treenode.TransformUp[zoo.Node](&zoo.Lists{Items: items}, func(l *zoo.Leaf) zoo.Node {
			if seen += l.Name; l.Name == "b" {
				return upper(l)
			}
			return l
		})
		assert.Equal(t, leaves, seen)
		assert.Equal(t, &zoo.Lists{Items: want}, got)
	})
}
