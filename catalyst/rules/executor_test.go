package rules_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/rules"
	. "github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/treenode"
)

type (
	rule     = rules.Rule[Expr]
	batch    = rules.Batch[Expr]
	executor = rules.RuleExecutor[Expr]
)

func onLits(name string, f func(int) int) rule {
	return rule{Name: name, Doc: name + "'s doc", Apply: func(run *rules.Run, tree Expr) (Expr, error) {
		return treenode.TransformUp(tree, func(l *Lit) Expr { return Num(f(l.Value)) }, run.Option()), nil
	}}
}

var (
	countDown = onLits("CountDown", func(n int) int { return max(n-1, 0) })
	countUp   = onLits("CountUp", func(n int) int { return n + 1 })
)

func execute(run *rules.Run, b batch, tree Expr) (Expr, error) {
	b.Name = "test"
	return executor{Phase: "phase", Batches: []batch{b}}.Execute(run, tree)
}

func TestStrategies(t *testing.T) {
	for _, c := range []struct {
		strategy rules.Strategy
		want     int
	}{{rules.Once, 2}, {rules.FixedPoint(0), 2}, {rules.FixedPoint(1), 2}, {rules.FixedPoint(3), 0}, {rules.FixedPoint(100), 0}} {
		got, err := execute(nil, batch{Strategy: c.strategy, Rules: []rule{countDown}}, Num(3))
		require.NoError(t, err)
		assert.Equal(t, Num(c.want), got)
	}
}

func TestABatchThatRunsOutOfIterationsNamesTheRule(t *testing.T) {
	input := Num(0)
	got, err := execute(nil, batch{Strategy: rules.FixedPoint(5), Rules: []rule{countUp}}, input)
	assert.Same(t, input, got)
	assert.EqualError(t, err, `batch "test" is still changed by CountUp after 5 iterations: raise its limit, or make the rules stop
from:
Lit 5
after CountUp:
Lit 6`)
}

func TestRulesThatUndoEachOther(t *testing.T) {
	fight := batch{Strategy: rules.FixedPoint(100), Rules: []rule{countUp, countDown}}
	_, err := execute(nil, fight, Num(0))
	require.EqualError(t, err, `batch "test" goes round in a cycle, as the changes of CountUp and CountDown undo each other: narrow one rule, or move it to another batch
from:
Lit 0
after CountUp:
Lit 1
after CountDown:
Lit 0`)

	fight.AllowUndo = true
	got, err := execute(nil, fight, Num(0))
	require.NoError(t, err)
	assert.Equal(t, Num(0), got)
}

func TestALongerCycleIsFoundLongBeforeTheLimit(t *testing.T) {
	rotate := onLits("Rotate", func(n int) int { return min(n+1, n%5+1) })
	_, err := execute(nil, batch{Strategy: rules.FixedPoint(1e9), Rules: []rule{rotate}, AllowUndo: true}, Balanced(6))
	var cycle *rules.FixedPointError
	require.ErrorAs(t, err, &cycle)
	assert.True(t, cycle.Cycle)
	assert.Len(t, cycle.Changes, 5)
	assert.Less(t, len(err.Error()), 10_000, "big trees are cut")
}

func TestTheIdempotenceCheck(t *testing.T) {
	checked := rules.NewRun(t.Context(), rules.WithChecks())
	_, err := execute(checked, batch{Rules: []rule{countDown}}, Num(1))
	require.NoError(t, err)
	_, err = execute(checked, batch{Rules: []rule{countDown}, NotIdempotent: true}, Num(2))
	require.NoError(t, err)

	_, err = execute(checked, batch{Rules: []rule{countDown}}, Num(2))
	var again *rules.IdempotenceError
	require.ErrorAs(t, err, &again)
	assert.ErrorContains(t, err, `batch "test" runs once, but its result is changed again by CountDown`)
}

func TestARulesFailureNamesTheRule(t *testing.T) {
	cause := errors.New("no such table")
	for want, apply := range map[string]func(*rules.Run, Expr) (Expr, error){
		"failed: no such table":   func(_ *rules.Run, e Expr) (Expr, error) { return e, cause },
		"panicked: no such table": func(*rules.Run, Expr) (Expr, error) { panic(cause) },
		"panicked: 7":             func(*rules.Run, Expr) (Expr, error) { panic(7) },
	} {
		_, err := execute(nil, batch{Rules: []rule{{Name: "Broken", Apply: apply}}}, Num(1))
		require.EqualError(t, err, `rule Broken of batch "test" `+want)
		assert.Equal(t, want != "panicked: 7", errors.Is(err, cause))
	}
}

func TestValidateSeesEachChange(t *testing.T) {
	tooBig := errors.New("too big")
	e := executor{
		Batches: []batch{{Name: "test", Strategy: rules.FixedPoint(10), Rules: []rule{countDown, countUp, countUp}}},
		Validate: func(before, after Expr) error {
			if Eval(before, nil) == 2 && Eval(after, nil) == 3 {
				return tooBig
			}
			return nil
		},
	}
	_, err := e.Execute(nil, Num(0))
	require.ErrorIs(t, err, tooBig)
	assert.EqualError(t, err, `rule CountUp of batch "test" failed: its result is not valid: too big`)
}

func TestExcludedRulesDoNotRun(t *testing.T) {
	got, err := executor{Batches: []batch{{Rules: []rule{countUp, countDown}}}, Excluded: []string{"CountDown"}}.Execute(nil, Num(0))
	require.NoError(t, err)
	assert.Equal(t, Num(1), got)
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancelling := onLits("Cancel", func(n int) int { cancel(); return n + 1 })
	_, err := execute(rules.NewRun(ctx), batch{Strategy: rules.FixedPoint(1e9), Rules: []rule{cancelling}}, Num(0))
	assert.ErrorIs(t, err, context.Canceled)
}

func TestTheTrackerFollowsNestedExecutors(t *testing.T) {
	nested := rule{Name: "Nested", Apply: func(run *rules.Run, tree Expr) (Expr, error) {
		return execute(run, batch{Strategy: rules.FixedPoint(10), Rules: []rule{countDown}}, tree)
	}}
	tracker := &rules.Tracker{CountNodes: true}
	_, err := execute(rules.NewRun(t.Context(), rules.WithTracker(tracker)), batch{Rules: []rule{nested}}, Plus(Num(2), Name("x")))
	require.NoError(t, err)

	var log []string
	for _, c := range tracker.Changes() {
		log = append(log, fmt.Sprintln(c.Phase, c.Batch, c.Rule, c.Iteration, c.Depth, c.Doc))
	}
	assert.Equal(t, []string{"phase test CountDown 1 1 CountDown's doc\n", "phase test CountDown 2 1 CountDown's doc\n", "phase test Nested 1 0 \n"}, log)

	outer, inner := tracker.Rules()[0], tracker.Rules()[1]
	assert.Equal(t, []int{1, 1, 3, 2}, []int{outer.Runs, outer.EffectiveRuns, inner.Runs, inner.EffectiveRuns})
	assert.Equal(t, treenode.Counts{Visited: 6, Pruned: 3}, inner.Counts)
	assert.GreaterOrEqual(t, outer.Time, inner.Time)
	assert.GreaterOrEqual(t, inner.Time, inner.EffectiveTime)
}

func TestWithoutPruning(t *testing.T) {
	tracker := &rules.Tracker{CountNodes: true}
	_, err := execute(rules.NewRun(t.Context(), rules.WithTracker(tracker), rules.WithoutPruning()), batch{Rules: []rule{countUp}}, Minus(Name("x")))
	require.NoError(t, err)
	assert.Equal(t, treenode.Counts{Visited: 2}, tracker.Rules()[0].Counts)
}

func TestKeys(t *testing.T) {
	var depth, width rules.Key[int]
	outer := depth.With(nil, 1)
	inner := width.With(depth.With(outer, 2), 3)
	assert.Equal(t, []int{0, 1, 0, 2, 3}, []int{depth.Of(nil), depth.Of(outer), width.Of(outer), depth.Of(inner), width.Of(inner)})
}

func TestARuleRunsWithoutARun(t *testing.T) {
	var run *rules.Run
	got, err := countUp.Apply(run, Num(0))
	require.NoError(t, err)
	assert.Equal(t, Num(1), got)
	assert.NoError(t, run.Context().Err())
}

func TestAChangeOfTagsKeepsABatchGoing(t *testing.T) {
	ready := treenode.NewTag[bool]("ready")
	use := rule{Name: "Use", Apply: func(_ *rules.Run, e Expr) (Expr, error) {
		if _, ok := ready.Get(e); ok {
			return treenode.WithTag(Num(2), ready, true), nil
		}
		return e, nil
	}}
	mark := rule{Name: "Mark", Apply: func(_ *rules.Run, e Expr) (Expr, error) { return treenode.WithTag(e, ready, true), nil }}
	got, err := execute(&rules.Run{}, batch{Strategy: rules.FixedPoint(9), Rules: []rule{use, mark}}, Num(1))
	require.NoError(t, err)
	assert.Equal(t, 2, Eval(got, nil))
}

func TestChecksFindARuleThatEditsItsInput(t *testing.T) {
	edit := rule{Name: "Edit", Apply: func(_ *rules.Run, e Expr) (Expr, error) { e.(*Lit).Value++; return e, nil }}
	_, err := execute(rules.NewRun(t.Context(), rules.WithChecks()), batch{Rules: []rule{edit}}, Num(1))
	var mutation *treenode.MutationError
	assert.ErrorAs(t, err, &mutation)
}

func TestATreeThatCannotBeDrawnIsExplained(t *testing.T) {
	loop := rule{Name: "Loop", Apply: func(_ *rules.Run, e Expr) (Expr, error) {
		cycle := &Add{Right: e}
		cycle.Left = cycle
		return cycle, nil
	}}
	_, err := execute(nil, batch{Strategy: rules.FixedPoint(2), Rules: []rule{loop}}, Num(1))
	require.ErrorContains(t, err, "the tree has a cycle through arith.Add.Left")
	assert.Contains(t, rules.Change{Before: Num(1)}.String(), "Lit\n")
}
