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
}

// of returns the set of m, of which nodeType.known gave no final answer.
func (s *summarizer) of(m member) *layout.Set {
	if s.exact == nil {
		set := s.compute(m)
		if !s.Halted && m.typ.cacheable {
			m.typ.base.In(m.id()).Keep(set)
		}
		return set
	}
	if s.exact[m.id()] == nil {
		s.exact[m.id()] = s.compute(m)
	}
	return s.exact[m.id()]
}

func (s *summarizer) compute(m member) *layout.Set {
	t, set := m.typ, layout.Set{Root: m.id().Key(), Bits: m.patterns}
	t.addOwn(&set, m.id())
	var (
		last   *layout.Set
		others layout.Bits // of a plan's expressions
	)
	s.Map(m.node, m.links, func(part any, slot *layout.Place) any {
		partType := nodeTypes.Get(part)
		if partType == nil {
			partType = addNodeType(part)
		}
		if slot.Role == layout.Inner {
			set.AddFlag(bitInner)
		} else if slot.Role == layout.Child && partType.Held != t.Held {
			set.AddFlag(bitOpen) // its Base summarizes other slots than those that queryplan would follow
		}
		switch below := s.ofPart(part, partType, slot); {
		case t.Held != nil && slot.Role == layout.Other:
			others.Union(&below.Bits)
		case below != last:
			last = below
			set.Union(&below.Bits)
		}
		return part
	})
	if t.Held != nil {
		set.Union(&others)
		if set.RemoveFlag(bitIndirect); m.family.p.in(&others) {
			set.AddFlag(bitIndirect)
		}
	}
	return set.Shared()
}

func (s *summarizer) ofPart(part any, t *nodeType, slot *layout.Place) *layout.Set {
	id := layout.IdentityOf(part)
	if t.leaf.without != nil {
		return t.leafSet(id)
	}
	set := t.known(id)
	if set != nil && !isOpen(set) {
		return set
	}
	m := member{part, t, t.contentsIn(slot.Holder, slot.Trusted)}
	if set == nil || s.exact != nil || !t.cacheable && !m.mayChange && slot.Role != layout.Inner {
		return s.of(m)
	}
	return set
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
