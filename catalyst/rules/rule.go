// Package rules runs batches of rewrite rules over any tree, to a fixed point, and tracks what
// each rule did. It is a port of Spark's Rule and RuleExecutor, and knows no SQL.
//
// There is no ambient state. All that a rule needs beside its tree comes with the [Run].
package rules

import "github.com/treekit/treekit/treenode/match"

// Rule is a named rewrite of a whole tree of family T. [Up], [Down], [LawsUp] and [LawsDown] make the usual ones.
type Rule[T any] struct {
	// Name is what traces, errors and exclusions call the rule. Doc says in a sentence what it does.
	Name, Doc string
	// Apply returns the rewritten tree, or tree itself if there is nothing to do. It passes
	// run.Option() to each traversal, and must not change its input.
	Apply func(run *Run, tree T) (T, error)
	// Laws are those that the rule applies, if any. Package treetest makes each of them fire.
	Laws []match.Law
}

// Batch is a list of rules that run in order, as often as its Strategy says.
type Batch[T any] struct {
	Name     string
	Strategy Strategy
	Rules    []Rule[T]
	// AllowUndo lets an iteration end where it began, with one rule undoing what another did,
	// and counts that as the fixed point. Spark's batches need it. Without it that is a [*FixedPointError].
	AllowUndo bool
	// NotIdempotent exempts a Once batch from the check that a second run would change nothing.
	NotIdempotent bool
}

// Strategy says how often a batch runs. The zero Strategy is [Once].
type Strategy struct{ maxIterations int }

// Once runs a batch one time. Under [WithChecks] a second run must change nothing.
var Once = Strategy{}

// FixedPoint runs a batch until an iteration changes nothing, and fails with a
// [*FixedPointError] if the tree still changes after maxIterations. As in Spark, FixedPoint(1)
// is Once without the check.
func FixedPoint(maxIterations int) Strategy { return Strategy{max(maxIterations, 1)} }

// MaxIterations returns the limit on iterations, which is 1 for [Once].
func (s Strategy) MaxIterations() int { return max(s.maxIterations, 1) }
