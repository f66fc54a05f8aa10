package treenode

import (
	"sync"
	"sync/atomic"

	"github.com/treekit/treekit/product/layout"
)

// signature is the types of a call, and the options that change where it goes.
type signature struct {
	root   *layout.Type // as it was passed
	param  *layout.Type // the rule's, or nil for an operation on all nodes of the root's family
	result *layout.Type // the rule's
	typed  bool         // the call returns nodes as the root's type, which must then be their family
	variant
}

// variant is the part of a signature that options set.
type variant struct {
	only    *layout.Type // see InFamily
	via     *layout.Type // see WithInnerTrees; nil if inner trees are not entered
	sharing bool         // see KeepSharing
}

// scope has the kinds of the roots of all traversals with one signature.
type scope struct {
	signature
	roots    [nearest | withinRoot + 1][2][paces]atomic.Pointer[layout.Table[kind]] // by reach, direction and pace
	variants layout.Cache[variant, *scope]
}

var (
	scopes         sync.Map // by signature
	scopesByParams layout.Table[*scope]
)

func scopeFor(s signature) *scope {
	known, ok := scopes.Load(s)
	if !ok {
		known, _ = scopes.LoadOrStore(s, &scope{signature: s})
	}
	return known.(*scope)
}

// scopeOf returns the scope of a rule from N to M under a root of type R.
func scopeOf[R, N, M any]() *scope {
	if s := scopesByParams.Get((*func(R, N) M)(nil)); s != nil {
		return *s
	}
	s := signature{root: layout.TypeFor[R](), param: layout.TypeFor[N](), result: layout.TypeFor[M]()}
	return *scopesByParams.Add((*func(R, N) M)(nil), scopeFor(s))
}

// typedScopeOf returns the scope of an operation that takes and returns nodes of the family T.
func typedScopeOf[T any]() *scope {
	if s := scopesByParams.Get((*func(T) T)(nil)); s != nil {
		return *s
	}
	t := layout.TypeFor[T]()
	return *scopesByParams.Add((*func(T) T)(nil), scopeFor(signature{root: t, param: t, result: t, typed: true}))
}

// nodesScopeOf returns the scope of an operation that is given, as any, each node of the family of
// a root of type R.
func nodesScopeOf[R any]() *scope {
	if s := scopesByParams.Get((*func(R))(nil)); s != nil {
		return *s
	}
	return *scopesByParams.Add((*func(R))(nil), scopeFor(signature{root: layout.TypeFor[R]()}))
}

func (s *scope) with(v variant) *scope {
	return s.variants.Get(v, func() *scope {
		changed := s.signature
		changed.variant = v
		return scopeFor(changed)
	})
}
