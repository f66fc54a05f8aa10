// Package treetest tests trees, and the rules that rewrite them, on generated input. It builds on
// pgregory.net/rapid and works with testify.
//
//	trees := treetest.Trees([]Expr{&Lit{}, &Add{}, &Mul{}})
//	treetest.CheckLaws(t, trees)
//	treetest.CheckMeaning(t, trees, treetest.Up(dropTimesOne), eval)
//
// [Trees] makes a generator from the node types alone, and any other rapid generator works as well.
// [Typed] makes its trees well scoped and well typed.
//
// [Check] tries a property of your own, and [CheckLaws] the toolkit's promises. Rules and sets of
// rules go to [CheckMeaning], [CheckInvariant], [CheckChanges], [CheckIdempotent],
// [CheckTerminates], [CheckInputUnchanged] and [CheckPruning]. A failure ends as a minimal tree,
// drawn and as Go source; [Shrink] and [Source] do the same for one found elsewhere.
//
// For single trees there are [Equal], [CmpOption], [Rewrites], [Fires], [DoesNotFire], [Fired],
// [NotFired] and [Golden].
//
// The checks take rapid's flags -rapid.seed, -rapid.checks and -rapid.shrinktime, and write no files.
package treetest
