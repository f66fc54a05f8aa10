package layout

import (
	"reflect"
	"unsafe"
)

// Place is a slot, or a container with slots in it, at a fixed offset. Structs are flattened away.
type Place struct {
	offset uintptr
	word   unsafe.Pointer // the type word of a Direct slot that holds a pointer
	Form   Form
	Role   Role
	// Type is the type of the slot or container.
	Type *Type
	// Family is the family of the nodes in the slot. For Inner it is a guess that a Base overrules.
	Family *Type
	// Owner is the struct that declares Field, the innermost field on the way to the place.
	Owner *Type
	Field string
	// Path is the way from the enclosing container or node, such as ".Pair.First".
	Path string

	contents *contents // nil for a slot
	filtered bool      // the slot can hold values outside Family, which are payload
}

// Form tells the two kinds of place that nearly all trees are made of from the rest.
type Form uint8

// The forms of places.
const (
	General Form = iota // only a Visitor can reach its nodes
	Direct              // a slot that holds an interface with methods, or a pointer
	List                // a slice of Direct slots
)

// contents are the places in each element of a container.
type contents struct {
	places    []Place
	open      bool // being compiled
	recursive bool // reachable from itself, so that values can form cycles
}

// Places returns where the query's slots sit in a node of type t, in field order.
func (t *Type) Places(q Query) []Place {
	return t.places.get(q, func() []Place { return t.compilePlaces(q) })
}

func (t *Type) compilePlaces(q Query) []Place {
	registry.Lock()
	defer registry.Unlock()
	var places []Place
	if !t.Opaque && (q.Role != Held || q.Target != nil) {
		c := placeCompiler{q, map[contentsKey]*contents{}}
		places = c.add(nil, position{typ: t.Body(), embedded: true}, Place{Owner: t.Body()})
	}
	if t.direct && t.Kind != reflect.Pointer && len(places) > 0 {
		places[0].Form = General // the node is its own only slot, and has no memory to point into
	}
	return places
}

type contentsKey struct {
	position
	owner *Type
	field string
}

type placeCompiler struct {
	query    Query
	contents map[contentsKey]*contents
}

// add appends the places within p, whose offset and names are in at.
func (c placeCompiler) add(places []Place, p position, at Place) []Place {
	if !newSearch(c.query).finds(p) {
		return places
	}
	t := p.typ
	at.Type, at.Role = t, c.query.Role
	switch {
	case c.query.judge(p) == take:
		return append(places, c.slot(at))
	case t.Kind == reflect.Struct && !t.Option:
		for _, f := range t.Elements {
			part := Place{offset: at.offset + f.Offset, Owner: t, Field: f.Name, Path: at.Path}
			if !f.Embedded {
				part.Path += "." + f.Name
			}
			places = c.add(places, p.field(f), part)
		}
		return places
	default:
		at.contents = c.contentsOf(p.elem(), at)
		if slot := at.listSlot(); slot != nil && slot.Form == Direct {
			at.Form = List
		}
		return append(places, at)
	}
}

func (c placeCompiler) slot(at Place) Place {
	t := at.Type
	at.Family = c.query.wanted()
	if at.Role == Inner && c.query.Target != nil {
		at.Family = c.query.Target
	} else if at.Role == Payload || at.Role == Inner && !t.Joins(at.Family) {
		at.Family = t
	}
	at.filtered = !t.AssignableTo(at.Family)
	if at.Family.Kind != reflect.Interface && !at.filtered {
		at.Type = at.Family // a slot of a named pointer type yields nodes of the family's own type
	}
	if !at.filtered && (t.hasMethods || t.Kind == reflect.Pointer) {
		at.Form, at.word = Direct, at.Type.word
	}
	return at
}

// listSlot returns the slot that each element of p is, or nil if p is not a slice of slots.
func (p *Place) listSlot() *Place {
	if p.Type.Kind != reflect.Slice || p.contents == nil || len(p.contents.places) != 1 {
		return nil
	}
	if first := &p.contents.places[0]; first.contents == nil && first.Path == "" && first.Type.size == p.Type.Elem.size {
		return first
	}
	return nil
}

func (c placeCompiler) contentsOf(elem position, at Place) *contents {
	key := contentsKey{elem, at.Owner, at.Field}
	if known := c.contents[key]; known != nil {
		known.recursive = known.recursive || known.open
		return known
	}
	fresh := &contents{open: true}
	c.contents[key] = fresh
	fresh.places = c.add(nil, elem, Place{Owner: at.Owner, Field: at.Field})
	fresh.open = false
	return fresh
}

// Slots calls f for each slot among places and within their containers.
func Slots(places []Place, f func(*Place)) { eachSlot(places, map[*contents]bool{}, f) }

func eachSlot(places []Place, seen map[*contents]bool, f func(*Place)) {
	for i := range places {
		if p := &places[i]; p.contents == nil {
			f(p)
		} else if !seen[p.contents] {
			seen[p.contents] = true
			eachSlot(p.contents.places, seen, f)
		}
	}
}

// Name returns the place as a program would write it, such as "expr.Add.Left".
func (p *Place) Name() string {
	if p.Field == "" {
		return p.Owner.String()
	}
	return p.Owner.String() + "." + p.Field
}
