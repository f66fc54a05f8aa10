package treetest

import (
	"maps"
	"reflect"
	"slices"

	"github.com/treekit/treekit/product/layout"
)

// A shape is what one place within a node is to this package. Unlike a traversal, which sees the
// slots of one family, generating and shrinking need the containers too, and every family at once.
type shape struct {
	form form
	typ  *layout.Type
	name string // of the field that the place is in, such as "expr.Add.Left"

	node    bool         // this is a whole node, and no place within one
	family  *layout.Type // of a slot
	elem    *shape       // of a container
	fields  []field      // of a record: those with slots in them
	payload []field      // of a record: the others
}

type form uint8

const (
	payloadForm form = iota // has no slots
	slotForm                // holds one node, or none
	recordForm              // a struct
	sliceForm
	arrayForm
	mapForm
	pointerForm
	optionForm
)

// A field is an element of a record, or of a struct that the record embeds.
type field struct {
	layout.Field
	owners []*layout.Type // the record, and the embedded structs on the way
	index  []int
	shape  *shape // nil for payload
}

// in returns the field of record, which must be addressable, ready to be read and set.
func (f field) in(record reflect.Value) reflect.Value {
	return layout.Open(record.FieldByIndex(f.index))
}

// fits reports whether the slot s can hold a node of type t.
func (s *shape) fits(t *layout.Type) bool { return t.AssignableTo(s.typ) && t.AssignableTo(s.family) }

// An atlas holds the shapes of the nodes of some families, and of those that their Bases and
// their fields tagged tree:"inner" lead to.
type atlas struct {
	families []*layout.Type
	root     *shape
	nodes    map[*layout.Type]*shape
}

func newAtlas(family *layout.Type, others ...*layout.Type) *atlas {
	return &atlas{
		families: append([]*layout.Type{family}, others...),
		root:     &shape{form: slotForm, typ: family, family: family, name: "the root"},
		nodes:    map[*layout.Type]*shape{},
	}
}

func (a *atlas) clone() *atlas { return &atlas{a.families, a.root, maps.Clone(a.nodes)} }

// shapeOf returns the shape of the nodes of type t.
func (a *atlas) shapeOf(t *layout.Type) *shape {
	if a.nodes[t] == nil {
		families := slices.DeleteFunc(append([]*layout.Type{t.Family, t.Held}, a.families...), func(f *layout.Type) bool { return f == nil })
		s := surveyor{families: families, known: map[position]*shape{}}
		a.nodes[t] = s.node(t)
	}
	return a.nodes[t]
}

// A position is a type together with what the fields above it say.
type position struct {
	typ                     *layout.Type
	name                    string
	skipped, inner, dynamic bool
}

func (p position) elem() position {
	p.typ = p.typ.Elem
	return p
}

func (p position) field(f layout.Field) position {
	return position{f.Type, p.typ.String() + "." + f.Name, p.skipped || f.Skipped(), p.inner || f.Inner(), p.dynamic || f.Dynamic()}
}

// A surveyor finds the shapes within one node type.
type surveyor struct {
	families []*layout.Type // the node's own first
	known    map[position]*shape
}

func (s surveyor) node(t *layout.Type) *shape {
	p := position{typ: t.Body(), name: t.Body().String()}
	body := &shape{typ: p.typ, name: p.name}
	if !p.typ.Opaque && (p.typ.Kind == reflect.Struct || p.typ.Elem != nil && s.hasSlots(p.elem(), map[position]bool{})) {
		s.describe(body, p)
	}
	switch {
	case t.Opaque:
		return &shape{typ: t, name: p.name, node: true}
	case t.Kind == reflect.Pointer:
		return &shape{form: pointerForm, typ: t, name: p.name, node: true, elem: body}
	default:
		body.node = true
		return body
	}
}

// at returns the shape of a position that has slots.
func (s surveyor) at(p position) *shape {
	if known := s.known[p]; known != nil {
		return known
	}
	fresh := &shape{typ: p.typ, name: p.name, family: s.familyAt(p)}
	s.known[p] = fresh
	if fresh.family != nil {
		fresh.form = slotForm
	} else {
		s.describe(fresh, p)
	}
	return fresh
}

var containerForms = map[reflect.Kind]form{
	reflect.Slice: sliceForm, reflect.Array: arrayForm, reflect.Map: mapForm, reflect.Pointer: pointerForm, reflect.Struct: optionForm,
}

// describe makes to a record or a container.
func (s surveyor) describe(to *shape, p position) {
	if p.typ.Elem != nil {
		to.form, to.elem = containerForms[p.typ.Kind], s.at(p.elem())
		return
	}
	to.form = recordForm
	s.addFields(to, p, nil, nil)
}

func (s surveyor) addFields(to *shape, p position, owners []*layout.Type, index []int) {
	owners = append(slices.Clip(owners), p.typ)
	for _, element := range p.typ.Elements {
		f := field{Field: element, owners: owners, index: append(slices.Clip(index), element.Index)}
		at := p.field(element)
		hasSlots := s.fieldHasSlots(p, element, map[position]bool{})
		switch {
		case f.Embedded && !f.Type.Opaque && !f.Type.Option && (hasSlots || f.Type.Family != nil):
			s.addFields(to, at, owners, f.index)
		case hasSlots:
			f.shape = s.at(at)
			to.fields = append(to.fields, f)
		default:
			to.payload = append(to.payload, f)
		}
	}
}

// familyAt returns the family of the nodes in p, or nil if it is no slot.
func (s surveyor) familyAt(p position) *layout.Type {
	t := p.typ
	if p.skipped || t.Opaque {
		return nil
	}
	isInterface := t.Kind == reflect.Interface
	if isInterface && t.Reflect.Name() == "" && t.Reflect.NumMethod() == 0 && !p.inner {
		if p.dynamic {
			return s.families[0]
		}
		return nil
	}
	for _, family := range s.families {
		if t == family || t.Joins(family) {
			return family
		}
	}
	if isInterface && p.inner {
		return t
	}
	if t.Family != nil && t.AssignableTo(t.Family) {
		return t.Family
	}
	return nil
}

func (s surveyor) hasSlots(p position, seen map[position]bool) bool {
	return s.familyAt(p) != nil || s.partsHaveSlots(p, seen)
}

func (s surveyor) partsHaveSlots(p position, seen map[position]bool) bool {
	if p.skipped || p.typ.Opaque || seen[p] {
		return false
	}
	seen[p] = true
	if p.typ.Elem != nil {
		return s.hasSlots(p.elem(), seen)
	}
	return slices.ContainsFunc(p.typ.Elements, func(f layout.Field) bool { return s.fieldHasSlots(p, f, seen) })
}

// fieldHasSlots knows that an embedded struct is part of the one at p, and never a node of its own.
func (s surveyor) fieldHasSlots(p position, f layout.Field, seen map[position]bool) bool {
	if f.Embedded {
		return s.partsHaveSlots(p.field(f), seen)
	}
	return s.hasSlots(p.field(f), seen)
}
