package treetest

import (
	"cmp"
	"errors"
	"reflect"

	"github.com/treekit/treekit/product/layout"
	"github.com/treekit/treekit/treenode"
)

// A part is a piece of a tree that was taken apart along its shapes. Parts never change, and
// each build of one is a new tree, so no rule under test can damage what the shrinker works from.
type part struct {
	shape *shape
	// value is what the part came from. A build takes all from it that is not in parts.
	value reflect.Value
	parts []*part         // a slot's node, a record's fields or a container's items
	keys  []reflect.Value // of a map's items
	// shared marks a node that is one object wherever it stands.
	shared bool

	own, all measure // of its payload, and of that and all its parts
}

// with returns a part like p that holds other parts.
func (p part) with(parts []*part, keys []reflect.Value) *part {
	p.parts, p.keys = parts, keys
	p.all = p.own.plus(measure{hash: uint64(p.shape.typ.ID), parts: 1})
	if p.shape.node {
		p.all.nodes++
	}
	for _, key := range keys {
		p.all = p.all.plus(measurePayload(key))
	}
	for _, inner := range parts {
		p.all = p.all.plus(inner.all)
	}
	return &p
}

// holding returns the slot p with another node in it.
func (p part) holding(node *part) *part {
	p.own = measure{}
	return p.with([]*part{node}, nil)
}

// dissect takes a tree apart, and returns the slot that holds its root.
func dissect[T any](a *atlas, tree T) (*part, error) {
	d := dissector{atlas: a, nodes: map[layout.Identity]*part{}}
	root := d.part(a.root, reflect.ValueOf(&tree).Elem())
	if d.endless {
		return nil, cmp.Or(treenode.Validate(tree), errEndless)
	}
	return root, nil
}

// dissectNode is dissect for a node of any family, which must not be nil.
func dissectNode(a *atlas, node any) (p *part, ok bool) {
	d := dissector{atlas: a, nodes: map[layout.Identity]*part{}}
	p = d.node(node)
	return p, !d.endless
}

var errEndless = errors.New("the tree has a cycle, or is too deep: tag the field that points back `tree:\"-\"`")

// maxNesting allows for a slot, a pointer, a record and a list at each level of the deepest tree.
const maxNesting = 4*treenode.MaxDepth + 4

type dissector struct {
	*atlas
	nodes   map[layout.Identity]*part // nil for those on the way from the root
	nesting int
	endless bool
}

// part takes v apart, which must be addressable.
func (d *dissector) part(s *shape, v reflect.Value) *part {
	p := part{shape: s, value: v}
	if d.endless = d.endless || d.nesting == maxNesting; d.endless {
		return &part{shape: s, value: v}
	}
	d.nesting++
	switch s.form {
	case payloadForm:
		p.own = measurePayload(v)
	case slotForm:
		if node := v.Interface(); !layout.IsNil(node) && s.fits(layout.TypeOf(node)) {
			p.parts = []*part{d.node(node)}
		} else {
			p.own = measurePayload(v)
		}
	case recordForm:
		for _, f := range s.payload {
			p.own = p.own.plus(measurePayload(f.in(v)))
		}
		for _, f := range s.fields {
			p.parts = append(p.parts, d.part(f.shape, f.in(v)))
		}
	default:
		var items []reflect.Value
		p.keys, items = itemsOf(s.form, v)
		for _, item := range items {
			p.parts = append(p.parts, d.part(s.elem, item))
		}
	}
	d.nesting--
	return p.with(p.parts, p.keys)
}

func (d *dissector) node(node any) *part {
	id := layout.IdentityOf(node)
	p, seen := d.nodes[id]
	switch {
	case !seen:
		d.nodes[id] = nil
		p = d.part(d.shapeOf(layout.TypeOf(node)), layout.Addressable(reflect.ValueOf(node)))
		d.nodes[id] = p
	case p == nil:
		d.endless = true
		return &part{}
	default:
		p.shared = true
	}
	return p
}

// itemsOf returns what a container holds, all addressable.
func itemsOf(f form, v reflect.Value) (keys, items []reflect.Value) {
	switch {
	case f == sliceForm || f == arrayForm:
		items = make([]reflect.Value, v.Len())
		for i := range items {
			items[i] = v.Index(i)
		}
	case f == mapForm:
		for _, e := range layout.SortedEntries(v) {
			keys, items = append(keys, e.Key), append(items, e.Value)
		}
	case f == pointerForm && !v.IsNil():
		items = append(items, v.Elem())
	case f == optionForm && v.Field(1).Bool():
		items = append(items, layout.Open(v.Field(0)))
	}
	return keys, items
}

// makeItems makes v a container of n zero items, and returns them. It is not for maps.
func makeItems(f form, v reflect.Value, n int) []reflect.Value {
	switch {
	case n == 0:
		v.SetZero()
	case f == sliceForm:
		v.Set(reflect.MakeSlice(v.Type(), n, n))
	case f == pointerForm:
		v.Set(reflect.New(v.Type().Elem()))
	case f == optionForm:
		layout.Open(v.Field(1)).SetBool(true)
	}
	_, items := itemsOf(f, v)
	return items
}

// build returns a new T from the slot that holds its root.
func build[T any](root *part) (tree T) {
	builder{}.set(reflect.ValueOf(&tree).Elem(), root)
	return tree
}

// A builder remembers the shared nodes that it has built.
type builder map[*part]reflect.Value

func (b builder) node(p *part) reflect.Value {
	v, built := b[p]
	switch t := p.shape.typ.Reflect; {
	case built:
		return v
	case p.shape.form == pointerForm && len(p.parts) == 1: // most nodes, which need no variable to hold them
		v = reflect.New(t.Elem())
		b.set(v.Elem(), p.parts[0])
		if v.Type() != t {
			v = v.Convert(t)
		}
	default:
		v = reflect.New(t).Elem()
		b.set(v, p)
	}
	if p.shared {
		b[p] = v
	}
	return v
}

func (b builder) set(to reflect.Value, p *part) {
	switch s := p.shape; {
	case s.form == recordForm:
		to.Set(p.value)
		for _, f := range s.payload {
			detach(f.Type, f.in(to), 0)
		}
		for i, f := range s.fields {
			b.set(f.in(to), p.parts[i])
		}
	case len(p.parts) == 0:
		to.Set(p.value)
		detach(s.typ, to, 0)
	case s.form == slotForm:
		to.Set(b.node(p.parts[0]))
	case s.form == mapForm:
		to.Set(reflect.MakeMapWithSize(to.Type(), len(p.parts)))
		for i, item := range p.parts {
			to.SetMapIndex(p.keys[i], b.node(item))
		}
	default:
		for i, item := range makeItems(s.form, to, len(p.parts)) {
			b.set(item, p.parts[i])
		}
	}
}

// maxPayloadDepth is how far into payload this package looks, so that cycles there do no harm.
const maxPayloadDepth = 6

// detach gives the payload v slices and maps of its own. What it holds by pointer or in an
// interface stays shared, as its address may be what a rule goes by.
func detach(t *layout.Type, v reflect.Value, depth int) {
	if t.Opaque || depth == maxPayloadDepth || t.Nilable() && v.IsNil() {
		return
	}
	switch t.Kind {
	case reflect.Struct:
		for _, f := range t.Elements {
			detach(f.Type, layout.Open(v.Field(f.Index)), depth+1)
		}
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(t.Reflect, 0, v.Len()), v))
		for i := range v.Len() {
			detach(t.Elem, v.Index(i), depth+1)
		}
	case reflect.Map:
		entries := layout.SortedEntries(v)
		v.Set(reflect.MakeMapWithSize(t.Reflect, len(entries)))
		for _, e := range entries {
			detach(t.Elem, e.Value, depth+1)
			v.SetMapIndex(e.Key, e.Value)
		}
	default:
	}
}
