package treetest

import (
	"context"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/product/layout"
)

// Rewrites asserts that rule, in check mode, makes of tree what is [Equal] to want.
func Rewrites[T any, R Rewriter[T]](t rapid.TB, rule R, tree, want T, opts ...CheckOption) bool {
	t.Helper()
	_, o := applyOnce(t, rule, tree, opts)
	return o != nil && Equal(t, want, o.result)
}

// Fires asserts that rule, in check mode, changes tree, and returns the result. Of a set, each
// rule must fire that [MayNotFire] does not excuse.
func Fires[T any, R Rewriter[T]](t rapid.TB, rule R, tree T, opts ...CheckOption) T {
	t.Helper()
	s, o := applyOnce(t, rule, tree, opts)
	if o == nil {
		return tree
	}
	if idle := s.firedOnFewer(1); len(idle) > 0 || len(o.steps) == 0 {
		t.Errorf("%s did not fire\n%s", strings.Join(idle, " and "), section("on this tree", draw(tree)))
	}
	return o.result
}

// DoesNotFire asserts that rule, in check mode, leaves tree as it is.
func DoesNotFire[T any, R Rewriter[T]](t rapid.TB, rule R, tree T, opts ...CheckOption) bool {
	t.Helper()
	_, o := applyOnce(t, rule, tree, opts)
	if o != nil && len(o.steps) > 0 {
		first := o.steps[0]
		t.Errorf("%s fired\n%s", first.Rule, differences(first.before, first.after))
	}
	return o != nil && len(o.steps) == 0
}

// applyOnce returns a nil outcome if it failed the test. The rules are given tree itself, with
// the marks that a copy would lose.
func applyOnce[T any](t rapid.TB, rewriter any, tree T, opts []CheckOption) (*subject[T], *outcome[T]) {
	t.Helper()
	settings := newSettings(opts)
	s, a := newSubject[T](rewriter, once, settings), newAtlas(layout.TypeFor[T](), settings.families...)
	root, err := dissect(a, tree)
	if err != nil {
		t.Errorf("%v", err)
		return s, nil
	}
	before := draw(tree)
	o, f := s.execute(&trial[T]{ctx: context.Background(), atlas: a, root: root}, tree, rules.WithChecks())
	if f != nil {
		t.Errorf("%s\n%s%s", f.headline, section("on this tree", before), f.details)
		return s, nil
	}
	s.count(o)
	return s, o
}

// Fired asserts that the named rule changed a tree in the run that tracker followed.
func Fired(t rapid.TB, tracker *rules.Tracker, rule string) bool {
	t.Helper()
	runs, changes := runsOf(t, tracker, rule)
	if runs > 0 && len(changes) == 0 {
		t.Errorf("%s did not fire in its %d runs", rule, runs)
	}
	return len(changes) > 0
}

// NotFired asserts that the named rule ran, and changed no tree, in the run that tracker followed.
func NotFired(t rapid.TB, tracker *rules.Tracker, rule string) bool {
	t.Helper()
	runs, changes := runsOf(t, tracker, rule)
	if len(changes) > 0 {
		t.Errorf("%s fired\n%s", rule, changes[0])
	}
	return runs > 0 && len(changes) == 0
}

// runsOf fails the test for a rule that never ran, so that a misspelt name proves nothing.
func runsOf(t rapid.TB, tracker *rules.Tracker, rule string) (runs int, changes []rules.Change) {
	t.Helper()
	var names []string
	for _, stats := range tracker.Rules() {
		if names = append(names, stats.Rule); stats.Rule == rule {
			runs += stats.Runs
		}
	}
	if runs == 0 {
		t.Errorf("no rule called %s ran; those that did are %v", rule, names)
	}
	return runs, slices.DeleteFunc(slices.Clone(tracker.Changes()), func(c rules.Change) bool { return c.Rule != rule })
}
