package treetest

import (
	"reflect"
	"slices"

	"github.com/treekit/treekit/product/layout"
)

// A filler fills one place of a tree. A tree's size is drawn first, and handed down as a budget.
type filler interface {
	// least returns the fewest nodes that the place can do with, given the levels left.
	least(depth int) int
	// elastic reports whether it can use more nodes than a fixed few.
	elastic() bool
	// fill sets v with at most budget nodes, and as many of them as it can. budget is at least least(depth).
	fill(g *growth, v reflect.Value, budget, depth int)
}

// A growth is the state of one tree while it is generated.
type growth struct {
	*grammar
	dice
	lean   lean
	nodes  int
	height int // of the tallest subtree finished below the current node
	grown  []subtree
	copies *atlas
	setting
}

type subtree struct {
	root          reflect.Value
	nodes, height int
	typ           typeNumber
	scope         *binding
}

// lean says which of a node's children tend to get its budget.
type lean int

const (
	leanAnyhow lean = iota
	leanLeft
	leanRight
	leanNowhere
)

var leans = []lean{leanAnyhow, leanAnyhow, leanAnyhow, leanAnyhow, leanAnyhow, leanLeft, leanRight, leanNowhere}

func (g *grammar) grow(d dice, root reflect.Value) {
	const attempts = 100
	span := g.maxNodes - g.minNodes + 1
	budget := g.minNodes + min(d.below(span), d.below(span))
	if g.typing != nil { // what goes wrong with scopes takes more nodes
		budget = g.minNodes + d.below(span)
	}
	for range attempts {
		tree := growth{grammar: g, dice: d, lean: leans[d.below(len(leans))]}
		if g.typing != nil {
			tree.startTyped()
		}
		if g.root.fill(&tree, root, budget, g.maxDepth); tree.nodes >= g.minNodes && tree.isWellTyped(root) {
			return
		}
		budget = max(min(budget+g.minNodes-tree.nodes, g.maxNodes), (budget+g.minNodes)/2)
	}
	if g.typing != nil {
		refuse("no well-typed tree of %d to %d nodes came of %d attempts: see that each of Typed's types has a small tree", g.minNodes, g.maxNodes, attempts)
	}
	refuse("no tree of %d to %d nodes came of %d attempts: lower MinNodes, or raise MaxNodes or MaxDepth", g.minNodes, g.maxNodes, attempts)
}

// share returns how much of spare goes to the first of some places that can all use it.
func (g *growth) share(spare, places int) int {
	if places == 1 || spare == 0 {
		return spare
	}
	switch g.lean {
	case leanLeft:
		return spare - g.below(min(spare, 2)+1)
	case leanRight:
		return g.below(min(spare, 2) + 1)
	case leanNowhere:
		return (spare + g.below(places)) / places
	default:
		return min(g.below(2*spare/places+2), spare)
	}
}

// fillAll divides a budget among places. What one leaves over goes to those after it.
func (g *growth) fillAll(n int, place func(int) (filler, reflect.Value), budget, depth int) {
	spare, elastic := budget, 0
	for i := range n {
		f, _ := place(i)
		if spare -= f.least(depth); f.elastic() {
			elastic++
		}
	}
	for i := range n {
		f, v := place(i)
		least, before := f.least(depth), g.nodes
		var extra int
		switch spare := max(spare, 0); { // a type may have taken more than its share
		case f.elastic():
			extra = g.share(spare, elastic)
			elastic--
		case elastic > 0:
			extra = g.below(min(spare, fixedFew) + 1)
		default:
			extra = spare
		}
		f.fill(g, v, least+extra, depth)
		spare -= g.nodes - before - least
	}
}

// fixedFew is the most that a place which is not elastic takes from those that are.
const fixedFew = 4

// A drawnFiller fills a place whose value is payload, or comes from a generator of the user's.
type drawnFiller struct {
	draw  drawer
	nodes int
}

func (f drawnFiller) least(int) int { return f.nodes }
func (f drawnFiller) elastic() bool { return false }

func (f drawnFiller) fill(g *growth, v reflect.Value, _, _ int) {
	g.nodes += f.nodes
	f.draw.set(g.dice, v)
}

type slotFiller struct {
	shape     *shape
	choices   []*prototype
	optional  bool
	isElastic bool
}

func (f *slotFiller) elastic() bool { return f.isElastic }

func (f *slotFiller) least(depth int) int {
	if f.optional {
		return 0
	}
	least := impossible
	for _, p := range f.choices {
		least = min(least, p.least(depth))
	}
	return least
}

func (f *slotFiller) fill(g *growth, v reflect.Value, budget, depth int) {
	if g.stuck || f.repeat(g, v, budget, depth) {
		return
	}
	p := f.choose(g, budget, depth)
	if p == nil && g.typing != nil && !f.optional {
		p, budget = f.smallestOfType(g, depth)
	}
	if p == nil {
		v.SetZero()
		return
	}
	before, tallest, outer, t := g.nodes, g.height, g.setting, g.chooseTyping(p)
	g.nodes, g.height = g.nodes+1, 0
	node := reflect.New(p.typ.Reflect).Elem()
	p.body.fill(g, node, budget-1, depth-1)
	v.Set(node)
	if g.leave(t, node, outer); g.scope == outer.scope {
		g.grown = append(g.grown, subtree{node, g.nodes - before, g.height + 1, t.is, g.scope})
	}
	g.height = max(tallest, g.height+1)
}

// choose returns a prototype that the budget allows, or nil if there is none. It prefers those
// that can use the budget up, and real leaves to nodes that would be left without children.
func (f *slotFiller) choose(g *growth, budget, depth int) *prototype {
	weights := make([]float64, len(f.choices))
	for i, p := range f.choices {
		switch least := p.least(depth); {
		case least > budget:
		case p.elastic && (budget == 1 || depth == 1):
			weights[i] = p.weight / 8
		case !p.elastic && budget > least+1 && depth > 1:
			weights[i] = p.weight * lastResort
		default:
			weights[i] = p.weight
		}
		weights[i] *= g.fitness(p)
	}
	if !slices.ContainsFunc(weights, func(w float64) bool { return w > 0 }) {
		return nil
	}
	return f.choices[g.pick(weights)]
}

// lastResort scales a weight so that it counts only among its like.
const lastResort = 1e-9

// repeat now and then fills the slot with a subtree that the tree has already, or with a copy of it.
func (f *slotFiller) repeat(g *growth, v reflect.Value, budget, depth int) bool {
	if len(g.grown) == 0 || !g.oneIn(4) {
		return false
	}
	s := g.grown[len(g.grown)-1]
	if g.oneIn(2) {
		s = g.grown[g.below(len(g.grown))]
	}
	if s.nodes > budget || budget > s.nodes+2 || s.height > depth || s.scope != g.scope || !g.wanted.accepts(s.typ) || !f.shape.fits(layout.TypeOf(s.root.Interface())) {
		return false
	}
	if g.allowSharing && !g.oneIn(4) {
		v.Set(s.root)
	} else if !g.copy(v, s.root) {
		return false
	}
	g.nodes, g.height = g.nodes+s.nodes, max(g.height, s.height)
	return true
}

// ownAtlas returns an atlas of the tree's own, since the grammar's is shared between goroutines.
func (g *growth) ownAtlas() *atlas {
	if g.copies == nil {
		g.copies = g.atlas.clone()
	}
	return g.copies
}

func (g *growth) copy(to, node reflect.Value) bool {
	p, ok := dissectNode(g.ownAtlas(), node.Interface())
	if ok {
		to.Set(builder{}.node(p))
	}
	return ok
}

type recordFiller struct {
	shape   *shape
	model   reflect.Value
	payload []drawer
	fields  []filler
}

func (f *recordFiller) elastic() bool { return slices.ContainsFunc(f.fields, filler.elastic) }

func (f *recordFiller) least(depth int) (sum int) {
	for _, field := range f.fields {
		sum = min(sum+field.least(depth), impossible)
	}
	return sum
}

func (f *recordFiller) fill(g *growth, v reflect.Value, budget, depth int) {
	v.Set(f.model)
	for i, draw := range f.payload {
		draw.set(g.dice, f.shape.payload[i].in(v))
	}
	t, used := g.takeTyping(v, f.model), len(g.used)
	g.fillAll(len(f.fields), func(i int) (filler, reflect.Value) {
		return t.filler(f.fields[i], f.shape.fields[i].Name, v, used), f.shape.fields[i].in(v)
	}, budget, depth)
}

type containerFiller struct {
	shape        *shape
	fewest, most int
	item         filler
	key          drawer
	recursive    bool // its items can hold more such containers
}

func (f *containerFiller) elastic() bool {
	return f.recursive || f.most > f.fewest+1 || f.most > 0 && f.item.elastic()
}

func (f *containerFiller) least(depth int) int {
	if f.fewest == 0 {
		return 0
	}
	return int(min(int64(f.fewest)*int64(f.item.least(depth)), impossible))
}

func (f *containerFiller) fill(g *growth, v reflect.Value, budget, depth int) {
	n := f.fewest
	if most := min(f.most, budget/max(f.item.least(depth), 1)); most > n {
		n = max(n, 1)
		n += g.below(most - n + 1)
	}
	if n > 0 && f.recursive && f.item.least(depth) == 0 {
		budget-- // or items without nodes could nest for ever
	}
	if f.shape.form == mapForm {
		f.fillMap(g, v, n, budget, depth)
		return
	}
	items := makeItems(f.shape.form, v, n)
	g.fillAll(n, func(i int) (filler, reflect.Value) { return f.item, items[i] }, budget, depth)
}

func (f *containerFiller) fillMap(g *growth, v reflect.Value, n, budget, depth int) {
	keys := makeKeys(g.dice, v, n, f.key)
	items := reflect.MakeSlice(reflect.SliceOf(v.Type().Elem()), len(keys), len(keys))
	g.fillAll(len(keys), func(i int) (filler, reflect.Value) { return f.item, items.Index(i) }, budget, depth)
	for i, key := range keys {
		v.SetMapIndex(key, items.Index(i))
	}
}
