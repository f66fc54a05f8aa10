package match_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	. "github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/fixtures/zoo"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
	"github.com/treekit/treekit/treenode/treetest"
)

var x, y = Name("x"), Name("y")

func Example() {
	simplify := match.Laws[Expr](
		func(x Expr) (from, to Expr) { return Plus(x, Num(0)), x },
		func(x Expr) (from, to Expr) { return Plus(x, Minus(x)), Num(0) },
		func(a, b *Lit) (from, to Expr) { return Times(a, b), Num(a.Value * b.Value) },
	).Commutative(Plus)

	tree := Plus(Plus(Minus(Name("x")), Name("x")), Times(Num(6), Num(7)))
	fmt.Print(treenode.TreeString(treenode.TransformUp(tree, simplify.Rewrite)))
	// Output: Lit 42
}

func ExampleIf() {
	positive := match.Laws[Expr](func(a *Lit) (from, to Expr) { return a, match.If(a.Value < 0, Minus(Num(-a.Value))) })
	fmt.Print(treenode.TreeString(positive.Rewrite(Num(-1))), treenode.TreeString(positive.Rewrite(Num(1))))
	// Output:
	// Neg
	// +- Lit 1
	// Lit 1
}

var laws = match.Laws[Expr](
	func(x Expr) (from, to Expr) { return Plus(x, Num(0)), x },
	func(x Expr) (from, to Expr) { return Plus(x, Minus(x)), Num(0) },
	func(a, b *Lit) (from, to Expr) { return Times(a, b), Num(a.Value * b.Value) },
	func(a, b, c Expr) (from, to Expr) { return Plus(Times(a, b), Times(a, c)), Times(a, Plus(b, c)) },
	func(s *Sum) Expr {
		if len(s.Terms) == 1 {
			return s.Terms[0]
		}
		return s
	},
)

func byHand(e Expr) Expr {
	switch e := e.(type) {
	case *Add:
		left, leftIsMul := e.Left.(*Mul)
		switch right := e.Right.(type) {
		case *Lit:
			if right.Value == 0 {
				return e.Left
			}
		case *Neg:
			if product.Equal(e.Left, right.Operand) {
				return Num(0)
			}
		case *Mul:
			if leftIsMul && product.Equal(left.Left, right.Left) {
				return Times(left.Left, Plus(left.Right, right.Right))
			}
		}
	case *Mul:
		a, aIsLit := e.Left.(*Lit)
		if b, bIsLit := e.Right.(*Lit); aIsLit && bIsLit {
			return Num(a.Value * b.Value)
		}
	case *Sum:
		if len(e.Terms) == 1 {
			return e.Terms[0]
		}
	}
	return e
}

func TestLawsAreTheSwitchThatTheyStandFor(t *testing.T) {
	trees := treetest.Trees([]Expr{&Lit{}, &Var{}, &Neg{}, &Add{}, &Mul{}, &Sum{}})
	treetest.Check(t, trees, func(t rapid.TB, tree Expr) {
		treetest.Equal(t, treenode.TransformUp(tree, byHand), treenode.TransformUp(tree, laws.Rewrite, laws.Option(), treenode.WithChecks()))
		treetest.Equal(t, treenode.TransformDown(tree, byHand), treenode.TransformDown(tree, laws.Rewrite, laws.Option()))
	}, treetest.Seed(1))
	treetest.CheckMeaning(t, trees, laws.Commutative(Plus, Times), func(e Expr) int { return Eval(e, map[string]int{"a": 3, "b": 5}) }, treetest.Seed(1))
}

func TestOptionPrunesByAllOfAPatternsTypes(t *testing.T) {
	var counts treenode.Counts
	treenode.TransformUp(Minus(Plus(x, y)), laws.Rewrite, laws.Option(), treenode.WithCounts(&counts))
	assert.Equal(t, treenode.Counts{Visited: 1, Pruned: 1}, counts)
}

func TestCommutativeOperandsAtEveryLevel(t *testing.T) {
	tree := Plus(Times(Num(2), x), Times(x, y))
	assert.Same(t, tree, laws.Rewrite(tree))
	treetest.Equal(t, Times(x, Plus(Num(2), y)), laws.Commutative(Plus, Times).Rewrite(tree))

	inList := match.Laws[Expr](func() (from, to Expr) { return Total(Plus(x, y)), x }).Commutative(Plus)
	treetest.Equal(t, x, inList.Rewrite(Total(Plus(y, x))))
}

func TestRunsOfAList(t *testing.T) {
	lists := match.Laws[Expr](
		func(before, after []Expr, a *Lit) (from, to Expr) {
			return Total(slices.Concat(before, []Expr{a}, after)...), match.If(a.Value == 0, Total(append(before, after...)...))
		},
		func(half []Expr) (from, to Expr) {
			return Total(slices.Concat(half, half)...), Times(Num(2), Total(half...))
		},
	)
	tree := Total(Num(1), x, Num(0), y)
	treetest.Equal(t, Total(Num(1), x, y), lists.Rewrite(tree))
	treetest.Equal(t, Total(Num(1), x, Num(0), y), tree)
	treetest.Equal(t, Times(Num(2), Total(x, y)), lists.Rewrite(Total(x, y, x, y)))
	treetest.Equal(t, Total(x, y, x), lists.Rewrite(Total(x, y, x)))
}

func TestALazyResultIsNotComputedOnPlaceholders(t *testing.T) {
	inverse := match.Laws[Expr](func(a *Lit) (from Expr, to func() Expr) {
		return Minus(a), match.If(a.Value != 0, func() Expr { return Num(60 / a.Value) })
	})
	treetest.Equal(t, Num(12), inverse.Rewrite(Minus(Num(5))))
	treetest.Equal(t, Minus(Num(0)), inverse.Rewrite(Minus(Num(0))))
}

func TestEqualByDecidesRepeatedVariables(t *testing.T) {
	random := Name("rand")
	strict := laws.EqualBy(func(a, b Expr) bool { return product.Equal(a, b) && a != random })
	treetest.Equal(t, Num(0), strict.Rewrite(Plus(x, Minus(x))))
	treetest.Equal(t, Plus(random, Minus(random)), strict.Rewrite(Plus(random, Minus(random))))
}

type (
	position int
	located  struct {
		zoo.Pair
		At position
	}
)

func init() { product.Ignore[position]() }

func TestPatternsReachIntoContainersAndValueNodes(t *testing.T) {
	a, b := &zoo.Leaf{Name: "a"}, zoo.Number(1)
	for _, c := range []struct {
		law           any
		hit, miss, to zoo.Node
	}{
		{
			func(n zoo.Node) (from, to zoo.Node) { return zoo.Value{Child: n, Size: 1}, n },
			zoo.Value{Child: b, Size: 1}, zoo.Value{Child: b, Size: 2}, b,
		},
		{
			func(n zoo.Named) (from, to zoo.Node) { return zoo.Seq{n, b}, n },
			zoo.Seq{a, b}, zoo.Seq{b, b}, a,
		},
		{
			func(n zoo.Node) (from, to zoo.Node) { return &zoo.Optional{Maybe: product.Some(n)}, n },
			&zoo.Optional{Maybe: product.Some[zoo.Node](a)}, &zoo.Optional{}, a,
		},
		{
			func(n zoo.Node) (from, to zoo.Node) { return &zoo.Records{Cases: []zoo.Case{{Label: "l", Then: n}}}, n },
			&zoo.Records{Cases: []zoo.Case{{Label: "l", Then: a}}}, &zoo.Records{Cases: []zoo.Case{{Label: "m", Then: a}}}, a,
		},
		{
			func(n *zoo.Leaf) (from, to zoo.Node) { return zoo.NewPrivate(n), n },
			zoo.NewPrivate(a), zoo.NewPrivate(a, a), a,
		},
		{
			func(n zoo.Node) (from, to zoo.Node) { return &located{Pair: zoo.Pair{Left: n}}, n },
			&located{zoo.Pair{Left: a}, 7}, &located{zoo.Pair{Left: a, Right: a}, 7}, a,
		},
		{
			func(v zoo.Value) (from, to zoo.Node) { return &zoo.Bare{Child: v}, zoo.Number(v.Size) },
			&zoo.Bare{Child: zoo.Value{Size: 1}}, &zoo.Bare{Child: b}, b,
		},
		{
			func(leaves []*zoo.Leaf) (from, to zoo.Node) {
				var items zoo.Seq
				for _, l := range leaves {
					items = append(items, l)
				}
				return items, zoo.Number(len(leaves))
			},
			zoo.Seq{a}, zoo.Seq{a, b}, b,
		},
		{
			func(l *zoo.Leaf) zoo.Node { return match.If[zoo.Node](l.Name == "a", b) },
			a, &zoo.Leaf{}, b,
		},
		{
			func(a, b, c, d, e zoo.Node) (from, to zoo.Node) { return zoo.Seq{a, b, c, d, e}, e },
			zoo.Seq{a, a, a, a, b}, zoo.Seq{a, a, a, a, nil}, b,
		},
	} {
		set := match.Laws[zoo.Node](c.law).Prototypes(a)
		treetest.Equal(t, c.to, treenode.TransformDown(c.hit, set.Rewrite, set.Option()))
		treetest.Equal(t, c.miss, set.Rewrite(c.miss))
	}
}

func double(a *Lit) Expr { return Num(2 * a.Value) }

func TestNames(t *testing.T) {
	set := match.Laws[Expr](double, match.Named("twice", func(x Expr) (from, to Expr) { return Minus(Minus(x)), x }))
	for want, tree := range map[string]Expr{"double": Num(1), "twice": Minus(Minus(x)), "": x} {
		_, name := set.Apply(tree)
		assert.Equal(t, want, name)
	}
	assert.Regexp(t, `^match_test\.go:\d+$`, laws.Laws()[0].Name)
}

func TestMistakesNameTheirLaw(t *testing.T) {
	for want, law := range map[string]any{
		"a law returns (from, to arith.Expr)": func(Expr, Expr) Expr { return nil },
		"has a int for parameter 1":           func(n int) (from, to Expr) { return Num(n), x },
		"does not use its variable 2 in from": func(a, b Expr) (from, to Expr) { return Minus(a), b },
		"does not use its variable 1 in from": func(a *Lit) (from, to Expr) { return Num(a.Value), x },
		"panics on placeholders":              func(a *Lit) (from, to Expr) { return a, Num(1 / a.Value) },
		"no node to make a placeholder from":  func(n zoo.Node) (from, to Expr) { return x, match.If(n != nil, x) },
		"slice variable that is in no list":   func(run []*Lit) (from, to Expr) { return Minus(run[0]), x },
		"use no field of theirs in it":        func(a *Lit) (from, to Expr) { return Times(a, Num(a.Value)), x },
		"builds another from": func(a Expr) (from, to Expr) {
			if match.Is[*Lit](a) && a.(*Lit).Value == 1 {
				return Times(a, Num(0)), a
			}
			return Plus(a, Num(0)), a
		},
	} {
		err := panicOf(func() { match.Laws[Expr](law).Rewrite(Plus(Num(1), Num(0))) })
		var lawError *match.LawError
		require.ErrorAs(t, err, &lawError, want)
		assert.Regexp(t, `^match_test\.go:\d+$`, lawError.Law)
		assert.ErrorContains(t, err, want)
	}
}

func panicOf(f func()) (err error) {
	defer func() { err, _ = recover().(error) }()
	f()
	return nil
}
