package treetest

import (
	"slices"

	"github.com/treekit/treekit/product/layout"
)

// A stock is what a generator was seen to make. The shrinker takes all its new material from
// here, and so needs to know nothing else about the generator.
type stock struct {
	subtrees map[*shape][]*part // by the slot that held them
	payloads map[*shape][]*part // records and childless nodes, by their own shape
	fewest   map[*shape]int     // items in a container, or nodes in a slot
	arities  map[variant]arity

	seen map[sighting]bool
}

// A variant is a type of record with one payload, such as a call of one function.
type variant struct {
	shape   *shape
	payload measure
}

// An arity is the number of items in the lists of a variant.
type arity struct {
	items, sightings int
	varies           bool
}

type sighting struct {
	place *shape
	what  measure
}

// newStock learns from trees. Their lists and nils bound the shrinker only if they are a generator's.
func newStock(trees []*part, generated bool) *stock {
	s := &stock{
		subtrees: map[*shape][]*part{}, payloads: map[*shape][]*part{},
		fewest: map[*shape]int{}, arities: map[variant]arity{}, seen: map[sighting]bool{},
	}
	for _, tree := range trees {
		eachPart(tree, s.add)
	}
	for place, subtrees := range s.subtrees {
		s.subtrees[place] = simplestOfEachType(subtrees)
	}
	for _, payloads := range s.payloads {
		slices.SortStableFunc(payloads, func(a, b *part) int { return a.own.compare(b.own) })
	}
	if !generated {
		clear(s.fewest)
		clear(s.arities)
	}
	return s
}

// eachPart visits the parts below root, and those of a shared node once.
func eachPart(root *part, visit func(*part)) {
	seen := map[*part]bool{}
	for stack := []*part{root}; len(stack) > 0; {
		p := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !seen[p] {
			if p.shared {
				seen[p] = true
			}
			visit(p)
			stack = append(stack, p.parts...)
		}
	}
}

func (s *stock) add(p *part) {
	if p.shape.form == recordForm || p.shape.form == payloadForm {
		if s.isNew(p.shape, p.own) {
			s.payloads[p.shape] = append(s.payloads[p.shape], p)
		}
		v := variant{p.shape, p.own}
		a := s.arities[v]
		s.arities[v] = arity{p.arity(), a.sightings + 1, a.varies || a.sightings > 0 && a.items != p.arity()}
		return
	}
	if fewest, known := s.fewest[p.shape]; !known || len(p.parts) < fewest {
		s.fewest[p.shape] = len(p.parts)
	}
	if p.shape.form == slotForm && len(p.parts) == 1 && s.isNew(p.shape, p.parts[0].all) {
		s.subtrees[p.shape] = append(s.subtrees[p.shape], p.parts[0])
	}
}

func (s *stock) isNew(place *shape, what measure) bool {
	known := s.seen[sighting{place, what}]
	s.seen[sighting{place, what}] = true
	return !known
}

func (p *part) arity() (items int) {
	for _, field := range p.parts {
		if field.shape.form == sliceForm {
			items += len(field.parts)
		}
	}
	return items
}

func simplestOfEachType(nodes []*part) []*part {
	const perType, inAll = 4, 24
	slices.SortStableFunc(nodes, func(a, b *part) int { return a.all.compare(b.all) })
	counts := map[*layout.Type]int{}
	nodes = slices.DeleteFunc(nodes, func(p *part) bool {
		counts[p.shape.typ]++
		return counts[p.shape.typ] > perType
	})
	return nodes[:min(len(nodes), inAll)]
}

// least returns how few parts a slot or container may be left with.
func (s *stock) least(p *part) int {
	switch fewest, known := s.fewest[p.shape]; {
	case p.shape.form == arrayForm || p.shape.node && p.shape.form == pointerForm:
		return len(p.parts)
	case known:
		return fewest
	case p.shape.form == slotForm || p.shape.form == pointerForm:
		return 1
	default:
		return 0
	}
}

// admits reports whether a record's lists have a length that goes with its payload.
func (s *stock) admits(record *part) bool {
	const convincing = 10
	a := s.arities[variant{record.shape, record.own}]
	return a.varies || a.sightings < convincing || a.items == record.arity()
}
