package treetest_test

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/fixtures/zoo"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/treetest"
)

// quickly fixes the trees of a check, and makes them fewer.
func quickly(opts ...treetest.CheckOption) []treetest.CheckOption {
	return append([]treetest.CheckOption{treetest.Seed(1), treetest.Runs(200)}, opts...)
}

func failureOfProperty[T any](t *testing.T, trees *rapid.Generator[T], property func(rapid.TB, T), opts ...treetest.CheckOption) string {
	t.Helper()
	return failureOf(t, func(t rapid.TB) bool { return treetest.Check(t, trees, property, quickly(opts...)...) })
}

func failureOfCheck(t *testing.T, check plantedCheck, opts ...treetest.CheckOption) string {
	t.Helper()
	return failureOf(t, func(t rapid.TB) bool { return check(t, exprs(), quickly(opts...)...) })
}

func setFlag(t *testing.T, name, value string) {
	t.Helper()
	old := flag.Lookup(name).Value.String()
	require.NoError(t, flag.Set(name, value))
	t.Cleanup(func() { assert.NoError(t, flag.Set(name, old)) })
}

func TestCheckWorksWithTestify(t *testing.T) {
	message := failureOfProperty(t, exprs(treetest.MinNodes(20)), func(t rapid.TB, e arith.Expr) {
		t.Log("looking at", size(e), "nodes")
		require.False(t, treenode.Contains[*arith.Neg](e), "no minus")
		require.False(t, t.Failed())
	})
	assert.Equal(t, []string{"Neg", "+- Lit 0"}, treeIn(t, message))
	for _, want := range []string{"shrunk from 20 nodes to 2", "looking at 2 nodes", "no minus", "&arith.Neg{Operand: &arith.Lit{}}", "-rapid.seed=1"} {
		assert.Contains(t, message, want)
	}
}

func TestEveryWayToFailAProperty(t *testing.T) {
	for want, property := range map[string]func(rapid.TB, arith.Expr){
		"by Error 1":          func(t rapid.TB, _ arith.Expr) { t.Error("by Error", 1) },
		"by Fatal":            func(t rapid.TB, _ arith.Expr) { t.Fatal("by Fatal"); panic("went on") },
		"by Fatalf 1":         func(t rapid.TB, _ arith.Expr) { t.Fatalf("by Fatalf %d", 1); panic("went on") },
		"failed, and skipped": func(t rapid.TB, _ arith.Expr) { t.Error("failed, and skipped"); t.Skipf("%s", t.Name()) },
		"panic: boom":         func(rapid.TB, arith.Expr) { panic("boom") },
		"panic: [1]":          func(rapid.TB, arith.Expr) { panic([]int{1}) },
		"ended its goroutine": func(rapid.TB, arith.Expr) { runtime.Goexit() },
		"none of 200 trees":   func(t rapid.TB, _ arith.Expr) { t.Skip() },
	} {
		assert.Contains(t, failureOfProperty(t, exprs(), property), want)
	}
}

func TestShrinkingStaysWithOneFailure(t *testing.T) {
	trees := rapid.Just(arith.Minus(arith.Plus(arith.Num(1), arith.Minus(arith.Num(2)))))
	message := failureOfProperty(t, trees, func(t rapid.TB, e arith.Expr) {
		require.True(t, treenode.Contains[*arith.Add](e), "the other failure")
		require.False(t, treenode.Contains[*arith.Neg](e), "the first failure")
	})
	assert.Contains(t, message, "the first failure")
	assert.Len(t, treeIn(t, message), 4)
}

func TestThePrintedSeedRunsTheSameTrees(t *testing.T) {
	check := func(t rapid.TB) bool {
		return treetest.Check(t, exprs(), func(t rapid.TB, e arith.Expr) { assert.Less(t, arith.Eval(e, nil), 1000) }, treetest.Runs(300))
	}
	first := failureOf(t, check)
	setFlag(t, "rapid.seed", regexp.MustCompile(`seed=(\d+)`).FindStringSubmatch(first)[1])
	assert.Equal(t, first, failureOf(t, check))
}

func TestRapidsFlagSetsTheNumberOfTrees(t *testing.T) {
	setFlag(t, "rapid.checks", "150")
	for short, want := range map[string]int{"false": 1500, "true": 300} {
		setFlag(t, "test.short", short)
		runs := 0
		treetest.Check(t, exprs(treetest.MaxNodes(1)), func(rapid.TB, arith.Expr) { runs++ })
		assert.Equal(t, want, runs)
	}
}

func TestCheckWithinARapidProperty(t *testing.T) {
	trees, seen := exprs(), map[string]bool{}
	rapid.Check(t, func(t *rapid.T) {
		treetest.Check(t, trees, func(_ rapid.TB, e arith.Expr) { seen[treenode.TreeString(e)] = true }, treetest.Runs(1))
	})
	assert.Greater(t, len(seen), 5)
}

func TestATreeThatTakesTooLongFails(t *testing.T) {
	waits := func(run *rules.Run, e arith.Expr) (arith.Expr, error) {
		<-run.Context().Done()
		return e, nil
	}
	message := failureOfCheck(t, by(treetest.CheckTerminates, waits), treetest.Timeout(10*time.Millisecond))
	assert.Contains(t, message, "one tree has not ended after 10ms")
}

func TestShrinkingStopsInTime(t *testing.T) {
	setFlag(t, "rapid.shrinktime", "0s")
	message := failureOfProperty(t, exprs(treetest.MinNodes(9)), func(t rapid.TB, _ arith.Expr) { t.Fail() })
	assert.Contains(t, message, "no time to shrink further")
}

func TestABrokenGeneratorFails(t *testing.T) {
	loop := &arith.Neg{}
	loop.Operand = loop
	nothing := func(rapid.TB, arith.Expr) {}
	assert.Contains(t, failureOfProperty(t, rapid.Just[arith.Expr](loop), nothing), "cycle through arith.Neg.Operand")
	assert.Contains(t, failureOfProperty(t, exprs().Filter(func(arith.Expr) bool { return false }), nothing), "the generator failed")
	assert.Contains(t, failureOfProperty(t, exprs(), nothing, treetest.Where(func(zoo.Node) bool { return true })), "Where takes zoo.Node")
}

func TestEveryFormOfRuleIsTaken(t *testing.T) {
	rule := treetest.Up(timesZeroIsItself)
	plain := func(e arith.Expr) arith.Expr { return treenode.TransformUp(e, timesZeroIsItself) }
	batch := rules.Batch[arith.Expr]{Name: "all", Strategy: rules.FixedPoint(9), Rules: []rules.Rule[arith.Expr]{rule}}
	for _, check := range []plantedCheck{
		meaning(plain),
		meaning(func(e arith.Expr) (arith.Expr, error) { return plain(e), nil }),
		meaning(func(e arith.Expr, _ ...treenode.TransformOption) arith.Expr { return plain(e) }),
		meaning(rule.Apply),
		meaning(rule),
		meaning(batch.Rules),
		meaning(batch),
		meaning(rules.RuleExecutor[arith.Expr]{Batches: []rules.Batch[arith.Expr]{batch}}),
	} {
		assert.Equal(t, []string{"Mul", ":- Var a", "+- Lit 0"}, treeIn(t, failureOfCheck(t, check)))
	}
}

func TestARuleThatNeverFiresFails(t *testing.T) {
	idle := rules.Rule[arith.Expr]{Name: "idle", Apply: func(_ *rules.Run, e arith.Expr) (arith.Expr, error) { return treenode.Clone(e), nil }}
	set := append(sound(), idle)
	assert.Contains(t, failureOfCheck(t, meaning(idle)), "idle never fired in 200 trees")
	assert.Contains(t, failureOfCheck(t, meaning(idle), treetest.MayNotFire()), "idle never fired")
	assert.Contains(t, failureOfCheck(t, by(treetest.CheckIdempotent, set)), "idle never fired")
	assert.Contains(t, failureOfCheck(t, meaning(set), treetest.MayNotFire("foldAdd")), "idle never fired")
	assert.Contains(t, failureOfCheck(t, meaning(set[:0])), "there is no rule")
	assert.True(t, meaning(set)(t, exprs(), quickly(treetest.MayNotFire("idle"))...))
	assert.True(t, meaning(set)(t, exprs(), quickly(treetest.MayNotFire())...))
	excluding := rules.RuleExecutor[arith.Expr]{Batches: []rules.Batch[arith.Expr]{{Strategy: rules.FixedPoint(9), Rules: set}}, Excluded: []string{"idle"}}
	assert.True(t, meaning(excluding)(t, exprs(), quickly()...))
}

func TestARuleThatRarelyFiresGetsMoreTrees(t *testing.T) {
	setFlag(t, "rapid.checks", "10")
	setFlag(t, "test.short", "false")
	for period, want := range map[int]int{2: 100, 50: 300, 500: 1000} {
		runs := 0
		fires := func(e arith.Expr) arith.Expr {
			if runs++; runs%period == 0 {
				return arith.Total(e)
			}
			return e
		}
		assert.True(t, treetest.CheckInputUnchanged(t, exprs(treetest.MaxNodes(1)), fires))
		assert.Equal(t, want, runs)
	}
}

func TestASetNamesTheFirstRunAtFault(t *testing.T) {
	// The wrong rule comes first in the set, but fires only on what the second makes.
	dropsTerms := treetest.Up(func(s *arith.Sum) arith.Expr { return s.Terms[0] })
	dropsTerms.Name = "dropsTerms"
	set := []rules.Rule[arith.Expr]{dropsTerms, treetest.Up(addToSum)}
	message := failureOf(t, func(t rapid.TB) bool { return meaning(set)(t, exprs(treetest.Weight[*arith.Sum](0)), quickly()...) })
	assert.Contains(t, message, "rule dropsTerms changes the meaning")
	assert.Contains(t, message, "which earlier runs of rules turn into:\n    Sum\n")
	assert.Contains(t, message, `dropsTerms, in iteration 2 of batch "rules", gives`)
}

func TestFaultsOfRules(t *testing.T) {
	refuses := func(arith.Expr) (arith.Expr, error) { return nil, errors.New("not today") }
	mutates := func(e arith.Expr) arith.Expr {
		if lit, ok := e.(*arith.Lit); ok {
			lit.Value++
		}
		return e
	}
	losesOperand := treetest.Up(func(*arith.Neg) arith.Expr { return &arith.Neg{} })
	wraps := treetest.Down(func(v *arith.Var) arith.Expr { return arith.Minus(v) })
	loops := func(arith.Expr) arith.Expr {
		n := &arith.Neg{}
		n.Operand = n
		return n
	}
	ignoresRun := func(e arith.Expr) arith.Expr { return treenode.TransformUp(e, foldAdd) }
	validated := rules.RuleExecutor[arith.Expr]{
		Batches:  []rules.Batch[arith.Expr]{{Rules: sound()}},
		Validate: func(_, _ arith.Expr) error { return errors.New("the executor's own") },
	}
	noGrowth := func(before, after arith.Expr) error {
		if size(after) > size(before) {
			return errors.New("it is larger")
		}
		return nil
	}
	for want, check := range map[string]plantedCheck{
		"fails: not today":                     meaning(refuses),
		"was changed in place":                 meaning(mutates),
		"changes the meaning: panic: runtime":  meaning(losesOperand),
		"levels deep at arith.Neg.Operand":     meaning(wraps),
		"cycle through arith.Neg.Operand":      meaning(loops),
		"cannot be turned off":                 by(treetest.CheckPruning, ignoresRun),
		"the executor's own":                   meaning(validated),
		"is still changed by":                  by(treetest.CheckTerminates, func(e arith.Expr) arith.Expr { return arith.Plus(e, arith.Num(0)) }),
		"last changed by addToSum, has become": meaning([]rules.Rule[arith.Expr]{treetest.Up(addToSum), treetest.Up(panicsOnPairs)}),
		"negToTimes makes a wrong change: it is larger": func(t rapid.TB, trees *rapid.Generator[arith.Expr], opts ...treetest.CheckOption) bool {
			return treetest.CheckChanges(t, trees, append(sound(), treetest.Up(negToTimes)), noGrowth, opts...)
		},
	} {
		t.Run(want, func(t *testing.T) { assert.Contains(t, failureOfCheck(t, check), want) })
	}
}

func panicsOnPairs(s *arith.Sum) arith.Expr {
	if len(s.Terms) == 2 {
		panic("a pair")
	}
	return s
}

// stamped has payload that hashes by its type alone, and payload in a slice.
type stamped struct {
	arith.Lit
	When  time.Time
	Names []string
}

func TestChangesInPlaceToPayloadAreFound(t *testing.T) {
	trees := treetest.Trees([]arith.Expr{&stamped{Names: []string{"b", "a"}}})
	for want, change := range map[string]func(*stamped){
		"at the root, want":        func(s *stamped) { s.When = s.When.Add(time.Hour) },
		`Names: []string{"b", "a"`: func(s *stamped) { s.Names[0] = "c" },
	} {
		message := failureOf(t, func(t rapid.TB) bool {
			return treetest.CheckInputUnchanged(t, trees, func(e arith.Expr) arith.Expr { change(e.(*stamped)); return e }, quickly()...)
		})
		assert.Contains(t, message, "was changed in place")
		assert.Contains(t, message, want)
	}
}

func TestWithRunGivesRulesTheirValues(t *testing.T) {
	var zero rules.Key[arith.Expr]
	addsZero := func(run *rules.Run, e arith.Expr) (arith.Expr, error) { return arith.Plus(e, zero.Of(run)), nil }
	with := func(e arith.Expr) treetest.CheckOption {
		return treetest.WithRun(func(run *rules.Run) *rules.Run { return zero.With(run, e) })
	}
	assert.True(t, meaning(addsZero)(t, exprs(), quickly(with(arith.Num(0)))...))
	assert.Contains(t, failureOfCheck(t, meaning(addsZero), with(arith.Num(1))), "[0 0] becomes [1 1]")
	assert.Contains(t, failureOfCheck(t, meaning(addsZero), with(arith.Num(0)), treetest.MaxGrowth(1)), "pass MaxGrowth")
}

func TestTheManualsFirstTestFailsAsItShows(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil || testing.Short() {
		t.Skip("this runs the compiler")
	}
	manual, err := os.ReadFile("../../docs/property-testing.md")
	require.NoError(t, err)
	output, err := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "./testdata/first", "-rapid.seed=1").CombinedOutput()
	require.Error(t, err)
	report := regexp.MustCompile(`(?s)first_test.go:.*seed=1\n`).Find(output)
	require.NotNil(t, report, "%s", output)
	assert.Contains(t, string(manual), strings.ReplaceAll(string(report), "\t", "    "))
}
