package treetest_test

import (
	"fmt"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/fixtures/relation"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/treetest"
)

// console stands in for a *testing.T, and prints what would fail the test.
type console struct{ rapid.TB }

func (console) Helper()             {}
func (console) Name() string        { return "example" }
func (console) Logf(string, ...any) {}

func (console) Errorf(format string, args ...any) {
	fmt.Println(strings.ReplaceAll(fmt.Sprintf(format, args...), "\t", "    "))
}

func ExampleTrees() {
	trees := treetest.Trees([]arith.Expr{&arith.Lit{}, &arith.Var{}, &arith.Neg{}, &arith.Add{}},
		treetest.MinNodes(5), treetest.MaxNodes(8),
		treetest.Weight[*arith.Add](3),
		treetest.ForField[arith.Var]("Name", rapid.SampledFrom([]string{"x", "y"})))
	fmt.Print(treenode.TreeString(trees.Example(4)))
	// Output:
	// Neg
	// +- Add
	//    :- Add
	//    :  :- Lit 10
	//    :  +- Neg
	//    :     +- Var y
	//    +- Lit 1
}

func ExampleWithFamily() {
	trees := treetest.Trees([]relation.Plan{&relation.Scan{}, &relation.Filter{}},
		treetest.WithFamily([]relation.Expr{&relation.Column{}, &relation.Binary{Op: "="}, &relation.Exists{}}),
		treetest.ForType(rapid.SampledFrom([]string{"t", "u"})))
	fmt.Print(treenode.TreeString(trees.Example(7)))
	// Output:
	// Filter exists
	// :  +- Filter exists
	// :     :  +- Filter Column(u)
	// :     :     +- Scan t
	// :     +- Filter Column(t)
	// :        +- Scan t
	// +- Scan t
}

func ExampleCheck() {
	t, trees := console{}, exprs()
	ok := treetest.Check(t, trees, func(t rapid.TB, e arith.Expr) {
		assert.Len(t, strings.Split(strings.TrimSpace(treenode.TreeString(e)), "\n"), size(e))
	})
	fmt.Println(ok)
	// Output: true
}

func ExampleCheckLaws() {
	t := console{}
	trees := treetest.Trees([]arith.Expr{&arith.Lit{}, &arith.Sum{}}, treetest.AllowNil(), treetest.AllowSharing())
	treetest.CheckLaws(t, trees)
	// Output:
}

func ExampleCheckMeaning() {
	t, trees := console{}, exprs()
	set := []rules.Rule[arith.Expr]{treetest.Up(foldAdd), treetest.Up(timesZeroIsItself)}
	treetest.CheckMeaning(t, trees, set, func(e arith.Expr) []int {
		return []int{arith.Eval(e, map[string]int{"a": 3, "b": 5}), arith.Eval(e, map[string]int{"a": -1, "c": 2})}
	}, treetest.Seed(1), treetest.Runs(1000))
	// Output:
	// rule timesZeroIsItself changes the meaning: [0 0] becomes [3 -1]
	// on this tree, shrunk from 5 nodes to 3:
	//     Mul
	//     :- Var a
	//     +- Lit 0
	// timesZeroIsItself, in iteration 1 of batch "rules", gives:
	//     Var a
	// as Go source:
	//     &arith.Mul{Left: &arith.Var{Name: "a"}, Right: &arith.Lit{}}
	// to run it again: -rapid.seed=1
}

func ExampleCheckIdempotent() {
	t := console{}
	treetest.CheckIdempotent(t, treetest.Trees([]arith.Expr{&arith.Lit{}, &arith.Add{}}), treetest.Up(dropDoubleNeg), treetest.Seed(1), treetest.Runs(100))
	// Output:
	// dropDoubleNeg never fired in 100 trees, so the check shows nothing: generate what it matches with Weight, ForField or a prototype
	// to run it again: -rapid.seed=1
}

func ExampleWhere() {
	t := console{}
	polynomials := rapid.Custom(func(t *rapid.T) arith.Expr {
		var terms []arith.Expr
		for _, factor := range rapid.SliceOfN(rapid.IntRange(0, 9), 1, 8).Draw(t, "factors") {
			terms = append(terms, arith.Times(arith.Name("a"), arith.Num(factor)))
		}
		return arith.Total(terms...)
	})
	isSum := func(e arith.Expr) bool { return treenode.NodeName(e) == "Sum" }
	treetest.CheckMeaning(t, polynomials, treetest.Up(timesZeroIsItself), values, treetest.Where(isSum), treetest.Seed(1), treetest.Runs(1000))
	// Output:
	// rule timesZeroIsItself changes the meaning: [0 0] becomes [3 -11]
	// on this tree:
	//     Sum
	//     +- Mul
	//        :- Var a
	//        +- Lit 0
	// the rule gives:
	//     Sum
	//     +- Var a
	// as Go source:
	//     &arith.Sum{
	//         Terms: []arith.Expr{&arith.Mul{Left: &arith.Var{Name: "a"}, Right: &arith.Lit{}}},
	//     }
	// to run it again: -rapid.seed=1
}

func ExampleShrink() {
	found := arith.Total(arith.Chain(50), arith.Times(arith.Chain(9), arith.Minus(arith.Chain(20))))
	small := treetest.Shrink(found, exprs(), func(e arith.Expr) bool {
		return treenode.Exists(e, func(m *arith.Mul) bool { return treenode.Contains[*arith.Neg](m.Right) })
	})
	fmt.Println(treetest.Source(small))
	// Output:
	// &arith.Mul{Left: &arith.Lit{}, Right: &arith.Neg{Operand: &arith.Lit{}}}
}

func ExampleEqual() {
	t := console{}
	want := arith.Plus(arith.Num(1), arith.Total(arith.Name("x"), arith.Minus(arith.Num(2))))
	got := arith.Plus(arith.Num(1), arith.Total(arith.Name("x"), arith.Num(-2)))
	treetest.Equal(t, want, got)
	// Output:
	// the trees differ
	// at Right.Terms[1], want:
	//     Neg
	//     +- Lit 2
	// got:
	//     Lit -2
}

func ExampleCmpOption() {
	parsed := treenode.WithOrigin(arith.Num(1), treenode.Origin{Line: 3, Column: 7})
	fmt.Println(cmp.Equal([]arith.Expr{arith.Num(1)}, []arith.Expr{parsed}, treetest.CmpOption()))
	// Output: true
}

func ExampleRewrites() {
	t, x := console{}, arith.Name("x")
	treetest.Rewrites(t, treetest.Up(dropTimesOne), arith.Times(x, arith.Num(1)), x)
	treetest.DoesNotFire(t, treetest.Up(dropTimesOne), arith.Times(x, arith.Num(2)))
	treetest.Golden(t, "testdata/simplified.golden", treetest.Fires(t, treetest.Up(foldAdd), arith.Times(x, arith.Chain(3))))
	// Output:
}
