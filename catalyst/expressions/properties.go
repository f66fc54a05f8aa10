package expressions

import (
	"slices"

	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/treenode"
)

var resolvedCache, deterministicCache, foldableCache, nullableCache treenode.Lazy[bool]

// Resolved reports whether every name in e is bound and every input has a type that its node takes.
func Resolved(e Expression) bool {
	if own, ok := e.(KnowsResolved); ok {
		return own.Resolved()
	}
	return resolvedCache.Get(e, func() bool {
		children := treenode.Children(e)
		return AllResolved(children) && inputMismatch(e, children) == nil
	})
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

// AllDeterministic reports whether every expression of the list is deterministic.
func AllDeterministic[E Expression](list []E) bool { return all(list, Deterministic) }

// Foldable reports whether e is a constant, which can be evaluated without a row.
func Foldable(e Expression) bool {
	switch own := e.(type) {
	case *AttributeReference:
		return false
	case *Literal:
		return true
	case KnowsFoldable:
		return foldableCache.Get(e, own.Foldable)
	case RuntimeReplaceable:
		return foldableCache.Get(e, func() bool { return Foldable(own.Replacement()) })
	case Evaluable:
		return !treenode.Contains[*AttributeReference](e) && foldableCache.Get(e, func() bool {
			children := treenode.Children(e)
			return len(children) > 0 && all(children, Foldable) && Deterministic(e)
		})
	}
	return false
}

// AllFoldable reports whether every expression of the list is foldable.
func AllFoldable[E Expression](list []E) bool { return all(list, Foldable) }

// Nullable reports whether e may be NULL.
func Nullable(e Expression) bool {
	switch own := e.(type) {
	case *AttributeReference:
		return own.IsNullable
	case *Literal:
		return own.Value == nil
	case *Alias:
		return Nullable(own.Child)
	case KnowsNullable:
		return nullableCache.Get(e, own.Nullable)
	case RuntimeReplaceable:
		return nullableCache.Get(e, func() bool { return Nullable(own.Replacement()) })
	case Total:
		return nullableCache.Get(e, func() bool { return slices.ContainsFunc(treenode.Children(e), Nullable) })
	}
	return true
}

// NullIntolerant reports whether e is NULL whenever one of its children is.
func NullIntolerant(e Expression) bool {
	own, ok := e.(PropagatesNull)
	return ok && own.NullIntolerant()
}

// Holds reports whether e has a node of type N, outside its subqueries.
func Holds[N any](e Expression) bool {
	return treenode.Contains[N](e) && treenode.Exists(e, func(N) bool { return true })
}

// AnyHolds is [Holds] for a list.
func AnyHolds[N any, E Expression](list []E) bool {
	return slices.ContainsFunc(list, func(e E) bool { return Holds[N](e) })
}

func all[E Expression](list []E, holds func(Expression) bool) bool {
	return lists.Every(list, func(e E) bool { return holds(e) })
}
