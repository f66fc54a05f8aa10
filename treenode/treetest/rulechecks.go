package treetest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/product/layout"
)

// CheckMeaning checks that eval gives the same for each tree and for what rule makes of it, under
// product.Equal. If trees have variables, let eval return their values in a few environments.
//
// This and the other checks of rules run as [Check] does, with the rules in check mode. Each also
// fails if a rule returns an error, panics, changes its input or is pruned wrongly, if a set does
// not end, and if a rule or a law fires on no tree. Of a set it names the first run of a rule that is at
// fault, and the laws that fired in it. Half of the trees get the pattern of a law put into them.
func CheckMeaning[T, V any, R Rewriter[T]](t rapid.TB, trees *rapid.Generator[T], rule R, eval func(T) V, opts ...CheckOption) bool {
	t.Helper()
	return checkRules(t, trees, rule, once, opts, func(s *subject[T], trial *trial[T]) *failure {
		var want V
		if !trial.planted {
			want = eval(trial.tree())
		} else if panicOf(func() { want = eval(trial.tree()) }) != nil {
			return &failure{kind: skipped}
		}
		o, f := s.apply(trial)
		if f != nil {
			return f
		}
		return s.blameIfBroken(o, "changes the meaning", func(tree T) string {
			got := eval(tree)
			if product.Equal(want, got) {
				return ""
			}
			return describeChange(want, got)
		})
	})
}

func describeChange(want, got any) string {
	a, b := fmt.Sprint(want), fmt.Sprint(got)
	if a == b {
		a, b = Source(want), Source(got)
	}
	return layout.Printable(excerpt(a) + " becomes " + excerpt(b))
}

// blameIfBroken returns nil if the result is sound, and else blames the first step after which
// the tree is not. Where broken panics, the tree is not sound either.
func (s *subject[T]) blameIfBroken(o *outcome[T], what string, broken func(T) string) *failure {
	var crashed *failure
	reason := func(tree T) (text string) {
		if crashed = guard(func() *failure { text = broken(tree); return nil }); crashed != nil {
			return crashed.headline
		}
		return text
	}
	if len(o.steps) == 0 || reason(o.result) == "" {
		return nil
	}
	o.steps[len(o.steps)-1].after = o.result // which may differ from it in tags
	f := s.blame(o, what, func(step step[T]) string { return reason(step.after) })
	if f != nil && crashed != nil {
		f.details += crashed.details
	}
	return cmp.Or(f, unsteady)
}

var unsteady = &failure{kind: "unsteady", headline: "the check's own function gives different answers for one tree"}

// CheckInvariant checks that rule makes a tree for which invariant returns nil of each tree for
// which it does. Other trees are skipped.
func CheckInvariant[T any, R Rewriter[T]](t rapid.TB, trees *rapid.Generator[T], rule R, invariant func(T) error, opts ...CheckOption) bool {
	t.Helper()
	return checkRules(t, trees, rule, once, opts, func(s *subject[T], trial *trial[T]) *failure {
		if invariant(trial.tree()) != nil {
			return &failure{kind: skipped}
		}
		o, f := s.apply(trial)
		if f != nil {
			return f
		}
		return s.blameIfBroken(o, "breaks the invariant", func(tree T) string { return reasonOf(invariant(tree)) })
	})
}

// CheckChanges checks that valid returns nil for each run of a rule that changes the tree. It
// suits what relates two trees: the same rows in any order, the same columns, a lower cost.
func CheckChanges[T any, R Rewriter[T]](t rapid.TB, trees *rapid.Generator[T], rule R, valid func(before, after T) error, opts ...CheckOption) bool {
	t.Helper()
	return checkRules(t, trees, rule, once, opts, func(s *subject[T], trial *trial[T]) *failure {
		o, f := s.apply(trial)
		if f != nil {
			return f
		}
		return s.blame(o, "makes a wrong change", func(step step[T]) string { return reasonOf(valid(step.before, step.after)) })
	})
}

func reasonOf(err error) string {
	if err == nil {
		return ""
	}
	return cmp.Or(err.Error(), "an error without a message")
}

// CheckIdempotent checks that rule leaves its own result as it is.
func CheckIdempotent[T any, R Rewriter[T]](t rapid.TB, trees *rapid.Generator[T], rule R, opts ...CheckOption) bool {
	t.Helper()
	return checkRules(t, trees, rule, once, opts, func(s *subject[T], trial *trial[T]) *failure {
		first, f := s.apply(trial)
		if f != nil {
			return f
		}
		second, f := s.execute(trial, first.result, rules.WithChecks())
		if f != nil || product.Equal(second.result, first.result) {
			return f
		}
		f = s.blame(second, "is not idempotent", func(step[T]) string { return "a second run changes the result of the first" })
		f.details = section("the first run gives", draw(first.result)) + section("and the second", draw(second.result))
		return f
	})
}

// CheckTerminates checks that the rules come to rest: that they neither undo each other, nor
// still change the tree after 100 rounds or their batch's limit, nor make it grow past
// [MaxGrowth]. Here a lone rule is repeated too.
func CheckTerminates[T any, R Rewriter[T]](t rapid.TB, trees *rapid.Generator[T], rule R, opts ...CheckOption) bool {
	t.Helper()
	return checkRules(t, trees, rule, rules.FixedPoint(maxIterations), opts, (*subject[T]).survives)
}

// CheckInputUnchanged checks that rule changes no node, container or payload in place. It is
// what every check of a rule includes, and nothing more.
func CheckInputUnchanged[T any, R Rewriter[T]](t rapid.TB, trees *rapid.Generator[T], rule R, opts ...CheckOption) bool {
	t.Helper()
	return checkRules(t, trees, rule, once, opts, (*subject[T]).survives)
}

func (s *subject[T]) survives(t *trial[T]) *failure {
	_, f := s.apply(t)
	return f
}

// CheckPruning checks that rule does the same with pruning turned off, so that no pruning
// condition, of a rewrite or of a search, hides anything. That takes a rule which passes the
// run's option to its traversals, and the check fails for one that does not.
func CheckPruning[T any, R Rewriter[T]](t rapid.TB, trees *rapid.Generator[T], rule R, opts ...CheckOption) bool {
	t.Helper()
	return checkRules(t, trees, rule, once, opts, func(s *subject[T], trial *trial[T]) *failure {
		s.countNodes = true
		pruned, f := s.apply(trial)
		if f != nil {
			return f
		}
		unpruned, f := s.execute(trial, trial.tree(), rules.WithoutPruning())
		if f != nil || product.Equal(pruned.result, unpruned.result) {
			return f
		}
		name := s.firstToDiffer(pruned.steps, unpruned.steps)
		return &failure{
			kind: "pruning" + name, headline: fmt.Sprintf("rule %s does something else when pruning is off: widen its conditions", name),
			details: section("with pruning it becomes", draw(pruned.result)) + section("and without", draw(unpruned.result)),
		}
	})
}

// firstToDiffer returns the rule whose run is the first that two executions do not share.
func (s *subject[T]) firstToDiffer(a, b []step[T]) string {
	for len(a) > 0 && len(b) > 0 && a[0].Rule == b[0].Rule && product.Equal(a[0].after, b[0].after) {
		a, b = a[1:], b[1:]
	}
	next := slices.Concat(a[:min(len(a), 1)], b[:min(len(b), 1)])
	batch := func(step step[T]) int {
		return slices.IndexFunc(s.executor.Batches, func(b rules.Batch[T]) bool { return b.Name == step.Batch })
	}
	return slices.MinFunc(next, func(x, y step[T]) int {
		return cmp.Or(batch(x)-batch(y), x.Iteration-y.Iteration, slices.Index(s.names, x.Rule)-slices.Index(s.names, y.Rule))
	}).Rule
}

func checkRules[T any](
	t rapid.TB, trees *rapid.Generator[T], rewriter any, lone rules.Strategy, opts []CheckOption,
	property func(*subject[T], *trial[T]) *failure,
) bool {
	t.Helper()
	var s *subject[T]
	c := newChecker(trees, seeded(t, opts), func(trial *trial[T]) *failure { return property(s, trial) })
	s = newSubject[T](rewriter, lone, c.settings)
	c.planter.laws = s.laws
	c.wantsMore = func() bool { return len(s.firedOnFewer(max(c.runs/20, 1))) > 0 }
	if !c.check(t) {
		return false
	}
	if problem := s.vacuity(c.drawn); problem != "" {
		t.Errorf("%s\n%s", problem, c.replay())
		return false
	}
	for _, name := range slices.Concat(s.names, s.lawNames) {
		t.Logf("%s fired on %d of them", name, s.fired[name])
	}
	return true
}

// vacuity returns why a check that passed has shown nothing, or "".
func (s *subject[T]) vacuity(trees int) string {
	switch idle := s.firedOnFewer(1); {
	case len(s.names) == 0:
		return "there is no rule to check"
	case len(idle) > 0:
		return fmt.Sprintf("%s never fired in %d trees, so the check shows nothing: "+
			"generate what it matches with Weight, ForField or a prototype", strings.Join(idle, " and "), trees)
	case s.countNodes && !s.tookOption:
		return fmt.Sprintf("the pruning of %s cannot be turned off: pass run.Option() to its traversals, or make it with Up or Down", s)
	default:
		return ""
	}
}
