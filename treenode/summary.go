package treenode

import (
	"slices"

	"github.com/treekit/treekit/product/layout"
)

// nodeType is what summaries need to know of a node's type, whatever the traversal.
type nodeType struct {
	*layout.Type
	bit       int
	cacheable bool
	declares  bool           // it is a PatternDeclarer
	places    []layout.Place // of children, held trees and inner trees, if it has a Base
	// leaf holds the only two sets that a node can have if it has no places and declares nothing.
	leaf struct{ withOrigin, without *layout.Set }
}

var nodeTypes layout.Table[nodeType]

func nodeTypeOf(n any) *nodeType {
	if t := nodeTypes.Get(n); t != nil {
		return t
	}
	t := nodeType{Type: layout.TypeOf(n)}
	t.bit, t.cacheable = patternOfType(t.Type).p.bit, t.Cacheable()
	_, t.declares = n.(PatternDeclarer)
	if t.Family != nil {
		t.places = allPlaces(t.Type, t.Family)
	}
	if t.cacheable && len(t.places) == 0 && !t.declares {
		t.leaf.withOrigin = layout.NewSet(t.Type, layout.Bits{}.With(t.bit))
		t.leaf.without = layout.NewSet(t.Type, layout.Bits{}.With(t.bit).With(bitNoOrigin))
	}
	return nodeTypes.Add(n, t)
}

func allPlaces(t, family *layout.Type) []layout.Place {
	return slices.Concat(
		t.Places(layout.Query{Role: layout.Child, Family: family}),
		t.Places(layout.Query{Role: layout.Held, Family: family, Target: t.Held}),
		t.Places(layout.Query{Role: layout.Inner, Family: family}),
	)
}

// placesIn returns all places of a node that was found in a slot of the given family.
func (t *nodeType) placesIn(family *layout.Type) []layout.Place {
	if t.Family != nil {
		return t.places
	}
	return allPlaces(t.Type, family)
}

// cached returns the set in n's Base, or nil.
func (t *nodeType) cached(n any) *layout.Set {
	if t.cacheable {
		if set := t.BaseOf(n).Set(); set != nil && set.Root == t.Type {
			return set
		}
	}
	return nil
}

// notes returns n's marks and lazy values, or nil.
func (t *nodeType) notes(n any) *layout.Notes {
	if t.cached(n) == nil {
		return nil
	}
	return t.BaseOf(n).Notes()
}

// makeNotes returns the notes of n, whose summary is set.
func (t *nodeType) makeNotes(n any, set *layout.Set) *layout.Notes {
	base := t.BaseOf(n)
	base.Keep(set)
	return base.MakeNotes()
}

// summary returns the patterns in n's subtree, and caches them on the way.
func (t *nodeType) summary(n any) (*layout.Set, error) {
	if set := t.cached(n); set != nil {
		return set, nil
	}
	var s summarizer
	set := s.of(n, t, t.Family)
	return set, s.Err()
}

// openSet is the summary of a node that nothing can be cached for.
var openSet = &layout.Set{Bits: layout.Bits{}.With(bitOpen)}

func isOpen(set *layout.Set) bool { return set.Bits[0]&(1<<bitOpen) != 0 }

type summarizer struct {
	layout.Walk
	// exact, when not nil, asks for the real patterns of open subtrees, and holds them for the while.
	exact map[layout.Identity]*layout.Set
}

func (s *summarizer) of(n any, t *nodeType, family *layout.Type) *layout.Set {
	set := s.known(n, t)
	if s.exact != nil && (set == nil || isOpen(set)) {
		id := layout.IdentityOf(n)
		if s.exact[id] == nil {
			s.exact[id] = s.compute(n, t, t.placesIn(family))
		}
		return s.exact[id]
	}
	if set == nil {
		if set = s.compute(n, t, t.places); !s.Halted {
			t.BaseOf(n).Keep(set)
		}
	}
	return set
}

// known returns n's set if that takes no descent.
func (s *summarizer) known(n any, t *nodeType) *layout.Set {
	if !t.cacheable {
		return openSet
	}
	switch set := t.BaseOf(n).Set(); {
	case set != nil && set.Root != t.Type:
		return openSet
	case set != nil || t.leaf.without == nil:
		return set
	case t.MetaOf(n).HasOrigin():
		return t.leaf.withOrigin
	default:
		return t.leaf.without
	}
}

func (s *summarizer) compute(n any, t *nodeType, places []layout.Place) *layout.Set {
	var buffer [6]uint64
	bits := t.ownBits(n, buffer[:1])
	s.Map(t.Type, n, places, func(part any, slot *layout.Place) any {
		partType := nodeTypeOf(part)
		bits = t.addPart(bits, slot, partType, s.of(part, partType, slot.Family))
		return part
	})
	return layout.NewSet(t.Type, bits)
}

func (t *nodeType) ownBits(n any, bits layout.Bits) layout.Bits {
	if t.Family != nil && !t.MetaOf(n).HasOrigin() {
		bits = bits.With(bitNoOrigin)
	}
	if t.declares {
		for _, p := range n.(PatternDeclarer).NodePatterns() {
			if p.p != nil {
				bits = bits.With(p.p.bit)
			}
		}
	}
	return bits.With(t.bit)
}

func (t *nodeType) addPart(bits layout.Bits, slot *layout.Place, part *nodeType, set *layout.Set) layout.Bits {
	switch {
	case slot.Role == layout.Inner:
		bits = bits.With(bitInner)
	case part.Family != slot.Family || slot.Role == layout.Child && part.Held != t.Held:
		// Its Base summarizes other slots than those that a traversal from here would follow.
		bits = bits.With(bitOpen)
	}
	return bits.Union(set.Bits)
}
