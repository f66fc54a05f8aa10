package treetest

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"weak"

	"pgregory.net/rapid"

	"github.com/treekit/treekit/product/layout"
	"github.com/treekit/treekit/treenode"
)

// Trees returns a generator of trees whose nodes are like the prototypes:
//
//	treetest.Trees([]Expr{&Lit{}, &Neg{}, &Bin{Op: "+"}, &Bin{Op: "*"}})
//
// Each slot gets a node that fits it, in any container and in unexported fields too. No slot is
// nil and no node is shared unless an option allows it. Trees have up to 30 nodes, are bushy or
// lean to one side, and often repeat a subtree, so that a rule on x - x fires.
//
// A prototype's non-zero payload is kept, and so is the length of a list of children that is
// not empty. Other payload is drawn, mostly from a few small values such as 0, 1 and "a", now and
// then from the type's whole range. Interfaces, funcs, channels, opaque types, fields tagged
// product:"-" and other packages' structs with unexported fields stay as they are in the prototype.
//
// Trees panics with a [*GeneratorError] if the prototypes and options allow no tree, if a
// prototype can never be completed, or if an option applies to nothing.
func Trees[T any](prototypes []T, opts ...Option) *rapid.Generator[T] {
	g := &grammar{minNodes: 1, maxDepth: treenode.MaxDepth, maxItems: 5}
	WithFamily(prototypes)(g)
	for _, opt := range opts {
		opt(g)
	}
	g.compile()
	trees := generatorOf[T](g)
	key := weak.Make(trees)
	grammars.Store(key, g)
	runtime.AddCleanup(trees, grammars.Delete, any(key))
	return trees
}

func generatorOf[T any](g *grammar) *rapid.Generator[T] {
	return rapid.Custom(func(t *rapid.T) (tree T) {
		g.grow(dice{t}, reflect.ValueOf(&tree).Elem())
		return tree
	})
}

// grammars lets a check shrink within the rules of a generator, which rapid has no way to carry.
var grammars sync.Map

// grammarOf returns nil for a generator that Trees did not return.
func grammarOf[T any](trees *rapid.Generator[T]) *grammar {
	found, _ := grammars.Load(weak.Make(trees))
	g, _ := found.(*grammar)
	return g
}

// GeneratorError reports prototypes and options from which [Trees] cannot make a generator.
type GeneratorError struct{ problem string }

func (e *GeneratorError) Error() string { return "treetest.Trees: " + e.problem }

func refuse(format string, args ...any) { panic(&GeneratorError{fmt.Sprintf(format, args...)}) }

// An Option adjusts the generator that [Trees] returns. Of two that conflict, the later counts.
type Option func(*grammar)

// MaxNodes bounds the nodes in a tree, of all families together. The default is 30, or twice
// the smallest size allowed if that is more.
func MaxNodes(n int) Option {
	if n < 1 {
		refuse("MaxNodes(%d) allows no tree", n)
	}
	return func(g *grammar) { g.maxNodes = n }
}

// MinNodes leaves out the trees with fewer than n nodes.
func MinNodes(n int) Option { return func(g *grammar) { g.minNodes = n } }

// MaxDepth bounds the nodes on a way down from the root, so that 1 allows only leaves.
func MaxDepth(n int) Option {
	if n < 1 {
		refuse("MaxDepth(%d) allows no tree", n)
	}
	return func(g *grammar) { g.maxDepth = n }
}

// Items bounds the length of each slice and map that holds nodes. The default is from 0 to 5.
func Items(fewest, most int) Option {
	if fewest < 0 || most < fewest {
		refuse("Items(%d, %d) allows no length", fewest, most)
	}
	return func(g *grammar) { g.minItems, g.maxItems = fewest, most }
}

// AllowNil lets slots and pointers be nil.
func AllowNil() Option { return func(g *grammar) { g.allowNil = true } }

// AllowSharing lets one node stand in several places of a tree. It counts once for each place.
func AllowSharing() Option { return func(g *grammar) { g.allowSharing = true } }

// WithFamily adds the prototypes of another family, such as the expressions that plans hold.
// They may hold nodes of the first family in turn.
func WithFamily[E any](prototypes []E) Option {
	return func(g *grammar) {
		family := layout.TypeFor[E]()
		g.families = append(g.families, family)
		if len(prototypes) == 0 {
			refuse("there are no prototypes of %s: pass one node of each type", family)
		}
		for i, p := range prototypes {
			if layout.IsNil(p) {
				refuse("prototype %d of %s is nil: pass a node, such as &Lit{}", i, family)
			}
			g.prototypes = append(g.prototypes, &prototype{typ: layout.TypeOf(p), value: layout.Addressable(reflect.ValueOf(p)), weight: 1})
		}
	}
}

// Weight makes each prototype of type N, a node type or an interface, weight times as likely as
// it would be. A weight of 0 leaves them out. Size comes first, so leaves compete with leaves and
// other nodes with other nodes.
func Weight[N any](weight float64) Option {
	if weight < 0 || math.IsNaN(weight) || math.IsInf(weight, 0) {
		refuse("Weight[%s](%v) is no weight: pass a number from 0 up", layout.TypeFor[N](), weight)
	}
	return func(g *grammar) { g.weights = append(g.weights, weighting{layout.TypeFor[N](), weight}) }
}

type weighting struct {
	typ    *layout.Type
	weight float64
}

// ForType draws every value of type V from values, but for non-zero payload in a prototype.
// If V is a prototype's type, values gives those nodes. What it gives counts as one node at most.
func ForType[V any](values *rapid.Generator[V]) Option {
	return func(g *grammar) {
		o := overrideOf(values)
		o.call = fmt.Sprintf("ForType[%s]", o.typ)
		g.overrides = append(g.overrides, o)
	}
}

// ForField is [ForType] for one field of a struct, and goes before it:
//
//	treetest.ForField[Var]("Name", rapid.SampledFrom([]string{"x", "y"}))
func ForField[Struct, V any](name string, values *rapid.Generator[V]) Option {
	return func(g *grammar) {
		o := overrideOf(values)
		o.owner, o.field = layout.TypeFor[Struct]().Body(), name
		o.call = fmt.Sprintf("ForField[%s](%q)", o.owner, name)
		g.overrides = append(g.overrides, o)
	}
}

// An override is a generator of the user's, for a field or, without an owner, for a type.
type override struct {
	call       string
	typ, owner *layout.Type
	field      string
	draw       drawer
	used       bool
}

func overrideOf[V any](values *rapid.Generator[V]) *override {
	return &override{typ: layout.TypeFor[V](), draw: func(d dice, to reflect.Value) {
		value := values.Draw(d.t, "")
		to.Set(reflect.ValueOf(&value).Elem())
	}}
}

// A grammar is the prototypes and options of one generator. It does not change once compiled.
type grammar struct {
	minNodes, maxNodes, maxDepth int
	minItems, maxItems           int
	allowNil, allowSharing       bool
	families                     []*layout.Type
	prototypes                   []*prototype
	weights                      []weighting
	overrides                    []*override
	typing                       *typeSystem // nil without Typed
	// focus, if set, has the types of the only nodes that trees are to have, where they can do with them.
	focus map[*layout.Type]bool
	free  []clause

	atlas *atlas
	root  *slotFiller
}

// A prototype is one kind of node that a slot can get.
type prototype struct {
	typ    *layout.Type
	value  reflect.Value
	weight float64
	body   filler
	// elastic says that the node can take up any number of nodes below it.
	elastic bool
	// fewest holds, for each depth from 0 until it makes no more difference, the size of the
	// smallest tree of at most that depth with this node at its root.
	fewest []int
	// typings are the ways in which it can be typed, under Typed.
	typings []typing
}

// impossible stands for the size of a tree that does not exist.
const impossible = math.MaxInt32 / 2

func (p *prototype) least(depth int) int { return p.fewest[min(depth, len(p.fewest)-1)] }

func (g *grammar) compile() {
	g.applyWeights()
	g.atlas = newAtlas(g.families[0], g.families[1:]...)
	g.compileTypings()
	c := newCompiler(g)
	g.root = c.slot(g.atlas.root)
	g.root.optional = false
	for _, p := range g.prototypes {
		p.body = c.node(p)
	}
	for _, o := range g.overrides {
		if !o.used {
			refuse("%s applies to nothing: no prototype has such an element, or each sets it", o.call)
		}
	}
	c.findElastic()
	g.findSizes()
	smallest := max(g.minNodes, g.root.least(g.maxDepth))
	g.maxNodes = min(cmp.Or(g.maxNodes, max(30, 2*smallest)), impossible-1)
	g.checkSizes(c.slots)
	g.minNodes = smallest
}

func (g *grammar) applyWeights() {
	for _, w := range g.weights {
		matched := false
		for _, p := range g.prototypes {
			if p.typ.AssignableTo(w.typ) {
				p.weight, matched = w.weight, true
			}
		}
		if !matched {
			refuse("Weight[%s] applies to nothing: name a prototype's type, with its * if it has one", w.typ)
		}
	}
	g.prototypes = slices.DeleteFunc(g.prototypes, func(p *prototype) bool { return p.weight == 0 })
}

func (g *grammar) findSizes() {
	for _, p := range g.prototypes {
		p.fewest = []int{impossible}
	}
	for depth, changed := 1, true; changed; depth++ {
		changed = false
		for _, p := range g.prototypes {
			size := min(1+p.body.least(depth-1), impossible)
			changed = changed || size != p.fewest[depth-1]
			p.fewest = append(p.fewest, size)
		}
	}
}

func (g *grammar) checkSizes(slots []*slotFiller) {
	for _, p := range g.prototypes {
		if p.least(math.MaxInt) < impossible {
			continue
		}
		for _, s := range slots {
			if len(s.choices) == 0 {
				refuse("no prototype fits %s, which holds %s: add one, or use ForField or AllowNil", s.shape.name, s.shape.typ)
			}
		}
		refuse("a %s needs children without end, as its family has no leaf that fits: "+
			"add a prototype without children, or use AllowNil", p.typ)
	}
	switch least := g.root.least(g.maxDepth); {
	case len(g.root.choices) == 0:
		refuse("every prototype of %s has the weight 0", g.families[0])
	case least == impossible:
		refuse("every tree of %s is deeper than MaxDepth(%d)", g.families[0], g.maxDepth)
	case max(least, g.minNodes) > g.maxNodes:
		refuse("a tree of %s needs %d nodes, which is more than MaxNodes(%d)", g.families[0], max(least, g.minNodes), g.maxNodes)
	}
}
