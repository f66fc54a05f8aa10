package treenode

import (
	"sync"
	"sync/atomic"

	"github.com/treekit/treekit/product/layout"
)

// signature is the types of a traversal.
type signature struct {
	family *layout.Type // of the root
	held   *layout.Type // of the trees that its nodes hold, if they are entered
	param  *layout.Type // the rule's parameter
	inner  bool         // inner trees are entered
}

// scope has the routes of all traversals with one signature.
type scope struct {
	signature
	routes  [AllHeldTrees + 1][2][paces]atomic.Pointer[route] // by reach, direction and pace
	widened atomic.Pointer[scope]                             // the last result of withInnerTrees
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

// scopeOf returns the scope of a rule on N in a tree of family T.
func scopeOf[T, N any]() *scope {
	if s := scopesByParams.Get((*func(T, N))(nil)); s != nil {
		return *s
	}
	return *scopesByParams.Add((*func(T, N))(nil), scopeFor(signature{family: layout.TypeFor[T](), param: layout.TypeFor[N]()}))
}

// heldScopeOf returns the scope of a rule on N in the trees of family E that nodes of family T hold.
func heldScopeOf[T, E, N any]() *scope {
	if s := scopesByParams.Get((*func(T, E, N))(nil)); s != nil {
		return *s
	}
	s := scopeFor(signature{family: layout.TypeFor[T](), held: layout.TypeFor[E](), param: layout.TypeFor[N]()})
	return *scopesByParams.Add((*func(T, E, N))(nil), s)
}

// withInnerTrees returns the scope that also enters inner trees, through held ones of family holder.
func (s *scope) withInnerTrees(holder *layout.Type) *scope {
	wider := s.signature
	if wider.inner = true; wider.held == nil && holder != s.family {
		wider.held = holder
	}
	last := s.widened.Load()
	if last == nil || last.signature != wider {
		last = scopeFor(wider)
		s.widened.Store(last)
	}
	return last
}
