package layout

import "unsafe"

// Row is one in a linked list of all that a traversal follows in a type of node: neighbouring
// slots of one type, a slice of slots, or a single General place. A leaf's list is nil.
type Row struct {
	Next       *Row
	first, end uintptr        // the first slot's data word and the slots' end, in the node or the slice
	stride     uintptr        // from one slot to the next
	word       unsafe.Pointer // the type word of slots that hold pointers
	Form       Form
	offset     uintptr // in the node
	body       *Type   // of the node
	slot       *Place  // the first; the others differ only in their names
	places     []Place
}

// Queries are up to three queries whose slots are followed in turn. Zero ones find nothing.
type Queries [3]Query

// Rows returns the [Type.Places] of the queries as rows.
func (t *Type) Rows(queries Queries) *Row {
	return t.rows.get(queries, func() *Row { return t.compileRows(queries) })
}

func (t *Type) compileRows(queries Queries) *Row {
	var first *Row
	link := &first
	for _, q := range queries {
		if q == (Query{}) {
			continue
		}
		for places := t.Places(q); len(places) > 0; link = &(*link).Next {
			*link = t.firstRow(places)
			places = places[len((*link).places):]
		}
	}
	return first
}

func (t *Type) firstRow(places []Place) *Row {
	first := &places[0]
	r := &Row{offset: first.offset, Form: first.Form, body: t.Body(), places: places[:1]}
	if r.Form == General {
		return r
	}
	slot := first
	if r.Form == List {
		slot = first.listSlot()
	}
	r.slot, r.word, r.stride = slot, slot.word, slot.Type.size
	r.first, r.end = slot.offset+r.stride-wordSize, slot.offset+r.stride
	for _, p := range places[1:] {
		if r.Form != Direct || p.Form != Direct || p.Type != slot.Type || p.Role == Payload || p.offset != r.end {
			break
		}
		r.places, r.end = places[:len(r.places)+1], r.end+r.stride
	}
	return r
}

// AllGeneral returns the rows as General ones, which alone keep a [Walk]'s Trail and take a [Splice].
func (r *Row) AllGeneral() *Row {
	var first *Row
	for link := &first; r != nil; r = r.Next {
		for i := range r.places {
			*link = &Row{body: r.body, places: r.places[i : i+1]}
			link = &(*link).Next
		}
	}
	return first
}
