package treenode

import "github.com/treekit/treekit/product/layout"

// nodeType is what summaries need to know of a node's type, whatever the traversal.
type nodeType struct {
	*layout.Type
	base      layout.BaseAt // the Type's, a cache line nearer
	bit       uint
	cacheable bool
	declares  bool // it is a PatternDeclarer
	declarer  layout.Word
	links     *layout.Link // of children, held trees and inner trees, if it has a Base
	// leaf holds the only two sets that a node can have if it has no links and declares nothing.
	leaf struct{ withOrigin, without *layout.Set }
}

var nodeTypes layout.Table[nodeType]

func nodeTypeOf(n any) *nodeType {
	if t := nodeTypes.Get(n); t != nil {
		return t
	}
	return addNodeType(n)
}

func addNodeType(n any) *nodeType {
	t := nodeType{Type: layout.TypeOf(n)}
	t.base = t.Base
	t.bit, t.cacheable = patternOfType(t.Type).p.bit, t.Cacheable()
	t.declarer, t.declares = layout.TypeFor[PatternDeclarer]().Accepts(n)
	if t.Family != nil {
		t.links = allLinks(t.Type, t.Family)
	}
	if t.cacheable && t.links == nil && !t.declares {
		key := layout.IdentityOf(n).Key()
		t.leaf.withOrigin, t.leaf.without = setOf(key, t.bit), setOf(key, t.bit, bitNoOrigin)
	}
	return nodeTypes.Add(n, t)
}

func setOf(root layout.Key, bits ...uint) *layout.Set {
	set := &layout.Set{Root: root}
	for _, bit := range bits {
		set.Add(bit)
	}
	return set
}

func allLinks(t, family *layout.Type) *layout.Link {
	return t.Links(layout.Queries{
		{Role: layout.Child, Family: family},
		{Role: layout.Held, Family: family, Target: t.Held},
		{Role: layout.Inner, Family: family},
	})
}

// linksIn returns all links of a node that was found in a slot of the given family.
func (t *nodeType) linksIn(family *layout.Type) *layout.Link {
	if t.Family != nil {
		return t.links
	}
	return allLinks(t.Type, family)
}

// summary returns the patterns in n's subtree, and caches them on the way.
func (t *nodeType) summary(n ref) (*layout.Set, error) {
	if set := t.known(n); set != nil {
		return set, nil
	}
	var s summarizer
	set := s.of(n, t, t.Family)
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
	set := s.of(layout.IdentityOf(m.node), nodeTypeOf(m.node), m.family)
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
var openSet = setOf(layout.Key{}, bitOpen)

func isOpen(set *layout.Set) bool { return set.HasFlag(bitOpen) }

type summarizer struct {
	layout.Walk
	// exact, when not nil, asks for the real patterns of open subtrees, and holds them for the while.
	exact map[ref]*layout.Set
}

// of returns the set of n, of which t.known gave no final answer.
func (s *summarizer) of(n ref, t *nodeType, family *layout.Type) *layout.Set {
	if s.exact == nil {
		set := s.compute(n, t, t.links)
		if !s.Halted {
			t.base.In(n).Keep(set)
		}
		return set
	}
	if s.exact[n] == nil {
		s.exact[n] = s.compute(n, t, t.linksIn(family))
	}
	return s.exact[n]
}

func (s *summarizer) compute(n ref, t *nodeType, links *layout.Link) *layout.Set {
	set := layout.Set{Root: n.Key()}
	t.addOwn(&set, n)
	var last *layout.Set
	s.Map(n.Value(), links, func(part any, slot *layout.Place) any {
		partType := nodeTypes.Get(part)
		if partType == nil {
			partType = addNodeType(part)
		}
		switch {
		case slot.Role == layout.Inner:
			set.AddFlag(bitInner)
		case partType.Family != slot.Family || slot.Role == layout.Child && partType.Held != t.Held:
			// Its Base summarizes other slots than those that a traversal from here would follow.
			set.AddFlag(bitOpen)
		}
		var below *layout.Set
		if id := layout.IdentityOf(part); partType.leaf.without != nil {
			below = partType.leafSet(id)
		} else if below = partType.known(id); below == nil || s.exact != nil && isOpen(below) {
			below = s.of(id, partType, slot.Family)
		}
		if below != last {
			last = below
			set.Union(&below.Bits)
		}
		return part
	})
	return set.Shared()
}

func (t *nodeType) addOwn(set *layout.Set, n ref) {
	set.Add(t.bit)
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
