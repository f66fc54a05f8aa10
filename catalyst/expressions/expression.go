// Package expressions holds the nodes that compute a value from a row: columns, literals,
// operators, functions, aggregates and window functions.
//
// A node is a pointer to a struct that embeds [Node] or a mixin built on it. It must say only what
// type it has. Everything else has a default, which a node changes by having a method:
//
//	Method                       Ask with            Default
//	Compile(*Compiler) Evaluator Compile, Eval       cannot be evaluated
//	InputTypes() []Expected      CheckInputTypes     takes any types
//	CheckInputs() *Mismatch      CheckInputTypes     no further demands
//	Nullable() bool              Nullable            some child is nullable
//	NullIntolerant() bool        NullIntolerant      false; true for Strict, Unary and Binary
//	Resolved() bool              Resolved            the children are, and their types fit
//	Deterministic() bool         Deterministic       the children are
//	Foldable() bool              Foldable            evaluable, with children that are all foldable
//	References() AttributeSet    References          those of the children
//	Canonical() Expression       Canonicalize        the node over canonical children
//	PrettyName() string          PrettyName          its alias (CalledAs), or the type's name in lower case
//	Print(*Printer)              String, SQL         name(child, ...)
//
// So a whole function is:
//
//	type Upper struct{ Unary }
//
//	func (*Upper) DataType() types.DataType      { return types.String }
//	func (*Upper) InputTypes() []types.Expected  { return []types.Expected{types.String} }
//	func (u *Upper) Compile(c *Compiler) Evaluator { return Lift1(c, u.Child, strings.ToUpper) }
package expressions

import (
	"slices"

	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// Expression is the family of expression nodes.
type Expression interface {
	// DataType is the type of the result. It has a meaning only once the node is resolved.
	DataType() types.DataType
	isExpression()
}

// Node makes the struct that embeds it an Expression.
type Node struct{ treenode.Base[Expression] }

func (*Node) isExpression() {}

// Strict is the mixin of a function that is NULL whenever an argument is.
type Strict struct{ Node }

// NullIntolerant reports that a NULL argument makes the result NULL.
func (*Strict) NullIntolerant() bool { return true }

// Unary is the mixin of a strict function of one argument.
type Unary struct {
	Strict
	Child Expression
}

// Binary is the mixin of a strict function of two arguments.
type Binary struct {
	Strict
	Left, Right Expression
}

// Operands returns Left and Right.
func (b *Binary) Operands() (left, right Expression) { return b.Left, b.Right }

// Merging is the mixin of a function, such as coalesce, whose arguments and result share one type.
// The analyzer widens the arguments to it.
type Merging struct {
	Node
	Args []Expression
}

// MergedArgs returns the arguments that must share a type.
func (m *Merging) MergedArgs() []Expression { return m.Args }

// DataType is the type of the arguments.
func (m *Merging) DataType() types.DataType { return m.Args[0].DataType() }

// CheckInputs demands that the arguments have one type.
func (m *Merging) CheckInputs() *Mismatch { return CheckSameType(m.Args...) }

// Unresolved is the mixin of a placeholder that the analyzer must replace.
type Unresolved struct{ Node }

// DataType is void, for want of a real one.
func (*Unresolved) DataType() types.DataType { return types.Null }

// Resolved is false.
func (*Unresolved) Resolved() bool { return false }

var resolvedCache, deterministicCache, foldableCache, nullableCache treenode.Lazy[bool]

// Resolved reports whether every name in e is bound and every input has a type that its node takes.
func Resolved(e Expression) bool {
	if own, ok := e.(interface{ Resolved() bool }); ok {
		return own.Resolved()
	}
	return resolvedCache.Get(e, func() bool { return ChildrenResolved(e) && inputMismatch(e, treenode.Children(e)) == nil })
}

// ChildrenResolved reports whether all children of e are resolved, so that their types can be read.
func ChildrenResolved(e Expression) bool {
	for child := range treenode.EachChild(e) {
		if !Resolved(child) {
			return false
		}
	}
	return true
}

// AllResolved reports whether every expression of the list is resolved.
func AllResolved[E Expression](list []E) bool { return all(list, Resolved) }

// Deterministic reports whether e gives the same result whenever its input is the same.
func Deterministic(e Expression) bool {
	switch e := e.(type) {
	case *AttributeReference, *Literal:
		return true
	case MayBeRandom:
		return e.Deterministic()
	}
	return !treenode.Contains[MayBeRandom](e) ||
		deterministicCache.Get(e, func() bool { return all(treenode.Children(e), Deterministic) })
}

// MayBeRandom is a node that says for itself whether it is deterministic. A tree without one always is.
type MayBeRandom interface{ Deterministic() bool }

// AllDeterministic reports whether every expression of the list is deterministic.
func AllDeterministic[E Expression](list []E) bool { return all(list, Deterministic) }

// Foldable reports whether e is a constant, which can be evaluated without a row.
func Foldable(e Expression) bool {
	switch e := e.(type) {
	case interface{ Foldable() bool }:
		return e.Foldable()
	case RuntimeReplaceable:
		return foldableCache.Get(e, func() bool { return Foldable(e.Replacement()) })
	case Evaluable:
		return !treenode.Contains[*AttributeReference, Expression](e) && foldableCache.Get(e, func() bool {
			children := treenode.Children[Expression](e)
			return len(children) > 0 && all(children, Foldable) && Deterministic(e)
		})
	}
	return false
}

// AllFoldable reports whether every expression of the list is foldable.
func AllFoldable[E Expression](list []E) bool { return all(list, Foldable) }

// Nullable reports whether e may be NULL.
func Nullable(e Expression) bool {
	switch e := e.(type) {
	case interface{ Nullable() bool }:
		return e.Nullable()
	case RuntimeReplaceable:
		return nullableCache.Get(e, func() bool { return Nullable(e.Replacement()) })
	}
	return nullableCache.Get(e, func() bool { return slices.ContainsFunc(treenode.Children(e), Nullable) })
}

// NullIntolerant reports whether e is NULL whenever one of its children is.
func NullIntolerant(e Expression) bool {
	own, ok := e.(interface{ NullIntolerant() bool })
	return ok && own.NullIntolerant()
}

// List widens a list of attributes, or of any other kind of node, to a list of expressions.
func List[E Expression](list []E) []Expression {
	wide := make([]Expression, len(list))
	for i, e := range list {
		wide[i] = e
	}
	return wide
}

func all[E Expression](list []E, holds func(Expression) bool) bool {
	return lists.Every(list, func(e E) bool { return holds(e) })
}
