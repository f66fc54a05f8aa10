package treetest

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// A subject is the rules under test, each of them watched.
type subject[T any] struct {
	*settings
	executor   rules.RuleExecutor[T]
	names      []string
	lawNames   []string
	laws       []match.Law // those that have a pattern
	countNodes bool

	fired      map[string]int // the number of trees that each rule changed
	tookOption bool           // some traversal was given the run's option; known only with countNodes
}

func newSubject[T any](rewriter any, lone rules.Strategy, s *settings) *subject[T] {
	sub := &subject[T]{settings: s, executor: executorOf[T](rewriter, lone), fired: map[string]int{}}
	sub.executor.Batches = slices.Clone(sub.executor.Batches)
	for i := range sub.executor.Batches {
		batch := &sub.executor.Batches[i]
		batch.Rules = slices.Clone(batch.Rules)
		for j, rule := range batch.Rules {
			batch.Rules[j].Apply = watched(rule.Apply)
			if !slices.Contains(sub.names, rule.Name) && !slices.Contains(sub.executor.Excluded, rule.Name) {
				sub.names = append(sub.names, rule.Name)
				sub.addLaws(rule.Laws)
			}
		}
	}
	return sub
}

func (s *subject[T]) addLaws(laws []match.Law) {
	for _, law := range laws {
		if !slices.Contains(s.lawNames, law.Name) && !slices.Contains(s.names, law.Name) {
			s.lawNames = append(s.lawNames, law.Name)
		}
		if law.From != nil {
			s.laws = append(s.laws, law)
		}
	}
}

func (s *subject[T]) String() string {
	if len(s.names) == 1 {
		return "rule " + s.names[0]
	}
	return "the set of rules"
}

// A crash is a rule's panic with something other than an error of its own or of the toolkit's.
type crash struct{ *failure }

func (c crash) Error() string { return c.headline }

// watched returns apply, made to say where it panics.
func watched[T any](apply func(*rules.Run, T) (T, error)) func(*rules.Run, T) (T, error) {
	return func(run *rules.Run, tree T) (result T, err error) {
		defer func() {
			if p := recover(); p != nil {
				_, isBug := p.(runtime.Error)
				if err, _ = p.(error); err == nil || isBug {
					err = crash{panicked(p)}
				}
			}
		}()
		return apply(run, tree)
	}
}

// An outcome is what the rules made of one tree.
type outcome[T any] struct {
	input, result T
	steps         []step[T]
}

// A step is one run of a rule that changed the tree.
type step[T any] struct {
	rules.Change
	before, after T
}

// apply runs the rules in check mode on a trial's tree, and counts those that fire.
func (s *subject[T]) apply(t *trial[T]) (*outcome[T], *failure) {
	o, f := s.execute(t, t.tree(), rules.WithChecks())
	if f != nil {
		return nil, f
	}
	s.count(o)
	return o, nil
}

func (s *subject[T]) count(o *outcome[T]) {
	for _, name := range slices.Concat(s.names, s.lawNames) {
		if slices.ContainsFunc(o.steps, func(step step[T]) bool { return step.Rule == name || slices.Contains(step.Laws, name) }) {
			s.fired[name]++
		}
	}
}

// firedOnFewer returns the rules and laws that have changed fewer than so many trees, and are not excused.
func (s *subject[T]) firedOnFewer(trees int) []string {
	return slices.DeleteFunc(slices.Concat(s.names, s.lawNames), func(name string) bool {
		return s.fired[name] >= trees || len(s.fired) > 0 && (s.anyMayRest || slices.Contains(s.mayNotFire, name))
	})
}

func (s *subject[T]) execute(t *trial[T], tree T, mode rules.RunOption) (*outcome[T], *failure) {
	tracker := &rules.Tracker{CountNodes: s.countNodes}
	run := rules.NewRun(t.ctx, rules.WithTracker(tracker), mode)
	for _, prepare := range s.prepare {
		run = prepare(run)
	}
	executor := s.executor
	executor.Validate = func(before, after T) error {
		if err := s.checkGrowth(t, after); err != nil || s.executor.Validate == nil {
			return err
		}
		return s.executor.Validate(before, after)
	}
	result, err := executor.Execute(run, tree)
	o := &outcome[T]{input: tree, result: result}
	for _, c := range tracker.Changes() {
		if c.Depth == 0 {
			before, _ := c.Before.(T)
			after, _ := c.After.(T)
			o.steps = append(o.steps, step[T]{c, before, after})
		}
	}
	for _, stats := range tracker.Rules() {
		s.tookOption = s.tookOption || stats.Counts != treenode.Counts{}
	}
	if err == nil {
		return o, nil
	}
	f := explain(err, o)
	if _, mutated := errors.AsType[*treenode.MutationError](err); mutated && !product.Equal(t.tree(), tree) {
		f.details = differences(t.tree(), tree)
	}
	return nil, f
}

// checkGrowth stops rules that multiply a tree long before their iterations run out.
func (s *subject[T]) checkGrowth(t *trial[T], tree T) error {
	root, err := dissect(t.atlas, tree)
	if err == nil && root.all.nodes-t.root.all.nodes > s.maxGrowth {
		return &growthError{root.all.nodes}
	}
	return err
}

type growthError struct{ nodes int }

func (e *growthError) Error() string {
	return fmt.Sprintf("the tree has grown to %d nodes: make the rules stop, or pass MaxGrowth if they do", e.nodes)
}

// explain describes the error with which an execution ended after the steps of o.
func explain[T any](err error, o *outcome[T]) *failure {
	cause := err
	for errors.Unwrap(cause) != nil {
		cause = errors.Unwrap(cause)
	}
	headline, details, _ := strings.Cut(err.Error(), "\n")
	f := &failure{kind: fmt.Sprintf("%T", cause), headline: headline}
	if details != "" {
		f.details = section("the rules go", details)
	}
	if failed, ok := errors.AsType[*rules.RuleError](err); ok {
		f.kind += failed.Rule
		f.headline, _, _ = strings.Cut(fmt.Sprintf("rule %s fails: %v", failed.Rule, failed.Err), "\n")
		if _, isHuge := errors.AsType[*growthError](err); len(o.steps) > 0 && !isHuge {
			last := o.steps[len(o.steps)-1]
			f.details += section("which by then, last changed by "+last.Rule+", has become", draw(last.after))
		}
	}
	if c, ok := errors.AsType[crash](err); ok {
		f.kind, f.details = f.kind+c.kind, f.details+c.details
	}
	return f
}

// blame returns the failure of the first step for which broken gives a reason, or nil.
func (s *subject[T]) blame(o *outcome[T], what string, broken func(step[T]) string) *failure {
	for i, step := range o.steps {
		reason := broken(step)
		if reason == "" {
			continue
		}
		f := &failure{kind: what + step.Rule, headline: fmt.Sprintf("rule %s %s: %s", step.Cause(), what, reason)}
		if i > 0 {
			f.details = section("which earlier runs of rules turn into", draw(step.before))
		}
		title := "the rule gives"
		if len(s.names) > 1 {
			title = fmt.Sprintf("%s, in iteration %d of batch %q, gives", step.Rule, step.Iteration, step.Batch)
		}
		f.details += section(title, draw(step.after))
		return f
	}
	return nil
}
