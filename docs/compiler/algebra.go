package compiler

import "github.com/treekit/treekit/treenode/match"

var algebra = match.Laws[Expr](
	func(a, b *Lit) (from, to Expr) { return plus(a, b), num(a.Value + b.Value) },
	func(a, b *Lit) (from, to Expr) { return minus(a, b), num(a.Value - b.Value) },
	func(a, b *Lit) (from, to Expr) { return times(a, b), num(a.Value * b.Value) },
	func(x Expr) (from, to Expr) { return plus(x, num(0)), x },
	func(x Expr) (from, to Expr) { return minus(x, num(0)), x },
	func(x Expr) (from, to Expr) { return times(x, num(1)), x },
	func(x Expr) (from, to Expr) { return times(x, num(0)), num(0) },
	func(x Expr) (from, to Expr) { return minus(x, x), num(0) },
	func(x, y Expr) (from, to Expr) { return minus(plus(x, y), y), x },
	match.Named("factor", func(a, b, c Expr) (from, to Expr) { return plus(times(a, b), times(a, c)), times(a, plus(b, c)) }),
).Commutative(plus, times)
