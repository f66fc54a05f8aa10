package treenode

import "github.com/treekit/treekit/product/layout"

// summary returns the patterns in n's subtree, and caches them on the way.
func (t *nodeType) summary(n ref) (*layout.Set, error) {
	if set := t.known(n); set != nil {
		return set, nil
	}
	var s summarizer
	set := s.of(member{n.Value(), t, t.own})
	return set, s.Err()
}

// summaryOf is summary for any value. It returns nil for nil, and panics with an error.
func summaryOf(n any) *layout.Set {
	if layout.IsNil(n) {
		return nil
	}
	t := nodeTypeOf(n)
	if set := t.known(layout.IdentityOf(n)); set != nil {
		return set
	}
	return must(t.summary(layout.IdentityOf(n)))
}

// exactSummary is complete even where nothing can be cached. It fails for a tree that has no end.
func (m member) exactSummary() (*layout.Set, error) {
	s := summarizer{exact: map[ref]*layout.Set{}}
	set := s.of(m)
	return set, s.Err()
}

// known returns n's set if that takes no descent.
func (t *nodeType) known(n ref) *layout.Set {
	if !t.cacheable {
		return openSet
	}
	switch set := t.base.In(n).Set(); {
	case set == nil && t.leaf.without != nil:
		return t.leafSet(n)
	case set != nil && set.Root != n.Key():
		return openSet
	default:
		return set
	}
}

func (t *nodeType) leafSet(n ref) *layout.Set {
	if t.base.In(n).Meta().HasOrigin() {
		return t.leaf.withOrigin
	}
	return t.leaf.without
}

// openSet is the summary of a node that nothing can be cached for.
var openSet = func() (set *layout.Set) {
	set = new(layout.Set)
	set.AddFlag(bitOpen)
	return set
}()

func isOpen(set *layout.Set) bool { return set.HasFlag(bitOpen) }

type summarizer struct {
	layout.Walk
	// exact, when not nil, asks for the real patterns of open subtrees, and holds them for the while.
	exact map[ref]*layout.Set
	// guests holds the sets of values without a Base, once there have been so many that they may be shared.
	guests map[ref]*layout.Set
	met    int
}

const manyGuests = 1000

// of returns the set of m, of which nodeType.known gave no final answer.
func (s *summarizer) of(m member) *layout.Set {
	memo := s.exact
	if memo == nil && m.typ.cacheable {
		set := s.compute(m)
		if !s.Halted {
			m.typ.base.In(m.id()).Keep(set)
		}
		return set
	}
	if s.met++; s.met == manyGuests {
		s.guests = map[ref]*layout.Set{}
	}
	if memo == nil {
		memo = s.guests
	}
	set := memo[m.id()]
	if set == nil {
		if set = s.compute(m); memo != nil {
			memo[m.id()] = set
		}
	}
	return set
}

// tally is the set of one node in the making.
type tally struct {
	set, expressions     layout.Set
	last, lastExpression *layout.Set // neighbours often have the same
	held                 *layout.Type
}

func (s *summarizer) compute(m member) *layout.Set {
	var sum tally
	sum.set.Root, sum.set.Bits, sum.held = m.id().Key(), m.patterns, m.typ.Held
	m.typ.addOwn(&sum.set, m.id())
	s.Map(m.node, m.links, func(part any, slot *layout.Place) any {
		t := nodeTypes.Get(part)
		if t == nil {
			t = addNodeType(part)
		}
		var below *layout.Set
		if id := layout.IdentityOf(part); t.leaf.without != nil {
			below = t.leafSet(id)
		} else if below = t.known(id); below == nil || isOpen(below) {
			below = s.ofPart(member{part, t, t.contentsIn(slot.Holder, slot.Trusted)}, below, slot.Role)
		}
		switch {
		case slot.Role == layout.Inner:
			sum.set.AddFlag(bitInner)
		case slot.Role == layout.Child && t.Held != sum.held:
			sum.set.AddFlag(bitOpen) // its Base summarizes other slots than those that queryplan would follow
		case slot.Role == layout.Other && sum.held != nil:
			if below != sum.lastExpression {
				sum.lastExpression = below
				sum.expressions.Union(&below.Bits)
			}
			return part
		}
		if below != sum.last {
			sum.last = below
			sum.set.Union(&below.Bits)
		}
		return part
	})
	if sum.held != nil {
		sum.set.Union(&sum.expressions.Bits)
		if sum.set.RemoveFlag(bitIndirect); m.family.p.in(&sum.expressions.Bits) {
			sum.set.AddFlag(bitIndirect)
		}
	}
	return sum.set.Shared()
}

// ofPart returns the set of a part whose known one is nil or open. Wrappers, containers and
// scalars are looked through, as they belong to the node that holds them.
func (s *summarizer) ofPart(m member, known *layout.Set, role layout.Role) *layout.Set {
	if known == nil || s.exact != nil || !m.typ.cacheable && !m.mayChange && role != layout.Inner {
		return s.of(m)
	}
	return known
}

func (t *nodeType) addOwn(set *layout.Set, n ref) {
	if t.Family != nil && !t.base.In(n).Meta().HasOrigin() {
		set.AddFlag(bitNoOrigin)
	}
	if t.declares {
		for _, p := range layout.As[PatternDeclarer](n, t.declarer).NodePatterns() {
			if p.p != nil {
				set.Add(p.p.bit)
			}
		}
	}
}
