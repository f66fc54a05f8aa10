package treenode

import (
	"context"

	"github.com/treekit/treekit/product/layout"
)

// ref is how the walker passes a node, or nil.
type ref = layout.Identity

// hooks are the callbacks of one traversal. They are kept apart from the walker,
// whose contents reach the heap, so that the callers' closures stay on the stack.
type hooks struct {
	// rule is given each node that matches. It has news if it halted the walk, skipped the
	// children or returned another object, and only then does its result count.
	rule  func(n ref, word layout.Word) (result ref, news bool)
	prune func(PatternBits) bool
	// enter and leave surround the visit of the root and of every node that matches. If enter
	// returns false, the node's subtree is left out, and leave is still called.
	enter func(n ref) bool
	leave func(before, after ref, word layout.Word) ref
}

// walker is the one traversal on which every operation of the package runs.
type walker struct {
	layout.Walk
	route *route
	// admitted is the last set that passed pruning. Neighbours often share it.
	// It is nil among nodes whose summary has been put off.
	admitted *layout.Set
	// refused is the last kind of leaf that failed the pruning condition, as all of its kind will.
	refused *kind
	credit  credit
	mode    mode
	reach   reach
	order   order
	pace    pace

	prunes       bool // there is a reason to look at summaries
	conditional  bool // and it may rule out a node that matches
	skipChildren bool // of the node that the rule was just given
	unpruned     bool
	checks       bool
	remembers    bool // a second visit of a node may be left out
	isAcyclic    bool
	ticks        uint8

	ruleID RuleID
	skip   skipMarks
	ctx    context.Context
	counts *Counts

	// ruled is the node that the rule is given going up, as it was before its children changed.
	ruled struct {
		wanted bool
		before ref
	}
	twin    *layout.Type // a type met that is the rule's but for a star
	cursor  *cursor
	audit   *PruningError // set within a subtree that is visited only to check its pruning
	audited map[ref]bool
	results map[ref]ref // of the shared values that have been visited
	reached *reachability
}

// order says whether the rule gets a node before or after what it holds.
type order uint8

const (
	optedOrder order = iota // top-down, unless an option says otherwise
	topDown
	bottomUp
)

// mode says what becomes of the nodes that a rule returns.
type mode uint8

const (
	reading   mode = iota // there are none
	rewriting             // they are dropped if nothing tells them from the old, and inherit origin and tags
	replacing             // they are dropped likewise, and inherit nothing
	verbatim              // they are stored as they are
)

// visit applies the rule to n and, before or after that, visits what n holds.
// It returns what stands in n's place. Without news that is n and the walk goes on, which
// spares the caller three comparisons.
func (w *walker) visit(h *hooks, n ref, k *kind) (_ ref, news bool) {
	var s struct { // in memory, as Go restores all live registers after each call
		layout.Scan
		kind  *kind
		kinds *layout.Table[kind]
	}
	s.Begin(n, k.links)
	if s.kind, s.kinds = k, k.kinds; k.ruleBefore {
		if result, news := h.rule(n, k.word); news {
			return w.replace(h, s.Original, result, s.kind)
		}
	}
	if !w.Enter(&s.Original) {
		return s.Original, true
	}
	for link := s.Next(); link != nil; link = s.Next() {
		var cell layout.Cell
		switch {
		case link.Form == layout.Direct:
			cell = s.TakeDirect(link)
		case link.Form == layout.General:
			if w.visitGeneral(h, &s.Scan, s.kind); w.Halted {
				return w.Abandon(&s.Scan), true
			}
			continue
		case s.EndsList(link):
			continue
		default:
			cell = s.TakeElement(link)
		}
		if cell.Blank() && link.Empty(cell) {
			continue
		}
		var k *kind
		if e := s.kinds.First(cell.Key()); e != nil && e.Has(cell.Key()) && !cell.Blank() {
			k = &e.Value
		} else {
			k, cell = s.kind.below.slotKind(&s.Scan), s.Cell()
		}
		var result ref // each case has its own test for news, as a shared one would cost a jump
		child := cell.Node(k.typ)
		switch {
		case k.move == apply:
			w.credit.earn()
			if result, news = h.rule(child, k.word); !news {
				if !s.InList() {
					continue
				}
				if child, result, news = applyToRun(h, &s.Scan, k); !news {
					continue
				}
			}
			result, _ = w.replace(h, child, result, k)
		case k.move == enter:
			if result, news = w.visit(h, child, k); !news {
				continue
			}
		case k.move == pass:
			w.credit.spend()
			continue
		case k.move == tryEnter && k.base.In(child).Hints(w.admitted):
			if result, news = w.visit(h, child, k); !news {
				if w.credit.spend() {
					continue
				}
				w.runOut(child)
			}
		case k.move == enterMatch:
			w.credit.earn()
			if result, news = w.visit(h, child, k); !news {
				continue
			}
		case k == w.refused:
			continue
		case k.move == enterPlan:
			w.credit.earn()
			if result, news = w.visit(h, child, k.narrowed(child)); !news {
				continue
			}
		default:
			if result, news = w.gate(h, child, k); !news {
				continue
			}
		}
		if result != child {
			w.Store(&s.Scan, child, result)
		}
		if w.Halted {
			return w.Abandon(&s.Scan), true
		}
	}
	if w.Leave(); s.kind.ruleAfter {
		if w.ruled.wanted {
			w.ruled.before = s.Original
		}
		if result, news := h.rule(s.Result(), s.kind.word); news {
			result, _ = w.replace(h, s.Result(), result, s.kind)
			return result, true
		}
	}
	return s.Result(), s.Changed()
}

// applyToRun goes on along a list for as long as it has leaves of kind k, of which there is no news.
func applyToRun(h *hooks, s *layout.Scan, k *kind) (leaf, result ref, news bool) {
	key, following := s.Cell().Key(), s.Following()
	for i, cell := range following {
		if cell.Key() != key || cell.Blank() {
			s.Skip(i)
			return leaf, result, false
		}
		if result, news = h.rule(cell.Node(k.typ), k.word); news {
			s.Skip(i + 1)
			return following[i].Node(k.typ), result, true
		}
	}
	s.Skip(len(following))
	return leaf, result, false
}

// visitGeneral follows a link of a value of kind k without the short cuts of visit.
func (w *walker) visitGeneral(h *hooks, s *layout.Scan, k *kind) {
	if w.cursor != nil {
		w.cursor.top().node = s.Original.Value()
	}
	w.MapGeneral(s, func(child any, slot *layout.Place) any {
		n := layout.IdentityOf(child)
		if k := k.kindIn(slot, n); k.move != pass {
			n, _ = w.gate(h, n, k)
		} else {
			w.credit.spend()
		}
		return n.Value()
	})
}
