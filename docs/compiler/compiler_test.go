package compiler

import (
	"context"
	"flag"
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
	"github.com/treekit/treekit/treenode/treetest"
)

func Example() {
	double := &Lambda{Name: "x", Takes: &IntType{}, Body: plus(name("x"), name("x"))}
	var program Stmt = &Print{Value: &Let{Name: "f", Value: double, Body: times(&Apply{Func: name("f"), Arg: num(21)}, num(1))}}

	var tracker rules.Tracker
	optimized, err := Optimize(rules.NewRun(context.Background(), rules.WithTracker(&tracker)), program)
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range tracker.Changes() {
		fmt.Println(change.Cause())
	}
	fmt.Println(Save(optimized))
	// Output:
	// Inline by inlineLet
	// Simplify by algebra.go:11
	// Inline by applyLambda
	// Inline by inlineLet
	// Simplify by algebra.go:6
	// [{"class":"compiler.Print","num-children":0,"Value":[{"class":"compiler.Lit","num-children":0,"Value":42}]}] <nil>
}

var (
	integer  Type = &IntType{}
	function      = func(from, to Type) Type { return &FuncType{From: from, To: to} }
	is            = treetest.Is
)

type typing = treetest.Typing

var typed = []any{
	func(*Lit) typing { return is(integer) },
	func(_ *Var, t Type) typing { return is(t).Uses("Name") },
	func(*Bin) typing { return is(integer).With("Left", integer).With("Right", integer) },
	func(_ *Let, v, t Type) typing { return is(t).With("Value", v).With("Body", t).Binds("Name", v, "Body") },
	func(_ *Lambda, a, r Type) typing {
		return is(function(a, r)).Holds("Takes", a).With("Body", r).Binds("Name", a, "Body")
	},
	func(_ *Apply, a, r Type) typing { return is(r).With("Func", function(a, r)).With("Arg", a) },
}

var (
	someTypes   = []Type{integer, function(integer, integer)}
	expressions = treetest.Trees(exprs, treetest.WithFamily(types), treetest.Typed(integer, someTypes, typed...), treetest.Free("a", integer))
	programs    = treetest.Trees(stmts, treetest.WithFamily(exprs), treetest.WithFamily(types),
		treetest.Typed(nil, someTypes, append(typed, func(*Print) typing { return is(nil).With("Value", integer) })...))
)

func output(program Stmt) []int {
	lowered, err := Lower(program)
	if err != nil {
		panic(err)
	}
	return Run(lowered)
}

func value(e Expr) []int { return output(&Print{Value: &Let{Name: "a", Value: num(7), Body: e}}) }

func TestOptimizeKeepsTheOutput(t *testing.T) {
	treetest.CheckMeaning(t, programs, optimizer, output)
}

func TestProgramsLoadAsTheyWereSaved(t *testing.T) {
	treetest.Check(t, programs, func(t rapid.TB, program Stmt) {
		text, err := Save(program)
		require.NoError(t, err)
		loaded, err := Load(text)
		require.NoError(t, err)
		treetest.Equal(t, program, loaded)
	})
}

func TestSubstitutionAvoidsCapture(t *testing.T) {
	let := func(name string, value, body Expr) Expr { return &Let{Name: name, Value: value, Body: body} }
	treetest.Equal(t, let("y'", name("y"), plus(name("y"), name("y'"))), substitute(let("y", name("x"), plus(name("x"), name("y"))), "x", name("y")))
	assert.Equal(t, []string{"x", "z"}, freeNames(let("x", name("x"), plus(name("x"), name("z")))))
	_, err := Lower(&Print{Value: name("x")})
	assert.EqualError(t, err, "x is not bound")
}

// captures stops at a binder of the name, and forgets that other binders can capture the value's names.
func captures(let *Let) Expr {
	return treenode.TransformScoped(let.Body, nil, bind, func(bound []string, v *Var) Expr {
		if v.Name == let.Name && !slices.Contains(bound, v.Name) {
			return let.Value
		}
		return v
	}, treenode.BottomUp())
}

var misfactor = match.Laws[Expr](
	func(a, b, c Expr) (from, to Expr) { return plus(times(a, b), times(a, c)), times(a, times(b, c)) },
)

// failure keeps what a check reports, so that the test can go on.
type failure struct {
	testing.TB
	text string
}

func (f *failure) Errorf(format string, args ...any) { f.text = fmt.Sprintf(format, args...) }
func (f *failure) Logf(string, ...any)               {}

var seeds = flag.Uint64("seeds", 10, "how many seeds each wrong rule must be caught under")

func TestWrongRulesAreCaughtAndShrunk(t *testing.T) {
	if testing.Short() {
		t.Skip("the checks try fewer trees under -short")
	}
	setSeedFlag(t, "0")
	for name, rule := range map[string]rules.Rule[Expr]{
		"captures going down": treetest.Down(captures),
		"captures going up":   treetest.Up(captures),
		"misfactor":           rules.LawsUp[Expr]("Factor", "", misfactor),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range *seeds {
				report := &failure{TB: t}
				treetest.CheckMeaning(report, expressions, rule, value, treetest.Seed(seed+1))
				assert.Regexp(t, `^rule (captures|Factor by compiler_test.go:\d+) changes the meaning`, report.text, "seed %d", seed+1)
				assert.LessOrEqual(t, nodesIn(report.text), 7, report.text)
			}
		})
	}
}

// nodesIn counts the nodes in a report's Go source.
func nodesIn(report string) int {
	_, source, _ := strings.Cut(report, "as Go source")
	return strings.Count(source, "&")
}

// setSeedFlag keeps a seed that was given to the whole run from overruling the test's own.
func setSeedFlag(t *testing.T, value string) {
	was := flag.Lookup("rapid.seed").Value.String()
	require.NoError(t, flag.Set("rapid.seed", value))
	t.Cleanup(func() { require.NoError(t, flag.Set("rapid.seed", was)) })
}
