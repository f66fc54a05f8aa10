package treenode

import (
	"cmp"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/treekit/treekit/product/layout"
)

// scope is all that decides which slots a traversal follows and which nodes its rule is given.
type scope struct {
	family   *layout.Type // of the root
	held     *layout.Type // of the trees that its nodes hold, if they are entered
	param    *layout.Type // the rule's parameter
	reach    Reach
	inner    bool
	bottomUp bool
	pace     pace
}

// pace says how much a traversal's options have to say at each node.
type pace uint8

const (
	plain    pace = iota // only the rule's type prunes
	gated                // conditions, marks or a context must be asked
	observed             // every node is to be seen, leaves that cannot match too
)

func scopeOf[T, N any](reach Reach) scope {
	return scope{family: layout.TypeFor[T](), param: layout.TypeFor[N](), reach: reach}
}

// ruleFamily returns the family of the nodes that the rule is given.
func (s scope) ruleFamily() *layout.Type {
	if s.reach >= HeldRoots {
		return s.held
	}
	return s.family
}

// route is a scope compiled into a table of what to do at each type of node.
type route struct {
	scope
	wanted Pattern // what a subtree must contain for the rule to apply; zero if any node will do
	err    error   // why the rule can never apply
	kinds  layout.Table[kind]
	next   *route
}

var routes [512]atomic.Pointer[route]

func routeFor(s scope) *route {
	bucket := &routes[uint(s.family.ID*61+s.param.ID*7+int(s.reach)+int(s.pace)*128)%uint(len(routes))]
	for {
		first := bucket.Load()
		for r := first; r != nil; r = r.next {
			if r.scope == s {
				return r
			}
		}
		r := &route{scope: s, next: first, err: checkParameter(s.param, s.ruleFamily())}
		if !s.ruleFamily().AssignableTo(s.param) {
			r.wanted = patternOfType(s.param)
		} else if s.reach == AllHeldTrees {
			r.wanted = patternOfType(s.held)
		}
		bucket.CompareAndSwap(first, r)
	}
}

// kind is what one route does at one type of node.
type kind struct {
	move       move
	ruleBefore bool // the rule applies, before the slots are followed
	ruleAfter  bool
	prunable   bool        // the node's summary covers the slots to follow
	twin       bool        // the node is a *N where the rule takes N, or the reverse
	word       layout.Word // converts a node to the rule's parameter
	base       layout.BaseAt
	typ        *layout.Type
	places     []layout.Place // the slots to follow
	node       *nodeType
	ruled      *kind // for a replacement, to which the rule is not applied
	asRoot     *kind
	err        error // why such a node cannot be the root
}

// move is the shortest way for a parent to deal with a child.
type move uint8

const (
	pass     move = iota // there is nothing to do
	apply                // it is a leaf for the rule
	enter                // nothing can prune it
	tryEnter             // its summary may prune it
	useGate
)

func (r *route) kindOf(n any) *kind {
	if k := r.kinds.Get(n); k != nil {
		return k
	}
	return r.addKind(n)
}

func (r *route) addKind(n any) *kind {
	k := r.compile(n, false)
	root := r.compile(n, true)
	root.err = cmp.Or(r.checkRoot(root.typ), r.err)
	ruled := k
	ruled.ruleBefore = false
	k.asRoot, k.ruled = &root, &ruled
	return r.kinds.Add(n, k)
}

func (r *route) compile(n any, isRoot bool) kind {
	t := nodeTypeOf(n)
	isHeld := r.held != nil && !isRoot && !t.Joins(r.family) && t.AssignableTo(r.held)
	k := kind{node: t, typ: t.Type, base: t.BaseAt()}
	if isHeld {
		k.places, k.prunable = r.heldPlaces(t.Type), t.Family == r.held
	} else {
		k.places, k.prunable = r.ownPlaces(t.Type, isRoot), t.Family == r.family && (r.held == nil || t.Held == r.held)
	}
	k.prunable = k.prunable && t.cacheable
	var matches bool
	if isHeld == (r.reach >= HeldRoots) && (!isRoot || r.reach != childrenOnly) {
		k.word, matches = r.param.Accepts(n)
		k.twin = !matches && r.param.Kind != reflect.Interface && t.Body() == r.param.Body()
	}
	k.ruleBefore, k.ruleAfter = matches && !r.bottomUp, matches && r.bottomUp
	switch leaf := len(k.places) == 0; {
	case r.pace == observed:
		k.move = useGate
		for i := range k.places {
			k.places[i].Form = layout.General
		}
	case leaf && !matches && !k.twin:
		k.move = pass
	case r.pace == gated || k.twin:
		k.move = useGate
	case leaf:
		k.move = apply
	case r.wanted.p == nil || !k.prunable:
		k.move = enter
	default:
		k.move = tryEnter
	}
	return k
}

// ownPlaces returns the slots to follow in a node of the root's family.
func (r *route) ownPlaces(t *layout.Type, isRoot bool) []layout.Place {
	family := r.family
	if r.reach.staysInRoot() && t.Family != nil && isRoot && r.held != nil {
		family = t.Family // one node's held trees are the same whatever type it is passed as
	}
	var children []layout.Place
	if !r.reach.staysInRoot() || isRoot == (r.reach == childrenOnly) {
		children = t.Places(layout.Query{Role: layout.Child, Family: family})
	}
	return r.inOrder(children, t.Places(layout.Query{Role: layout.Held, Family: family, Target: r.held}), t, family)
}

// heldPlaces returns the slots to follow in a node of a held tree.
func (r *route) heldPlaces(t *layout.Type) []layout.Place {
	if r.reach == HeldRoots {
		return nil
	}
	return r.inOrder(t.Places(layout.Query{Role: layout.Child, Family: r.held}), nil, t, r.held)
}

// inOrder puts held and inner trees next to the node itself: before its children when going
// down, and after them when going up.
func (r *route) inOrder(children, held []layout.Place, t, family *layout.Type) []layout.Place {
	var inner []layout.Place
	if r.inner {
		inner = t.Places(layout.Query{Role: layout.Inner, Family: family, Target: r.family})
	}
	if r.bottomUp {
		return slices.Concat(children, held, inner)
	}
	return slices.Concat(held, inner, children)
}
