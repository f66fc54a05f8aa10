package layout

import (
	"reflect"
	"unsafe"
)

// Visitor returns what is to stand in the slot in place of node: node itself for no change,
// nil to clear the slot, or a [Splice].
type Visitor func(node any, slot *Place) any

// Splice replaces one element of a slice with any number of nodes.
type Splice []any

// Map calls visit for each node in the places of node, a value of t, and returns a copy with
// the replacements, or node itself when there were none.
func (w *Walk) Map(t *Type, node any, places []Place, visit Visitor) any {
	d := t.Draft(node)
	w.Enter(IdentityOf(node))
	w.mapPlaces(IdentityOf(node), &d, 0, places, visit)
	w.Depth--
	if d.Changed() {
		return t.Finish(&d)
	}
	return node
}

// Each calls f for each node in the places of node, a value of t, without going a level down.
func Each(t *Type, node any, places []Place, f func(node any, slot *Place)) error {
	var w Walk
	w.Map(t, node, places, func(node any, slot *Place) any {
		f(node, slot)
		return node
	})
	return w.Err()
}

// MapPlace is Map for one place of a node that has been entered, with current as in [Walk.Store].
func (w *Walk) MapPlace(t *Type, original, current Identity, p *Place, visit Visitor) Identity {
	d := t.Draft(current.Value())
	if current.data != original.data {
		d.to = d.from
	}
	if w.mapPlace(&d, 0, p, visit); d.Changed() {
		return IdentityOf(t.Finish(&d))
	}
	return current
}

// mapPlaces maps the places of node, or of one element of a container if node is zero.
func (w *Walk) mapPlaces(node Identity, d *Draft, offset uintptr, places []Place, visit Visitor) {
	for i := 0; i < len(places) && !w.Halted; i++ {
		if w.mapPlace(d, offset, &places[i], visit); w.Halted {
			w.unwind(node, &places[i])
		}
	}
}

func (w *Walk) mapPlace(d *Draft, offset uintptr, p *Place, visit Visitor) {
	if w.Trail != nil {
		w.pushStep(p)
	}
	if p.contents != nil {
		w.mapContainer(d, offset+p.offset, p, visit)
	} else if node := p.load(unsafe.Add(d.from, offset+p.offset)); node != nil {
		if result := visit(node, p); !Same(result, node) {
			w.storeAt(d, offset, p, result)
		}
	}
	if w.Trail != nil {
		*w.Trail = (*w.Trail)[:len(*w.Trail)-1]
	}
}

func (w *Walk) mapContainer(d *Draft, offset uintptr, p *Place, visit Visitor) {
	at, t := unsafe.Add(d.from, offset), p.Type
	if t.Nilable() && pointerAt(at) == nil {
		return
	}
	if w.nesting++; w.nesting > maxNesting {
		w.haltAt(Identity{})
	}
	watched, last := p.contents.recursive && t.Nilable(), p
	if watched {
		if w.Enter(Identity{t.word, pointerAt(at)}); w.Halted {
			last = nil
		}
	}
	switch places := p.contents.places; t.Kind {
	case reflect.Slice:
		w.mapSlice(d, offset, p, visit)
	case reflect.Map:
		w.mapMap(d, offset, p, visit)
	case reflect.Pointer:
		target := Draft{from: pointerAt(at), body: t.Elem}
		if w.mapPlaces(Identity{}, &target, 0, places, visit); target.Changed() {
			*(*unsafe.Pointer)(unsafe.Add(d.writable(), offset)) = target.to
		}
	case reflect.Array:
		for i := range t.Reflect.Len() {
			w.atIndex(i)
			w.mapPlaces(Identity{}, d, offset+uintptr(i)*t.Elem.size, places, visit)
		}
	default:
		if *(*Present)(unsafe.Add(at, t.Elements[1].Offset)) {
			w.mapPlaces(Identity{}, d, offset, places, visit)
		}
	}
	if watched {
		w.Leave(Identity{t.word, pointerAt(at)}, last)
	}
	w.nesting--
}

//go:noinline
func (w *Walk) pushStep(p *Place) { *w.Trail = append(*w.Trail, Step{Place: p, Index: -1}) }

func (w *Walk) atIndex(i int) {
	if w.Trail != nil {
		(*w.Trail)[len(*w.Trail)-1].Index = i
	}
}

func (w *Walk) mapSlice(d *Draft, offset uintptr, p *Place, visit Visitor) {
	slice := *(*sliceHeader)(unsafe.Add(d.from, offset))
	elements := Draft{from: slice.data, body: p.Type, length: slice.len}
	slot, size := p.listSlot(), p.Type.Elem.size
	var splices map[int]Splice
	for i := 0; i < slice.len && !w.Halted; i++ {
		w.atIndex(i)
		if slot == nil {
			w.mapPlaces(Identity{}, &elements, uintptr(i)*size, p.contents.places, visit)
		} else if node := slot.load(unsafe.Add(slice.data, uintptr(i)*size)); node != nil {
			result := visit(node, slot)
			if splice, ok := result.(Splice); ok {
				if splices == nil {
					splices = map[int]Splice{}
				}
				splices[i] = splice
			} else if !Same(result, node) {
				w.storeAt(&elements, uintptr(i)*size, slot, result)
			}
		}
	}
	if splices != nil {
		elements = w.splice(&elements, slot, splices)
	}
	if elements.Changed() {
		*(*sliceHeader)(unsafe.Add(d.writable(), offset)) = elements.header()
	}
}

// splice returns a finished draft of the elements with some of them replaced by lists of nodes.
func (w *Walk) splice(elements *Draft, slot *Place, splices map[int]Splice) Draft {
	elem := elements.body.Elem.Reflect
	old := reflect.SliceAt(elem, elements.writable(), elements.length)
	list := reflect.MakeSlice(old.Type(), 0, old.Len())
	for i := range old.Len() {
		nodes, spliced := splices[i]
		if !spliced {
			list = reflect.Append(list, old.Index(i))
		}
		for _, node := range nodes {
			element := reflect.New(elem)
			w.storeIn(element.UnsafePointer(), slot, IdentityOf(node))
			list = reflect.Append(list, element.Elem())
		}
	}
	return Draft{to: list.UnsafePointer(), length: list.Len()}
}

func (w *Walk) mapMap(d *Draft, offset uintptr, p *Place, visit Visitor) {
	entries, changed := SortedEntries(p.Type.valueAt(unsafe.Add(d.from, offset))), false
	for i := 0; i < len(entries) && !w.Halted; i++ {
		if w.Trail != nil {
			(*w.Trail)[len(*w.Trail)-1].Key = entries[i].Key.Interface()
		}
		value := Draft{from: entries[i].Value.Addr().UnsafePointer(), body: p.Type.Elem}
		if w.mapPlaces(Identity{}, &value, 0, p.contents.places, visit); value.Changed() {
			entries[i].Value, changed = value.Edit(), true
		}
	}
	if changed {
		rebuilt := reflect.MakeMapWithSize(p.Type.Reflect, len(entries))
		for _, e := range entries {
			rebuilt.SetMapIndex(e.Key, e.Value)
		}
		p.Type.valueAt(unsafe.Add(d.writable(), offset)).Set(rebuilt)
	}
}
