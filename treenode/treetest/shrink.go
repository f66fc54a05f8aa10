package treetest

import (
	"slices"
	"time"

	"pgregory.net/rapid"
)

// Shrink returns a small tree for which fails is still true, or tree itself if it is not true of
// that. The checks of this package do this themselves; call it for a failure found elsewhere.
//
// It hoists subtrees into their ancestors' places, drops items from containers, flattens nested
// lists, and puts in simpler subtrees and payload, in one place or in all equal places at once,
// until no such step keeps the failure. All that it puts in comes from samples of trees, and it
// makes no list shorter and no slot emptier than they do. With nil for trees it makes do with
// tree's own parts.
//
// fails is given a new tree each time, which it may change. A tree on which it panics does not
// count as failing. Shrink panics on a tree with a cycle.
func Shrink[T any](tree T, trees *rapid.Generator[T], fails func(T) bool, opts ...CheckOption) T {
	c := newChecker(trees, append([]CheckOption{Seed(1)}, opts...), func(t *trial[T]) *failure {
		if fails(t.tree()) {
			return &failure{kind: "fails"}
		}
		return nil
	})
	root, err := dissect(c.atlas, tree)
	var samples []*part
	if err == nil && trees != nil {
		samples, err = c.draw(c.nextBatch())
	}
	if err != nil {
		panic(err)
	}
	f := c.try(root)
	if f == nil || f.kind != "fails" {
		return tree
	}
	return build[T](c.shrink(root, f, newStock(append(samples, root), trees != nil)).root)
}

// A shrinker makes a failing tree simpler, one step at a time.
type shrinker struct {
	root    *part
	failure *failure // of root
	// stopped says that time ran out, so that root may not be minimal.
	stopped bool

	atlas    *atlas
	stock    *stock
	steps    []func(node any) []any // the user's own
	try      func(root *part) *failure
	isTyped  func(root *part) bool
	deadline time.Time
	tried    map[measure]bool
}

func (s *shrinker) run() {
	for before := (*part)(nil); before != s.root && !s.stopped; {
		before = s.root
		s.pass()
	}
}

// pass goes over the tree from the top, where the big steps are. A step rebuilds the ancestors of
// what it replaces, so the parts still waiting on the stack stay parts of the tree.
func (s *shrinker) pass() {
	seen := map[*part]bool{}
	for stack := []*part{s.root}; len(stack) > 0 && !s.stopped; {
		p := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[p] {
			continue
		}
		for better := p; better != nil; better = s.improve(p) {
			p = better
		}
		seen[p] = true
		for _, inner := range slices.Backward(p.parts) {
			stack = append(stack, inner)
		}
	}
}

// improve replaces p with the first simpler part that keeps the failure, and returns it or nil.
func (s *shrinker) improve(p *part) *part {
	for q := range s.candidates(p) {
		if q.all.compare(p.all) >= 0 {
			continue
		}
		if s.stopped = s.stopped || time.Now().After(s.deadline); s.stopped {
			break
		}
		if s.accept(p, q, true) || s.accept(p, q, false) {
			return q
		}
	}
	return nil
}

// accept tries q in the place of p, and everywhere also in the places of what is equal to p.
func (s *shrinker) accept(p, q *part, everywhere bool) bool {
	sub := substitution{stock: s.stock, old: p, fresh: q, everywhere: everywhere, done: map[*part]*part{}}
	root := sub.apply(s.root)
	return root != s.root && !sub.refused && s.take(root)
}

// take makes root the tree to shrink, if it is well typed and fails in the same way.
func (s *shrinker) take(root *part) bool {
	if s.tried[root.all] {
		return false
	}
	if s.tried[root.all] = true; !s.isTyped(root) {
		return false
	}
	f := s.try(root)
	if f == nil || f.kind != s.failure.kind {
		s.stopped = f != nil && f.kind == timedOut
		return false
	}
	s.root, s.failure = root, f
	return true
}

type substitution struct {
	stock      *stock
	old, fresh *part
	everywhere bool

	done    map[*part]*part // the shared nodes
	refused bool            // the result has a record that the generator would not make
}

func (s *substitution) apply(p *part) *part {
	result, known := s.done[p]
	if known {
		return result
	}
	if result = s.replacement(p); result == nil {
		result = s.within(p)
	}
	if result != p && result.shape.form == recordForm && !s.stock.admits(result) && s.stock.admits(p) {
		s.refused = true
	}
	if p.shared {
		s.done[p] = result
	}
	return result
}

func (s *substitution) replacement(p *part) *part {
	switch {
	case p == s.old || s.everywhere && p.shape == s.old.shape && p.all == s.old.all:
		return s.fresh
	case !s.everywhere || !p.holdsNode() || !s.fresh.holdsNode():
		return nil
	case p.parts[0].all == s.old.parts[0].all && p.shape.fits(s.fresh.parts[0].shape.typ):
		return p.holding(s.fresh.parts[0])
	default:
		return nil
	}
}

func (s *substitution) within(p *part) *part {
	var parts []*part
	for i, inner := range p.parts {
		if inner.all.parts < s.old.all.parts {
			continue
		}
		if result := s.apply(inner); result != inner {
			if parts == nil {
				parts = slices.Clone(p.parts)
			}
			parts[i] = result
		}
	}
	if parts == nil {
		return p
	}
	return p.with(parts, p.keys)
}

func (p *part) holdsNode() bool { return p.shape.form == slotForm && len(p.parts) == 1 }
