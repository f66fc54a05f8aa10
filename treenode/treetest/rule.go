package treetest

import (
	"reflect"
	"strings"

	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// Rewriter is what the checks and assertions take for a rule or a set of rules. A func rewrites
// a whole tree; [Up] and [Down] make a rule of one that rewrites a node.
//
// A func or a Rule runs once, and so does a set of laws, bottom-up.
// A slice of rules runs in order until none changes the tree, at most
// 100 times. A Batch or a RuleExecutor runs as it says.
type Rewriter[T any] interface {
	func(T) T | func(T) (T, error) | func(T, ...treenode.TransformOption) T | func(*rules.Run, T) (T, error) |
		*match.Set[T] | rules.Rule[T] | []rules.Rule[T] | rules.Batch[T] | rules.RuleExecutor[T]
}

// Up returns the rule that is [treenode.TransformUp] of rewrite, named after that function.
func Up[T, N any](rewrite func(N) T, opts ...treenode.TransformOption) rules.Rule[T] {
	return rules.Up[T](nameOf(rewrite), "", rewrite, opts...)
}

// Down returns the rule that is [treenode.TransformDown] of rewrite, named after that function.
func Down[T, N any](rewrite func(N) T, opts ...treenode.TransformOption) rules.Rule[T] {
	return rules.Down[T](nameOf(rewrite), "", rewrite, opts...)
}

func nameOf(f any) string {
	_, name := funcName(reflect.ValueOf(f))
	return strings.TrimSuffix(name, "-fm")
}

func ruleOf[T any](f any, apply func(*rules.Run, T) (T, error)) rules.Rule[T] {
	return rules.Rule[T]{Name: nameOf(f), Apply: apply}
}

const maxIterations = 100

// executorOf returns the executor that runs a Rewriter, and a lone rule by the given strategy.
func executorOf[T any](rewriter any, lone rules.Strategy) rules.RuleExecutor[T] {
	var rule rules.Rule[T]
	switch r := rewriter.(type) {
	case rules.RuleExecutor[T]:
		return r
	case rules.Batch[T]:
		return rules.RuleExecutor[T]{Batches: []rules.Batch[T]{r}}
	case []rules.Rule[T]:
		return executorOf[T](rules.Batch[T]{Name: "rules", Strategy: rules.FixedPoint(maxIterations), Rules: r}, lone)
	case *match.Set[T]:
		rule = rules.LawsUp[T]("laws", "", r)
	case rules.Rule[T]:
		rule = r
	case func(*rules.Run, T) (T, error):
		rule = ruleOf(r, r)
	case func(T, ...treenode.TransformOption) T:
		rule = ruleOf(r, func(run *rules.Run, tree T) (T, error) { return r(tree, run.Option()), nil })
	case func(T) (T, error):
		rule = ruleOf(r, func(_ *rules.Run, tree T) (T, error) { return r(tree) })
	case func(T) T:
		rule = ruleOf(r, func(_ *rules.Run, tree T) (T, error) { return r(tree), nil })
	}
	return executorOf[T](rules.Batch[T]{Name: rule.Name, Strategy: lone, Rules: []rules.Rule[T]{rule}}, lone)
}

// once runs a rule one time, without the check that a second run would change nothing.
var once = rules.FixedPoint(1)
