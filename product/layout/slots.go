package layout

import "unsafe"

// Load returns the content of one of the Direct slots of id, and whether that is surely a node.
// If not, [Place.Absent] decides.
func (id Identity) Load(p *Place) (Identity, bool) { return p.direct(unsafe.Add(id.data, p.offset)) }

func (p *Place) direct(at unsafe.Pointer) (Identity, bool) {
	id := Identity{p.word, pointerAt(at)}
	if p.word == nil {
		var v any = *(*methodful)(at)
		id = *(*Identity)(unsafe.Pointer(&v))
	}
	return id, id.data != nil
}

// Absent tells nil and nil pointers, loaded from p, from a node that is no bigger than one.
func (p *Place) Absent(id Identity) bool { return p.word != nil || isNilPointer(id) }

// load returns the node in the slot at the given address, or nil.
func (p *Place) load(at unsafe.Pointer) any {
	if p.Form == Direct {
		if id, surely := p.direct(at); surely || !p.Absent(id) {
			return id.Value()
		}
		return nil
	}
	node := p.Type.load(at)
	if IsNil(node) {
		return nil
	}
	if p.filtered {
		if _, ok := p.Family.Accepts(node); !ok {
			return nil
		}
	}
	return node
}

// Store puts child in the Direct slot p of a node of type t, or fails the walk when it does not
// fit. current is the original node or the copy that an earlier call returned.
func (w *Walk) Store(t *Type, original, current Identity, p *Place, child Identity) Identity {
	current = t.own(original, current)
	w.storeIn(unsafe.Add(current.data, p.offset), p, child)
	return current
}

// own returns current, or a copy if that is still the original.
func (t *Type) own(original, current Identity) Identity {
	if current.data == original.data {
		current.data = t.Body().clone(original.data)
	}
	return current
}

func (w *Walk) storeIn(at unsafe.Pointer, p *Place, node Identity) {
	if p.Type.hasMethods {
		if a := p.Type.accepted.Lookup(node); a != nil && a.ok {
			*(*Identity)(at) = Identity{a.word.p, node.data}
			return
		}
	}
	if !p.Type.store(at, node.Value()) {
		w.Fail(Misfit(p, node.Value()))
	}
}

func (w *Walk) storeAt(d *Draft, offset uintptr, p *Place, node any) {
	w.storeIn(unsafe.Add(d.writable(), offset+p.offset), p, IdentityOf(node))
}

// Elements is a copy-on-write view of the slice in a List place.
type Elements struct {
	draft Draft
	slot  *Place
	size  uintptr
}

// Elements returns the view of one of the List places of id.
func (id Identity) Elements(p *Place) Elements {
	slice := (*sliceHeader)(unsafe.Add(id.data, p.offset))
	return Elements{Draft{from: slice.data, body: p.Type, length: slice.len}, &p.contents.places[0], p.Type.Elem.size}
}

// Len returns the number of elements.
func (e *Elements) Len() int { return e.draft.length }

// Load is [Identity.Load] for element i, which must exist.
func (e *Elements) Load(i int) (Identity, bool) {
	return e.slot.direct(unsafe.Add(e.draft.from, uintptr(i)*e.size))
}

// StoreElement puts child in a copy of the elements, or fails the walk when it does not fit.
func (w *Walk) StoreElement(e *Elements, i int, child Identity) {
	w.storeIn(unsafe.Add(e.draft.writable(), uintptr(i)*e.size), e.slot, child)
}

// StoreElements is [Walk.Store] for the List place p. It does nothing if no element was stored.
func (t *Type) StoreElements(original, current Identity, p *Place, e *Elements) Identity {
	if e.draft.Changed() {
		current = t.own(original, current)
		*(*sliceHeader)(unsafe.Add(current.data, p.offset)) = e.draft.header()
	}
	return current
}

func (d *Draft) header() sliceHeader { return sliceHeader{d.to, d.length, d.length} }
