package treenode_test

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/fixtures/zoo"
	"github.com/treekit/treekit/treenode"
)

func TestARulesTypePrunes(t *testing.T) {
	tree := Plus(Balanced(10), Minus(Name("x")))
	assert.Equal(t, treenode.Counts{Visited: 3, Pruned: 1}, counted[Expr, *Var](tree))
	assert.Equal(t, treenode.Counts{Visited: 2050}, counted[Expr, *Var](tree, treenode.WithoutPruning()))
	assert.Equal(t, treenode.Counts{Visited: 2050}, counted[Expr, Expr](tree))
}

func TestWithPruning(t *testing.T) {
	tree := Total(Plus(Num(1), Name("x")), Minus(Num(2)), Num(3))
	lits, vars, negs := treenode.PatternOf[*Lit](), treenode.PatternOf[*Var](), treenode.PatternOf[*Neg]()
	assert.Equal(t, treenode.Counts{Visited: 2, Pruned: 4}, counted[Expr, Expr](tree, treenode.WithPruning(treenode.ContainsAll(lits, vars))))
	assert.Equal(t, treenode.Counts{Visited: 4, Pruned: 3}, counted[Expr, Expr](tree, treenode.WithPruning(treenode.ContainsAny(vars, negs))))
	assert.Equal(t, treenode.Counts{Visited: 3, Pruned: 3}, counted[Expr, Expr](tree, treenode.Containing[*Var]()))
	assert.Equal(t, []string{"Add", "Lit", "Neg", "Sum", "Var"}, treenode.PatternsOf(tree).Names())
	assert.Equal(t, "Lit", lits.String())
	assert.False(t, treenode.PatternsOf(tree).ContainsPattern(treenode.Pattern{}))
	assert.Empty(t, treenode.Pattern{}.String())
}

// flagged declares whichever patterns it is given.
type flagged struct {
	zoo.Pair
	patterns []treenode.Pattern `product:"-"`
}

func (f *flagged) NodePatterns() []treenode.Pattern { return f.patterns }

func TestPatternSetsAreExactPastAnyNumberOfWords(t *testing.T) {
	patterns := make([]treenode.Pattern, 700)
	var tree zoo.Node
	for i := range patterns {
		if patterns[i] = treenode.NewPattern(fmt.Sprint(i)); i%3 == 0 {
			tree = &flagged{zoo.Pair{Left: tree}, patterns[i : i+1]}
		}
	}
	for i, p := range patterns {
		assert.Equal(t, i%3 == 0, treenode.PatternsOf(tree).ContainsPattern(p), i)
		assert.Equal(t, i%3 == 0, treenode.ContainsAny(patterns[1], p)(treenode.PatternsOf(tree)), i)
	}
}

// late and lateNode are met by one test only, so that it decides in which order.
type (
	late interface {
		zoo.Node
		isLate()
	}
	lateNode[T any] struct{ zoo.Leaf }
)

func (*lateNode[T]) isLate() {}

func TestTypesAndRulesMayBeMetInAnyOrder(t *testing.T) {
	var first, second zoo.Node = &zoo.Pair{Left: &lateNode[int]{}}, &zoo.Pair{Left: &lateNode[string]{}}
	require.False(t, treenode.Contains[*zoo.Leaf](first))
	for _, tree := range []zoo.Node{first, second} {
		assert.True(t, treenode.Exists(tree, func(late) bool { return true }))
	}
	assert.Equal(t, treenode.Counts{Pruned: 1}, counted[zoo.Node, late](&zoo.Pair{Left: leaf("a")}))
}

func TestAConditionOnAnInterfaceSeesTypesThatAreMetLater(t *testing.T) {
	hasLate := treenode.ContainsAny(treenode.PatternOf[*zoo.Pair](), treenode.PatternOf[late]())
	assert.True(t, hasLate(treenode.PatternsOf[zoo.Node](&lateNode[[7]bool]{})))
	assert.False(t, hasLate(treenode.PatternsOf[zoo.Node](leaf("a"))))
}

func TestNodesThatMayChangeAreNeverSkipped(t *testing.T) {
	bare, id := &zoo.Bare{}, treenode.NewRuleID()
	var tree zoo.Node = &zoo.Pair{Left: &zoo.Pair{Left: bare}, Right: &zoo.Pair{}}
	assert.Equal(t, treenode.Counts{Visited: 3, Pruned: 1}, counted[zoo.Node, *zoo.Leaf](tree, treenode.WithRuleID(id)))
	assert.False(t, treenode.Contains[*zoo.Leaf](tree))

	bare.Child = &zoo.Pair{Left: leaf("a")}
	assert.Equal(t, "A", names(treenode.TransformUp(tree, upper, treenode.WithRuleID(id))))
	assert.True(t, treenode.Contains[*zoo.Leaf](tree))
}

func TestACopyByAssignmentSeesNoCachesOrMarks(t *testing.T) {
	original, id, mark := &Neg{Operand: Name("x")}, treenode.NewRuleID(), treenode.NewMark()
	treenode.TransformUp[Expr](original, keep[Expr], treenode.WithRuleID(id))
	mark.Set(original)

	assigned := *original
	assigned.Operand = Num(1)
	assert.False(t, mark.IsSet(&assigned))
	assert.Equal(t, Plus(original, Minus(Num(2))), treenode.TransformUp(Plus(original, &assigned), increment, treenode.WithRuleID(id)))
	assert.Equal(t, Plus(original, Minus(Num(2))), treenode.TransformUp(Plus(original, &assigned), increment))
	assert.True(t, mark.IsSet(original))
}

func TestNodesThatSwapPlacesSeeNoCachesOrMarks(t *testing.T) {
	a, b, mark := &Neg{Operand: Num(1)}, &Neg{Operand: Name("x")}, treenode.NewMark()
	require.False(t, treenode.Contains[*Var, Expr](a))
	require.True(t, treenode.Contains[*Var, Expr](b))
	*a, *b = *b, *a
	mark.Set(a)
	new(treenode.Lazy[int]).Get(a, func() int { return 1 })
	assert.Equal(t, &Neg{Operand: Num(1)}, b, "nothing was written to the other node")
	assert.True(t, treenode.Contains[*Var, Expr](a))
	assert.False(t, treenode.Contains[*Var, Expr](b))
	assert.False(t, mark.IsSet(b))
}

func TestANodeAndTheNodeThatItEmbedsKeepTheirPatternsApart(t *testing.T) {
	outer := &flagged{Pair: zoo.Pair{Left: leaf("a")}}
	require.False(t, treenode.Contains[*zoo.Pair, zoo.Node](outer))
	assert.True(t, treenode.Exists[zoo.Node](zoo.NewPrivate(&outer.Pair), func(*zoo.Pair) bool { return true }))
}

func TestIneffectiveMarks(t *testing.T) {
	id, quiet := treenode.NewRuleID(), Minus(Num(5))
	calls := 0
	rule := func(l *Lit) Expr { calls++; return Num(max(l.Value, 1)) }
	tree := Plus(quiet, Num(0))
	for _, want := range []int{2, 1, 0} {
		calls = 0
		tree = treenode.TransformDown(tree, rule, treenode.WithRuleID(id))
		assert.Equal(t, want, calls)
	}
	assert.Equal(t, treenode.Counts{Ineffective: 1}, counted[Expr, *Lit](tree, treenode.WithRuleID(id)))
	assert.Equal(t, treenode.Counts{Visited: 4}, counted[Expr, *Lit](tree), "without an id nothing is skipped")
}

func TestMarksAreExactForAnyNumberOfRules(t *testing.T) {
	node, ids := Num(1), make([]treenode.RuleID, 1100)
	for i := range ids {
		ids[i] = treenode.NewRuleID()
	}
	for i := len(ids) - 1; i >= 0; i -= 3 {
		treenode.MarkRuleAsIneffective(node, ids[i])
	}
	for i, id := range ids {
		assert.Equal(t, i%3 == 1, treenode.IsRuleIneffective(node, id), i)
	}
}

func TestAnUnfinishedRunLeavesNoMarkAboveWhereItEnded(t *testing.T) {
	for _, end := range []func(*treenode.Cursor[Expr]) error{
		func(c *treenode.Cursor[Expr]) error { c.Stop(); return nil },
		func(*treenode.Cursor[Expr]) error { return errors.New("failed") },
	} {
		id, tree := treenode.NewRuleID(), Plus(Minus(Num(1)), Num(2))
		_, _ = treenode.Rewrite(tree, func(c *treenode.Cursor[Expr], l *Lit) (Expr, error) { return l, end(c) }, treenode.WithRuleID(id))
		assert.Equal(t, Plus(Minus(Num(2)), Num(3)), treenode.TransformUp(tree, increment, treenode.WithRuleID(id)))
	}
}

func TestSkipMarked(t *testing.T) {
	done, skipped := treenode.NewMark(), Minus(Num(1))
	done.Set(skipped)
	done.Set(nil)
	done.Set(&zoo.Bare{})
	assert.Equal(t, Plus(skipped, Num(2)), treenode.TransformUp(Plus(skipped, Num(1)), increment, treenode.SkipMarked(done), treenode.WithoutPruning()))
}

func TestCheckModeFindsWhatPruningHides(t *testing.T) {
	try := func(l *Lit) (Expr, error) { return increment(l), nil }
	hidden := Num(1)
	tree := Plus(Name("x"), Minus(hidden))
	onlyVars := treenode.WithPruning(treenode.ContainsAny(treenode.PatternOf[*Var]()))
	_, err := treenode.TryTransformUp(tree, try, onlyVars, treenode.WithChecks())
	assert.Equal(t, &treenode.PruningError{Node: hidden}, err)
	require.ErrorContains(t, err, "applies to a *arith.Lit in a subtree that is skipped because its patterns fail the pruning condition")

	id := treenode.WithRuleID(treenode.NewRuleID())
	assert.Same(t, tree, treenode.TransformUp(tree, keep[*Lit], id, treenode.WithChecks()))
	assert.Same(t, tree, treenode.TransformUp(tree, keep[*Lit], id, treenode.WithChecks()))
	_, err = treenode.TryTransformUp(tree, try, id, treenode.WithChecks())
	assert.ErrorContains(t, err, "drop WithRuleID")
}

func TestCheckModeFindsChangesInPlace(t *testing.T) {
	for name, damage := range map[string]func(zoo.Seq){
		"payload":                  func(s zoo.Seq) { s[0].(*zoo.Pair).Left.(*zoo.Leaf).Name = "new" },
		"a field":                  func(s zoo.Seq) { s[0].(*zoo.Pair).Left = leaf("a") },
		"a slice":                  func(s zoo.Seq) { s[2].(*zoo.Lists).Rows[1][0] = leaf("f") },
		"a map":                    func(s zoo.Seq) { delete(s[3].(*zoo.Maps).ByName, "3") },
		"behind a pointer":         func(s zoo.Seq) { s[5].(*zoo.Records).Default.When = leaf("q") },
		"payload behind a pointer": func(s zoo.Seq) { s[5].(*zoo.Records).Default.Label = "new" },
		"an inner tree":            func(s zoo.Seq) { s[8].(*zoo.Tagged).Inner.(*zoo.Leaf).Name = "new" },
		"without Base":             func(s zoo.Seq) { s[9].(*zoo.Bare).Child = nil },
	} {
		tree := everyContainer()
		_, err := treenode.TryTransformUp(tree, func(s zoo.Seq) (zoo.Node, error) { damage(s); return s, nil }, treenode.WithChecks())
		var mutation *treenode.MutationError
		require.ErrorAs(t, err, &mutation, name)
	}

	lit := &Lit{Value: 1}
	treenode.TransformUp(Minus(lit), keep[Expr], treenode.WithChecks())
	lit.Value = 2
	assert.ErrorContains(t, panicOf(func() { treenode.TransformUp(Total(lit), keep[Expr], treenode.WithChecks()) }),
		"a *arith.Lit was changed in place", "between two traversals")
}

func TestCheckModeAuditsSearchesAndAlternatives(t *testing.T) {
	tree := Plus(doubled(Name("x"), 2), Num(1))
	wrong := treenode.Combine(treenode.WithPruning(treenode.ContainsAny(treenode.PatternOf[*Var]())), treenode.WithChecks())
	assert.Len(t, treenode.Map(tree, treenode.SimpleString[Expr], treenode.WithChecks()), 9)
	assert.True(t, treenode.Exists(tree, func(*Var) bool { return true }, wrong))
	for _, search := range []func(){
		func() { treenode.Exists(tree, func(*Lit) bool { return true }, wrong) },
		func() { treenode.Map(tree, treenode.SimpleString[Expr], wrong) },
		func() {
			_ = slices.Collect(treenode.MultiTransformDown(tree, func(*Lit) iter.Seq[Expr] { return slices.Values([]Expr{nil}) }, wrong))
		},
	} {
		assert.Equal(t, &treenode.PruningError{Node: Num(1)}, panicOf(search))
	}
	shared := doubled(Num(1), 60)
	assert.Same(t, shared, treenode.TransformUp(shared, keep[Expr], wrong), "a shared subtree is audited once")
}

func TestTwoMarksCanBeSkipped(t *testing.T) {
	first, second, tree := treenode.NewMark(), treenode.NewMark(), &Sum{Terms: []Expr{Num(1), Num(1), Num(1)}}
	first.Set(tree.Terms[0])
	second.Set(tree.Terms[1])
	treenode.Mark{}.Set(tree.Terms[2])
	assert.Equal(t, Total(Num(1), Num(1), Num(2)), treenode.TransformUp[Expr](tree, increment, treenode.SkipMarked(first), treenode.SkipMarked(second)))
}

// counting counts how often its patterns are computed.
type counting struct {
	zoo.Pair
	summaries *int `product:"-"`
}

func (c *counting) NodePatterns() []treenode.Pattern {
	*c.summaries++
	return nil
}

func TestANewTreeIsSummarizedOnlyWhereThatCanPay(t *testing.T) {
	chain := func(summaries *int, each zoo.Node) (tree zoo.Node) {
		for range 100 {
			tree = &counting{zoo.Pair{Left: tree, Right: each}, summaries}
		}
		return tree
	}
	wide := func(summaries *int, each zoo.Node) zoo.Node {
		return &counting{zoo.Pair{Left: &zoo.Lists{Items: slices.Repeat([]zoo.Node{each}, 100)}}, summaries}
	}
	for _, build := range []func(*int, zoo.Node) zoo.Node{chain, wide} {
		var dense, sparse int
		treenode.Foreach(build(&dense, leaf("a")), func(*zoo.Leaf) {})
		assert.Zero(t, dense, "the rule matches all over")

		tree := build(&sparse, leaf("a"))
		treenode.Foreach(tree, func(*zoo.Maps) {})
		assert.Positive(t, sparse, "the rule matches nowhere")
		first := sparse
		treenode.Foreach(tree, func(*zoo.Narrow) {})
		assert.Equal(t, first, sparse, "the summary is kept")
	}
}

func TestSharedSubtreesArePrunedAfterAnyNumberOfMatches(t *testing.T) {
	negs := Total(slices.Repeat([]Expr{Minus(Num(1))}, 1000)...)
	for _, wrap := range []func(Expr) Expr{
		func(e Expr) Expr { return e },
		func(e Expr) Expr { return baseless{e} },
	} {
		matches := 0
		treenode.Foreach(wrap(Plus(treenode.Clone(negs), doubled(&Add{}, 60))), func(*Neg) { matches++ })
		assert.Equal(t, 1000, matches)
	}
}

// baseless is a root that nothing can be cached for.
type baseless struct{ Expr }
