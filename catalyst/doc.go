// Package catalyst is Spark SQL's compiler in Go. It takes a query through
// Spark's four plans, with the same rules under the same names, and runs the
// last of them in one process.
//
//	SQL ─parser→ parsed ─analysis→ analyzed ─optimizer→ optimized ─planner→ physical ─interpreter→ rows
//
// A [Session] holds the catalogs, functions and settings. [Session.ParsePlan]
// makes the first plan and [Session.ExecutePlan] returns a [QueryExecution],
// which makes the others as they are asked for. [Session.SQL] does both, and
// [Session.Exec] runs a script.
//
// A fault in a statement is a *sqlerr.Error, which has Spark's error class and
// the position in the text.
package catalyst
