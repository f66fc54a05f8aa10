package treetest

import (
	"reflect"
	"slices"

	"github.com/treekit/treekit/product/layout"
)

// A compiler turns the shapes of a grammar's prototypes into fillers.
type compiler struct {
	*grammar
	packages map[string]bool // of the prototypes

	slots      []*slotFiller
	containers map[*shape]*containerFiller // those being compiled
	drawers    map[drawerKey]drawer
	typings    []typing // of the prototype that is being compiled
}

func newCompiler(g *grammar) *compiler {
	c := &compiler{grammar: g, packages: map[string]bool{}, containers: map[*shape]*containerFiller{}, drawers: map[drawerKey]drawer{}}
	for _, p := range g.prototypes {
		c.packages[p.typ.Body().Reflect.PkgPath()] = true
	}
	return c
}

func (c *compiler) node(p *prototype) filler {
	s := c.atlas.shapeOf(p.typ)
	c.typings = p.typings
	if draw := c.forType(p.typ); draw != nil {
		return drawnFiller{draw: draw}
	}
	if s.form == pointerForm {
		return &containerFiller{shape: s, fewest: 1, most: 1, item: c.body(s.elem, p.value.Elem())}
	}
	return c.body(s, p.value)
}

// body compiles a place of the given shape, where the prototype has the value model.
func (c *compiler) body(s *shape, model reflect.Value) filler {
	switch s.form {
	case payloadForm:
		if model.IsZero() {
			return drawnFiller{draw: c.contents(s.typ, 0)}
		}
		return drawnFiller{draw: keep(s.typ, model)}
	case slotForm:
		return c.slot(s)
	case recordForm:
		return c.record(s, model)
	default:
		return c.container(s, model)
	}
}

// place is body for a place within a node, for which the user may have given a generator.
func (c *compiler) place(s *shape, model reflect.Value, draw drawer) filler {
	if draw == nil {
		draw = c.forType(s.typ)
	}
	if draw != nil {
		return drawnFiller{draw: draw, nodes: 1}
	}
	return c.body(s, model)
}

func keep(t *layout.Type, model reflect.Value) drawer {
	return func(_ dice, to reflect.Value) {
		to.Set(model)
		detach(t, to, 0)
	}
}

func (c *compiler) slot(s *shape) *slotFiller {
	f := &slotFiller{shape: s, optional: c.allowNil && s.typ.Nilable()}
	hasFamily := s == c.atlas.root || slices.Contains(c.families, s.family)
	for _, p := range c.prototypes {
		if s.fits(p.typ) {
			f.choices = append(f.choices, p)
		}
		hasFamily = hasFamily || p.typ.AssignableTo(s.family)
	}
	if !hasFamily {
		refuse("%s holds nodes of the family %s: pass their prototypes to WithFamily, or use ForField", s.name, s.family)
	}
	c.slots = append(c.slots, f)
	return f
}

func (c *compiler) record(s *shape, model reflect.Value) filler {
	r := &recordFiller{shape: s, model: model}
	for _, f := range s.payload {
		if value := f.in(model); value.IsZero() {
			r.payload = append(r.payload, c.fieldDrawer(f.owners, f.Field, 0))
		} else {
			r.payload = append(r.payload, keep(f.Type, value))
		}
	}
	for _, f := range s.fields {
		r.fields = append(r.fields, c.place(f.shape, f.in(model), c.forField(f.owners, f.Field)))
	}
	return r
}

func (c *compiler) container(s *shape, model reflect.Value) filler {
	if open := c.containers[s]; open != nil {
		open.recursive, open.fewest = true, 0
		return open
	}
	f := &containerFiller{shape: s, fewest: c.minItems, most: c.maxItems}
	switch {
	case s.form == arrayForm || s.form == sliceForm && model.Len() > 0:
		f.fewest, f.most = model.Len(), model.Len()
	case s.form == optionForm || s.form == pointerForm && c.allowNil:
		f.fewest, f.most = 0, 1
	case s.form == pointerForm:
		f.fewest, f.most = 1, 1
	case s.form == mapForm:
		f.key = c.drawer(layout.Of(s.typ.Reflect.Key()), 0)
	}
	if s.form != arrayForm {
		c.containers[s] = f
		defer delete(c.containers, s)
	}
	f.item = c.place(s.elem, reflect.New(s.elem.typ.Reflect).Elem(), nil)
	return f
}

// findElastic finds the prototypes that can hold more than a fixed few nodes.
func (c *compiler) findElastic() {
	for _, p := range c.prototypes {
		p.elastic = true
	}
	for changed := true; changed; {
		changed = false
		for _, s := range c.slots {
			s.isElastic = slices.ContainsFunc(s.choices, func(p *prototype) bool { return p.elastic })
		}
		for _, p := range c.prototypes {
			if p.elastic && !p.body.elastic() {
				p.elastic, changed = false, true
			}
		}
	}
}

func (c *compiler) forType(t *layout.Type) drawer {
	return c.override(func(o *override) bool { return o.owner == nil && o.typ == t })
}

func (c *compiler) forField(owners []*layout.Type, f layout.Field) drawer {
	return c.override(func(o *override) bool {
		if o.field != f.Name || !slices.Contains(owners, o.owner) {
			return false
		}
		if !o.typ.AssignableTo(f.Type) {
			refuse("%s generates %s, but the field holds %s", o.call, o.typ, f.Type)
		}
		return true
	})
}

// override returns the last of the user's generators that matches, or nil.
func (c *compiler) override(matches func(*override) bool) (draw drawer) {
	for _, o := range c.overrides {
		if matches(o) {
			o.used, draw = true, o.draw
		}
	}
	return draw
}
