package treetest

import (
	"reflect"
	"slices"

	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/product/layout"
)

// A setting is where a growing tree stands under [Typed]. Without that it stays zero.
type setting struct {
	wanted typeNumber // of the next node
	scope  *binding
	chosen *typing // of the node whose struct is filled next
	stuck  bool    // the attempt has failed

	rare []*prototype // that this tree does without, where it can
	used []string     // the names that have been used so far
	// sources has for a binding the names that its binder used before it, as a let does in its value.
	sources map[*binding][]string
}

// startTyped leaves some kinds of inner node out of every second tree, so that the others meet
// each other often. Faults of scoping need several binders on one way down.
func (g *growth) startTyped() {
	g.wanted, g.scope, g.sources = g.typing.root, g.typing.free, map[*binding][]string{}
	if g.focus == nil && g.oneIn(2) {
		if g.oneIn(2) {
			g.lean = leanRight // towards the bodies of binders
		}
		for _, p := range g.prototypes {
			if binds := p.typings[0].binds != nil; p.elastic && (binds && g.oneIn(4) || !binds && g.oneIn(2)) {
				g.rare = append(g.rare, p)
			}
		}
	}
}

// fitting returns the typings that p can have here.
func (g *growth) fitting(p *prototype) (typings []*typing) {
	for i := range p.typings {
		if t := &p.typings[i]; g.wanted.accepts(t.is) && (t.uses == "" || g.scope.visible(t.is) != nil) {
			typings = append(typings, t)
		}
	}
	return typings
}

// fitness scales p's weight. Faults of scoping show only where names are bound and used, so those nodes are favoured.
func (g *growth) fitness(p *prototype) float64 {
	if g.typing == nil {
		return 1
	}
	switch typings := g.fitting(p); {
	case typings == nil:
		return 0
	case slices.Contains(g.rare, p) || g.focus != nil && p.elastic && !g.focus[p.typ]:
		return 1e-3
	case typings[0].uses != "" || typings[0].binds != nil:
		return 3
	default:
		return 1
	}
}

// smallestOfType returns a prototype of the wanted type when the budget allows none, and the budget that it needs.
func (f *slotFiller) smallestOfType(g *growth, depth int) (smallest *prototype, budget int) {
	budget = impossible
	for _, p := range f.choices {
		if least := p.least(depth); g.fitting(p) != nil && (least < budget || least == budget && g.oneIn(2)) {
			smallest, budget = p, least
		}
	}
	if g.stuck = budget == impossible || g.nodes >= g.maxNodes; g.stuck {
		return nil, 0
	}
	return smallest, budget
}

// chooseTyping picks how a node like p is to be typed.
func (g *growth) chooseTyping(p *prototype) *typing {
	if g.typing == nil {
		return &typing{}
	}
	typings := g.fitting(p)
	t := typings[min(g.below(len(typings)), g.below(len(typings)))] // the types listed first are the more common
	if g.wanted, g.chosen = anyType, nil; p.typ.Body().Kind == reflect.Struct {
		g.chosen = t
	}
	return t
}

// leave goes back to the setting around a finished node, with what that declares.
func (g *growth) leave(t *typing, node reflect.Value, outer setting) {
	g.wanted, g.scope, g.chosen = outer.wanted, t.scopeIn("", reflect.Indirect(node), outer.scope), nil
}

// takeTyping returns the typing of body if that is a node's struct, and sets the fields that it speaks of.
func (g *growth) takeTyping(body, model reflect.Value) *typing {
	t := g.chosen
	if g.chosen = nil; t == nil {
		return nil
	}
	name := func(field string, names []string) { // of several, the first
		if in := namesIn(layout.Open(body.FieldByName(field))); len(in) > 0 {
			in[0].SetString(names[g.below(len(names))])
		}
	}
	if t.uses != "" {
		names := g.scope.visible(t.is)
		if exposed := g.exposed(names); exposed != nil && !g.oneIn(4) {
			names = exposed
		}
		name(t.uses, names)
		g.used = append(g.used, body.FieldByName(t.uses).String())
	}
	for _, c := range t.binds {
		var sources []string
		for b := g.scope; b != nil; b = b.outer {
			sources = append(sources, g.sources[b]...)
		}
		if sources != nil && model.FieldByName(c.field).IsZero() && !g.oneIn(4) {
			name(c.field, sources)
		}
	}
	for _, c := range t.holds {
		value, _ := product.DeepCopy(c.value) // or else the value itself
		layout.Open(body.FieldByName(c.field)).Set(reflect.ValueOf(value))
	}
	return t
}

// exposed returns those of the names in scope whose sources have been bound again since. Putting
// such a name's value in its place goes wrong unless a binder is renamed.
func (g *growth) exposed(names []string) (exposed []string) {
	var since []string
	for b := g.scope; b != nil; b = b.outer {
		isRebound := func(source string) bool { return slices.Contains(since, source) }
		if slices.Contains(names, b.name) && !isRebound(b.name) && slices.ContainsFunc(g.sources[b], isRebound) {
			exposed = append(exposed, b.name)
		}
		since = append(since, b.name)
	}
	return exposed
}

// filler returns f, made to follow t in one field of body. t may be nil.
func (t *typing) filler(f filler, field string, body reflect.Value, used int) filler {
	switch {
	case t == nil:
		return f
	case slices.ContainsFunc(t.holds, func(c clause) bool { return c.field == field }):
		return drawnFiller{nodes: 1}
	default:
		return typedFiller{f, t, field, body, used}
	}
}

type typedFiller struct {
	filler
	typing *typing
	field  string
	body   reflect.Value
	used   int // how many names had been used when the node began
}

func (f typedFiller) fill(g *growth, v reflect.Value, budget, depth int) {
	before := g.scope
	within := f.typing.scopeWithin(f.field, f.body, before)
	for b := within; b != before; b = b.outer {
		g.sources[b] = slices.Clip(g.used[f.used:])
	}
	g.wanted, g.scope = f.typing.wants(f.field), within
	f.filler.fill(g, v, budget, depth)
	g.scope = f.typing.scopeAfter(f.field, before, g.scope)
}

// isWellTyped checks the finished tree, as a rule may read payload that was drawn after its typing was chosen.
func (g *growth) isWellTyped(root reflect.Value) bool {
	if g.typing == nil || g.stuck {
		return !g.stuck
	}
	p, ok := dissectNode(g.ownAtlas(), root.Interface())
	return ok && p.all.nodes <= g.maxNodes && g.typing.admits(p)
}
