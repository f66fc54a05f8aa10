package treetest

import (
	"iter"
	"reflect"
	"slices"

	"github.com/treekit/treekit/product/layout"
)

// candidates yields what might stand in p's place, the boldest first.
func (s *shrinker) candidates(p *part) iter.Seq[*part] {
	switch {
	case p.shape.form == recordForm || p.shape.form == payloadForm:
		return s.otherPayloads(p)
	case p.holdsNode():
		return concat(s.fewerItems(p), s.otherNodes(p))
	case p.shape.form == sliceForm:
		return concat(s.fewerItems(p), flattenings(p))
	default:
		return s.fewerItems(p)
	}
}

func concat(first, second iter.Seq[*part]) iter.Seq[*part] {
	return func(yield func(*part) bool) {
		for _, parts := range []iter.Seq[*part]{first, second} {
			for p := range parts {
				if !yield(p) {
					return
				}
			}
		}
	}
}

// flattenings hoists the items of a list within a list: [a, [b, c]] becomes [a, b, c].
func flattenings(list *part) iter.Seq[*part] {
	return func(yield func(*part) bool) {
		for i, item := range list.parts {
			if !item.holdsNode() {
				continue
			}
			inner := item.parts[0].find(list.shape)
			if inner != nil && len(inner.parts) > 1 && !yield(list.with(slices.Concat(list.parts[:i], inner.parts, list.parts[i+1:]), nil)) {
				return
			}
		}
	}
}

// find returns the first part of the given shape within one node, or nil.
func (p *part) find(s *shape) *part {
	if p.shape == s {
		return p
	}
	for i := 0; i < len(p.parts) && p.shape.form != slotForm; i++ {
		if found := p.parts[i].find(s); found != nil {
			return found
		}
	}
	return nil
}

func (s *shrinker) otherNodes(slot *part) iter.Seq[*part] {
	return func(yield func(*part) bool) {
		nodes := slices.Concat(descendants(slot), s.stock.subtrees[slot.shape], s.suggestions(slot))
		slices.SortStableFunc(nodes, func(a, b *part) int { return a.all.compare(b.all) })
		for _, node := range nodes {
			if slot.shape.fits(node.shape.typ) && !yield(slot.holding(node)) {
				return
			}
		}
	}
}

// descendants returns the nodes to hoist into a slot: the nearest that fit it, and some at
// doubling distances along the heaviest path, which takes a long chain apart in a few steps.
func descendants(slot *part) (nodes []*part) {
	const nearest, mostSearched = 24, 4096
	top := slot.parts[0]
	fits := func(p *part) bool { return p != top && p.shape.node && slot.shape.fits(p.shape.typ) }
	queue := []*part{top}
	for i := 0; i < min(len(queue), mostSearched) && len(nodes) < nearest; i++ {
		if fits(queue[i]) {
			nodes = append(nodes, queue[i])
		}
		queue = append(queue, queue[i].parts...)
	}
	distance, next := 0, 2
	for p := top; len(p.parts) > 0; {
		if p = slices.MaxFunc(p.parts, func(a, b *part) int { return a.all.compare(b.all) }); fits(p) {
			if distance++; distance == next {
				nodes, next = append(nodes, p), 2*next
			}
		}
	}
	return nodes
}

// suggestions returns what the user's own steps offer for the node in a slot.
func (s *shrinker) suggestions(slot *part) (nodes []*part) {
	for _, step := range s.steps {
		for _, node := range step(builder{}.node(slot.parts[0]).Interface()) {
			if layout.IsNil(node) {
				continue
			}
			if p, ok := dissectNode(s.atlas, node); ok {
				nodes = append(nodes, p)
			}
		}
	}
	return nodes
}

// fewerItems drops all the items that may go, then each half of that, and so on down to each one.
func (s *shrinker) fewerItems(p *part) iter.Seq[*part] {
	return func(yield func(*part) bool) {
		n := len(p.parts)
		for run := n - s.stock.least(p); run > 0; run /= 2 {
			for start := 0; start < n; start += run {
				if !yield(p.without(start, min(start+run, n))) {
					return
				}
			}
		}
	}
}

func (p part) without(start, end int) *part {
	keys := p.keys
	if keys != nil {
		keys = slices.Concat(keys[:start], keys[end:])
	}
	if end-start == len(p.parts) {
		p.value = reflect.Zero(p.value.Type())
	}
	return p.with(slices.Concat(p.parts[:start], p.parts[end:]), keys)
}

// otherPayloads swaps a record's payload as a whole, since its fields may depend on each other.
// It tries the simplest few, and then closes in on the present one by halves.
func (s *shrinker) otherPayloads(p *part) iter.Seq[*part] {
	const simplest = 12
	return func(yield func(*part) bool) {
		donors := s.stock.payloads[p.shape]
		simpler, _ := slices.BinarySearchFunc(donors, p, func(a, b *part) int { return a.own.compare(b.own) })
		for i := 0; i < simpler; i++ {
			if i >= simplest {
				i += (simpler - i) / 2
			}
			grafted := *donors[i]
			if grafted.shared = p.shared; !yield(grafted.with(p.parts, nil)) {
				return
			}
		}
	}
}
