package treenode

import (
	"cmp"
	"reflect"

	"github.com/treekit/treekit/product/layout"
)

// route is a table of what one kind of traversal does at each type of node.
type route struct {
	signature
	reach    Reach
	bottomUp bool
	pace     pace
	wanted   Pattern // what a subtree must contain for the rule to apply; zero if any node will do
	err      error   // why the rule can never apply
	kinds    layout.Table[kind]
}

// pace says how much a traversal's options have to say at each node.
type pace uint8

const (
	plain    pace = iota // only the rule's type prunes
	gated                // conditions, marks or a context must be asked
	observed             // every node is to be seen, leaves that cannot match too
	tracked              // and a cursor follows each step
	paces
)

func newRoute(s signature, reach Reach, bottomUp bool, pace pace) *route {
	r := &route{signature: s, reach: reach, bottomUp: bottomUp, pace: pace}
	r.err = checkParameter(r.param, r.ruleFamily())
	if !r.ruleFamily().AssignableTo(r.param) {
		r.wanted = patternOfType(r.param)
	} else if reach == AllHeldTrees {
		r.wanted = patternOfType(r.held)
	}
	return r
}

// ruleFamily returns the family of the nodes that the rule is given.
func (r *route) ruleFamily() *layout.Type {
	if r.reach >= HeldRoots {
		return r.held
	}
	return r.family
}

// kind is what one route does at one type of node.
type kind struct {
	move       move
	ruleBefore bool // the rule applies, before the slots are followed
	ruleAfter  bool
	cacheable  bool
	prunable   bool // the node's summary covers the slots to follow
	twin       bool // the node is a *N where the rule takes N, or the reverse
	typ        layout.Key
	word       layout.Word // converts a node to the rule's parameter
	base       layout.BaseAt
	links      *layout.Link // the slots to follow
	node       *nodeType
}

// standing is how a node comes to be visited. Each has its own kinds.
type standing = uint8

const (
	asChild standing = iota
	asRoot
	asReplacement // the rule is not applied to its own result
)

// move is the shortest way for a parent to deal with a child.
type move uint8

const (
	useGate    move = iota
	pass            // there is nothing to do
	apply           // it is a leaf for the rule
	enter           // nothing can prune it
	enterMatch      // it is of the type that prunes the others
	tryEnter        // its summary may prune it
)

func (r *route) kindOf(n ref, standing standing) *kind {
	key := n.Key().Variant(standing)
	if k := r.kinds.Find(key); k != nil {
		return k
	}
	return r.kinds.Put(key, r.compile(n.Value(), standing))
}

// absent is the kind of a nil pointer in an interface.
var absent = kind{move: pass}

// slotKind returns the kind of the node at which s is, which it keeps under the key of the cell.
//
//go:noinline
func (r *route) slotKind(s *layout.Scan) *kind {
	if layout.IsNil(s.Node().Value()) {
		return &absent
	}
	if k := r.kinds.Find(s.Cell().Key()); k != nil {
		return k
	}
	return r.kinds.Put(s.Cell().Key(), r.compile(s.Node().Value(), asChild))
}

// addRootKind enters the kind of a root, unless such a node cannot be one.
func (r *route) addRootKind(root ref) (*kind, error) {
	if err := cmp.Or(r.checkRoot(layout.TypeOf(root.Value())), r.err); err != nil {
		return nil, err
	}
	return r.kindOf(root, asRoot), nil
}

func (r *route) compile(n any, standing standing) kind {
	t, isRoot := nodeTypeOf(n), standing == asRoot
	isHeld := r.held != nil && !isRoot && !t.Joins(r.family) && t.AssignableTo(r.held)
	k := kind{typ: layout.IdentityOf(n).Key(), node: t, base: t.Base, cacheable: t.cacheable}
	if isHeld {
		k.links, k.prunable = t.Links(r.heldQueries()), t.Family == r.held
	} else {
		k.links, k.prunable = t.Links(r.ownQueries(t.Type, isRoot)), t.Family == r.family && (r.held == nil || t.Held == r.held)
	}
	if r.pace == tracked {
		k.links = k.links.AllGeneral()
	}
	k.prunable = k.prunable && t.cacheable
	var matches bool
	if isHeld == (r.reach >= HeldRoots) && (!isRoot || r.reach != childrenOnly) {
		k.word, matches = r.param.Accepts(n)
		k.twin = !matches && r.param.Kind != reflect.Interface && t.Body() == r.param.Body()
	}
	k.ruleBefore, k.ruleAfter = matches && !r.bottomUp && standing != asReplacement, matches && r.bottomUp
	switch leaf := k.links == nil; {
	case isRoot && r.reach.staysInRoot():
		k.move = enter
	case r.pace >= observed || k.twin:
		k.move = useGate
	case leaf && !matches:
		k.move = pass
	case r.pace == gated:
		k.move = useGate
	case leaf:
		k.move = apply
	case r.wanted.p == nil || !k.prunable:
		k.move = enter
	case isRoot:
		k.move = useGate
	case matches:
		k.move = enterMatch
	default:
		k.move = tryEnter
	}
	return k
}

// ownQueries returns the slots to follow in a node of the root's family.
func (r *route) ownQueries(t *layout.Type, isRoot bool) layout.Queries {
	family := r.family
	if r.reach.staysInRoot() && t.Family != nil && isRoot && r.held != nil {
		family = t.Family // one node's held trees are the same whatever type it is passed as
	}
	var children, held layout.Query
	if !r.reach.staysInRoot() || isRoot == (r.reach == childrenOnly) {
		children = layout.Query{Role: layout.Child, Family: family}
	}
	if r.held != nil {
		held = layout.Query{Role: layout.Held, Family: family, Target: r.held}
	}
	return r.inOrder(children, held, family)
}

// heldQueries returns the slots to follow in a node of a held tree.
func (r *route) heldQueries() layout.Queries {
	if r.reach == HeldRoots {
		return layout.Queries{}
	}
	return r.inOrder(layout.Query{Role: layout.Child, Family: r.held}, layout.Query{}, r.held)
}

// inOrder puts held and inner trees next to the node itself: before its children when going
// down, and after them when going up.
func (r *route) inOrder(children, held layout.Query, family *layout.Type) layout.Queries {
	var inner layout.Query
	if r.inner {
		inner = layout.Query{Role: layout.Inner, Family: family, Target: r.family}
	}
	if r.bottomUp || held == inner { // equal only if both are zero: then the directions share one list
		return layout.Queries{children, held, inner}
	}
	return layout.Queries{held, inner, children}
}
