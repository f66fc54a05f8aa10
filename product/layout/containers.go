package layout

import (
	"reflect"
	"unsafe"
)

// Splice replaces one element of a slice with any number of nodes. An empty one deletes a map's entry.
type Splice []any

// mapPlaces maps the places of one element of a container.
func (w *Walk) mapPlaces(d *Draft, offset uintptr, places []Place, visit Visitor) {
	for i := 0; i < len(places) && !w.Halted; i++ {
		if w.mapPlace(d, offset, &places[i], visit); w.Halted {
			w.unwind(Identity{}, &places[i])
		}
	}
}

func (w *Walk) mapPlace(d *Draft, offset uintptr, p *Place, visit Visitor) {
	if w.Trail != nil {
		w.pushStep(p)
	}
	if p.contents != nil {
		w.mapContainer(d, offset+p.offset, p, visit)
	} else if p.linked != nil {
		w.mapLinked(d, offset+p.offset, p, visit)
	} else if node := p.load(unsafe.Add(d.from, offset+p.offset)); node != nil || w.Blanks {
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
	watched := p.contents.recursive && t.Nilable()
	if w.nesting > maxNesting {
		w.haltAt(Identity{})
	}
	if w.Halted || watched && !w.Enter(&Identity{t.word, pointerAt(at)}) {
		return
	}
	w.nesting++
	switch places := p.contents.places; t.Kind {
	case reflect.Slice:
		w.mapSlice(d, offset, p, visit)
	case reflect.Map:
		w.mapMap(d, offset, p, visit)
	case reflect.Pointer:
		target := Draft{from: pointerAt(at), body: t.Elem}
		if w.mapPlaces(&target, 0, places, visit); target.Changed() {
			*(*unsafe.Pointer)(unsafe.Add(d.writable(), offset)) = target.to
		}
	case reflect.Array:
		w.refuseViews(at, p)
		for i := range t.Reflect.Len() {
			w.atIndex(i)
			w.mapPlaces(d, offset+uintptr(i)*t.Elem.size, places, visit)
		}
	default:
		if *(*Present)(unsafe.Add(at, t.Elements[1].Offset)) {
			w.mapPlaces(d, offset, places, visit)
		}
	}
	if watched {
		w.Leave()
		w.unwind(Identity{t.word, pointerAt(at)}, nil)
	}
	w.nesting--
}

// refuseViews fails the walk if a slice beside the array at the given address shares its slots.
func (w *Walk) refuseViews(array unsafe.Pointer, p *Place) {
	for _, view := range p.views {
		slice := (*sliceHeader)(unsafe.Add(array, view.offset-p.offset))
		if slice.len > 0 && uintptr(slice.data)-uintptr(array) < p.Type.size {
			w.Fail(&OverlapError{Parent: p.Owner.Reflect, Array: p.Field, Slice: view.Field})
		}
	}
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
			w.mapPlaces(&elements, uintptr(i)*size, p.contents.places, visit)
		} else if node := slot.load(unsafe.Add(slice.data, uintptr(i)*size)); node != nil || w.Blanks {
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
		*(*sliceHeader)(unsafe.Add(d.writable(), offset)) = sliceHeader{elements.to, elements.length, elements.length}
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
			w.storeIn(element.UnsafePointer(), slot, node)
			list = reflect.Append(list, element.Elem())
		}
	}
	return Draft{to: list.UnsafePointer(), length: list.Len()}
}

func (w *Walk) mapMap(d *Draft, offset uintptr, p *Place, visit Visitor) {
	entries, changed := SortedEntries(p.Type.valueAt(unsafe.Add(d.from, offset))), false
	slot := p.onlySlot(reflect.Map)
	for i := 0; i < len(entries) && !w.Halted; i++ {
		if w.Trail != nil {
			(*w.Trail)[len(*w.Trail)-1].Key = entries[i].Key.Interface()
		}
		value := Draft{from: entries[i].Value.Addr().UnsafePointer(), body: p.Type.Elem}
		if slot == nil {
			w.mapPlaces(&value, 0, p.contents.places, visit)
		} else if node := slot.load(value.from); node != nil {
			result := visit(node, slot)
			if splice, ok := result.(Splice); ok && len(splice) == 0 {
				entries[i].Value, changed = reflect.Value{}, true // which SetMapIndex leaves out
			} else if !Same(result, node) {
				w.storeAt(&value, 0, slot, result)
			}
		}
		if value.Changed() {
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

// load returns the node in the slot at the given address, or nil.
func (p *Place) load(at unsafe.Pointer) any {
	if p.address != nil {
		if p.boxed {
			at = p.Type.clone(at)
		}
		return Identity{p.address.word, at}.Value()
	}
	if node := p.Type.load(at); !IsNil(node) {
		return node
	}
	return nil
}
