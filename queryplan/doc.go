// Package queryplan works on plans: trees of one family P whose nodes hold trees of a second
// family E, their expressions. It is a port of Spark's QueryPlan and AnalysisHelper, and knows no SQL.
//
// The expressions of a node are the nearest nodes of E in it, found as package treenode finds
// children. The search never enters a plan, nor a field tagged tree:"-" or tree:"inner".
// A subquery is a plan in a field tagged tree:"inner", most often of an expression. No function
// here enters a plan that an expression holds without that tag.
//
// Plans are trees like any other, so everything in treenode applies to them too, and its
// options, errors and promises apply here. Each rewrite has a Try form for rules that can fail.
package queryplan
