package treetest

import (
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/treekit/treekit/product/layout"
	"github.com/treekit/treekit/treenode/match"
)

// A planter puts the patterns of laws into generated trees, so that a law fires however rare its pattern is.
type planter struct {
	atlas  *atlas
	random *rand.Rand
	laws   []match.Law
	admits func(root *part) bool
	next   int
}

// plantAll replaces every second tree of a batch with one that has a law's pattern in it, if it finds one.
func (p *planter) plantAll(batch []*part) {
	const attempts = 20
	generated := slices.Clone(batch)
	for i := 1; i < len(batch) && len(p.laws) > 0; i += 2 {
		law := p.laws[p.next%len(p.laws)]
		p.next++
		for range attempts {
			if planted := p.plant(law, generated[i], generated); planted != nil {
				batch[i] = planted
				break
			}
		}
	}
}

// plant returns root with the pattern in one of its slots, or nil. The variables get nodes from
// below that slot, where the same names are in scope, or else from any of the trees.
func (p *planter) plant(law match.Law, root *part, trees []*part) (planted *part) {
	slot := root
	if slots := partsOf(root, (*part).holdsNode); len(slots) > 0 && p.random.IntN(2) == 0 {
		slot = slots[p.random.IntN(len(slots))]
	}
	args := make([]any, len(law.Params))
	for i, t := range law.Params {
		if args[i] = p.argument(t, slot, trees); args[i] == nil {
			return nil
		}
	}
	if panicOf(func() { // a constructor may refuse these nodes
		if node, ok := dissectNode(p.atlas, law.From(args)); ok && slot.shape.fits(node.shape.typ) {
			eachPart(node, func(p *part) { p.shared = false }) // a repeated variable is to be built twice
			graft := substitution{stock: new(stock), old: slot, fresh: slot.holding(node), done: map[*part]*part{}}
			planted = graft.apply(root)
		}
	}) != nil || planted == nil || !p.admits(planted) {
		return nil
	}
	return planted
}

func (p *planter) argument(t reflect.Type, slot *part, trees []*part) any {
	if t.Kind() == reflect.Slice {
		run := reflect.Zero(t)
		for range p.random.IntN(3) {
			if item := p.argument(t.Elem(), slot, trees); item != nil {
				run = reflect.Append(run, reflect.ValueOf(item))
			}
		}
		return run.Interface()
	}
	const attempts, mostNodes = 8, 5
	for attempt := range attempts {
		from := slot
		if attempt > 0 || p.random.IntN(2) == 0 {
			from = trees[p.random.IntN(len(trees))]
		}
		nodes := partsOf(from, func(n *part) bool {
			return n.shape.node && n.all.nodes <= mostNodes && n.shape.typ.AssignableTo(layout.Of(t))
		})
		if len(nodes) > 0 {
			return builder{}.node(nodes[p.random.IntN(len(nodes))]).Interface()
		}
	}
	return nil
}

func partsOf(root *part, wanted func(*part) bool) (parts []*part) {
	eachPart(root, func(p *part) {
		if wanted(p) {
			parts = append(parts, p)
		}
	})
	return parts
}
