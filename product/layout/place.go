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
	// Holder holds what is in the slot. For Inner its family is a guess that a Base overrules.
	Holder Holder
	// Trusted says that whatever the slot holds is a node.
	Trusted bool
	// Owner is the struct that declares Field, the innermost field on the way to the place.
	Owner *Type
	Field string
	// Path is the way from the enclosing container or node, such as ".Pair.First".
	Path string

	contents *contents // nil for a slot
	linked   *Type     // the struct whose own funcs list the slots
	address  *Type     // the pointer to Type, if the slot yields that
	boxed    bool      // it must then be the address of a copy
	keys     bool      // the slot is a map, and stands for its keys
	views    []*Place  // the slices beside an array that could be views of it
}

// Form tells the two kinds of place that nearly all trees are made of from the rest.
type Form uint8

// The forms of places.
const (
	General Form = iota // only a Visitor can reach its nodes
	Direct              // a slot that holds an interface or a pointer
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
	return t.places.Get(q, func() []Place { return t.compilePlaces(q) })
}

func (t *Type) compilePlaces(q Query) []Place {
	registry.Lock()
	defer registry.Unlock()
	if t.Opaque || t.unsearched {
		return nil
	}
	c := placeCompiler{q, map[contentsKey]*contents{}}
	places := c.within(q.top(t), Place{Owner: t.Body()})
	if t.direct && t.Kind != reflect.Pointer {
		for i := range places {
			places[i].Form = General // the node is one pointer, and has no memory to point into
		}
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

// within returns the places in one piece of memory: a node, or an element of a container.
func (c placeCompiler) within(p position, at Place) []Place {
	places := c.add(nil, p, at)
	for i := range places {
		for j := range places {
			if array, slice := &places[i], &places[j]; array.Type.Kind == reflect.Array && slice.Type.Kind == reflect.Slice && array.Type.Elem == slice.Type.Elem {
				array.views = append(array.views, slice)
			}
		}
	}
	return places
}

// add appends the places within p, whose offset and names are in at.
func (c placeCompiler) add(places []Place, p position, at Place) []Place {
	q, t := c.query, p.typ
	if !newSearch(q).finds(p) {
		return places
	}
	at.Type, at.Holder = t, q.Holder
	switch {
	case q.judge(p) == take && q.Roles == Hidden:
		at.Role = Hidden
		return append(places, at)
	case q.judge(p) == take:
		return append(places, c.slot(p, q.roleAt(p), at))
	case q.Roles&Pointer != 0 && t.Kind == reflect.Pointer && t.Elem.Kind == reflect.Struct && t.Package() == q.Home && !p.closed && p.tag == tagNone:
		return append(places, c.slot(p, Other, at))
	case t.Elem == nil:
		return c.addFields(places, p, at)
	case q.hidesKeys(p):
		keys := at
		keys.Role, keys.keys = Hidden, true
		places = append(places, keys)
	}
	if at.contents = c.contentsOf(p.elem(), at); at.listSlot() != nil && at.listSlot().Form == Direct {
		at.Form = List
	}
	return append(places, at)
}

func (c placeCompiler) addFields(places []Place, p position, at Place) []Place {
	for _, f := range p.typ.Elements {
		part := Place{offset: at.offset + f.Offset, Owner: p.typ, Field: f.Name, Path: at.Path}
		if !f.Embedded {
			part.Path += "." + f.Name
		}
		places = c.add(places, c.query.field(p, f), part)
	}
	if c.query.lists(p) {
		at.linked, at.Type, at.Role, at.Trusted = p.typ, compile(p.typ.linking.family), Child, true
		at.Owner, at.Field, at.Path = p.typ, "", at.Path+".children"
		places = append(places, at)
	}
	return places
}

func (c placeCompiler) slot(p position, role Role, at Place) Place {
	q, t := c.query, p.typ
	member := t.Joins(q.Family) || t.Joins(q.Held)
	at.Role, at.Trusted = role, member || t.sealed || role == Inner && !t.isAny()
	if role == Inner && !t.declares(q.Family) {
		at.Holder.Family, at.Holder.Held = t, nil
	}
	switch {
	case q.byAddress(t):
		at.address, at.boxed = compile(reflect.PointerTo(t.Reflect)), p.boxed
	case t.Joins(q.Family) && q.Family.Kind != reflect.Interface:
		at.Type = q.Family // a slot of a named pointer type yields nodes of the family's own type
	}
	// A traversal knows a Direct slot by its first word alone, which must then settle all of the above.
	if role != Inner && (t.hasMethods || t.Kind == reflect.Pointer || t.isAny() && !member) {
		at.Form, at.word = Direct, at.Type.word
	}
	return at
}

// listSlot returns the slot that each element of p is, or nil if p is not a slice of slots.
func (p *Place) listSlot() *Place { return p.onlySlot(reflect.Slice) }

// onlySlot returns the slot that each element of p is, or nil if p is not such a container of the given kind.
func (p *Place) onlySlot(kind reflect.Kind) *Place {
	if p.Type.Kind != kind || p.contents == nil || p.contents.open || len(p.contents.places) != 1 {
		return nil
	}
	if first := &p.contents.places[0]; first.contents == nil && first.linked == nil && first.Path == "" && first.Type.size == p.Type.Elem.size {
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
	fresh.places = c.within(elem, Place{Owner: at.Owner, Field: at.Field})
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
