package layout

import (
	"slices"
	"unsafe"
)

// Scan is a position among the slots of one node, which it copies at the first change.
// [Walk.Map] shows how it is used. Its small methods inline, and its state stays in memory,
// so that a loop around it has few registers to restore after each call.
type Scan struct {
	Original Identity
	current  unsafe.Pointer // the data word of the original, or of its copy
	row      *Row
	cells    unsafe.Pointer // the original, or the elements of one of its lists
	at, end  uintptr        // at is the offset of the slot's last word, which is its data word
}

// Begin puts the scan at the first of node's rows.
func (s *Scan) Begin(node Identity, rows *Row) { s.Original, s.current, s.row = node, node.data, rows }

// Row returns the current row, or nil after the last.
func (s *Scan) Row() *Row { return s.row }

// NextRow moves on to the next row.
func (s *Scan) NextRow() { s.row = s.row.Next }

// Open moves to the first slot of the current row. A General row has none.
func (s *Scan) Open() {
	if r := s.row; r.Form != List {
		s.cells, s.at, s.end = s.Original.data, r.first, r.end
	} else {
		list := (*sliceHeader)(unsafe.Add(s.Original.data, r.offset))
		s.cells, s.at, s.end = list.data, r.first, uintptr(list.len)*r.stride
	}
}

// More reports whether the scan is at a slot.
func (s *Scan) More() bool { return s.at < s.end }

// Next moves on to the row's next slot.
func (s *Scan) Next() { s.at += s.row.stride }

// Cell is the content of a slot. It takes one load less than an Identity, as its first word is
// the slot's own: that of one type in one interface.
type Cell struct{ word, data unsafe.Pointer }

// Cell returns the content of the slot.
func (s *Scan) Cell() Cell {
	if s.row.word != nil {
		return Cell{s.row.word, pointerAt(unsafe.Add(s.cells, s.at))}
	}
	return *(*Cell)(unsafe.Add(s.cells, s.at-wordSize))
}

// Key returns a key for the type of the cell's node. Slots of other interfaces give other keys.
func (c Cell) Key() Key { return Key{c.word} }

// Node returns the cell's node, given the Key of its Identity.
func (c Cell) Node(typ Key) Identity { return Identity{typ.word, c.data} }

// Blank reports whether c is nil, a nil pointer, or a node whose own memory is a nil pointer.
func (c Cell) Blank() bool { return c.data == nil }

// Node returns the content of the slot.
func (s *Scan) Node() Identity {
	if word := s.row.word; word != nil {
		return Identity{word, pointerAt(unsafe.Add(s.cells, s.at))}
	}
	var v any = *(*methodful)(unsafe.Add(s.cells, s.at-wordSize))
	return *(*Identity)(unsafe.Pointer(&v))
}

// Absent reports whether the slot, whose Cell is Blank, holds no node.
func (s *Scan) Absent() bool {
	return s.row.word != nil || pointerAt(unsafe.Add(s.cells, s.at-wordSize)) == nil || s.holdsNilPointer()
}

func (s *Scan) holdsNilPointer() bool { return isNilPointer(s.Node().Value()) }

// place returns the current slot, with the name of its own field.
func (s *Scan) place() *Place {
	r := s.row
	if r.Form == List {
		return r.slot
	}
	i := 0
	for at := r.first; at < s.at; at += r.stride {
		i++
	}
	return &r.places[i]
}

// Changed reports whether the node has been copied.
func (s *Scan) Changed() bool { return s.current != s.Original.data }

// Result returns the original node, or its copy.
func (s *Scan) Result() Identity { return Identity{s.Original.typ, s.current} }

// Store puts child in the scan's slot unless it is there already, or fails the walk when it does not fit.
func (w *Walk) Store(s *Scan, child Identity) {
	old, r := s.Node(), s.row
	if child == old {
		return
	}
	if !s.Changed() {
		s.current = r.body.clone(s.current)
	}
	at := s.current
	if r.Form == List {
		at = s.ownList()
	}
	if child.typ == old.typ {
		*(*unsafe.Pointer)(unsafe.Add(at, s.at)) = child.data
	} else if !r.slot.Type.store(unsafe.Add(at, s.at+wordSize-r.stride), child.Value()) {
		w.Fail(Misfit(s.place(), child.Value()))
	}
}

// ownList returns the elements of the list in the node's copy, and copies them on first use.
// The collector sees no difference between two interfaces, or between two pointers.
func (s *Scan) ownList() unsafe.Pointer {
	list := (*sliceHeader)(unsafe.Add(s.current, s.row.offset))
	switch {
	case list.data != s.cells:
	case s.row.word == nil:
		*list = cloneList[methodful](list)
	default:
		*list = cloneList[unsafe.Pointer](list)
	}
	return list.data
}

func cloneList[E any](list *sliceHeader) sliceHeader {
	return sliceHeader{unsafe.Pointer(&slices.Clone(unsafe.Slice((*E)(list.data), list.len))[0]), list.len, list.len}
}

// MapGeneral calls visit for each node in the scan's row, which is General.
func (w *Walk) MapGeneral(s *Scan, visit Visitor) {
	node := s.Result().Value()
	t := TypeOf(node)
	d := t.Draft(node)
	if s.Changed() {
		d.to = d.from
	}
	if w.mapPlace(&d, 0, &s.row.places[0], visit); d.Changed() {
		s.current = IdentityOf(t.Finish(&d)).data
	}
}

// Visitor returns what is to stand in the slot in place of node: node itself for no change,
// nil to clear the slot, or a [Splice]. Of a row of children, each is given the first slot.
type Visitor func(node any, slot *Place) any

// Map calls visit for each node in the rows of node, and returns a copy with the replacements,
// or node itself when there were none.
func (w *Walk) Map(node any, rows *Row, visit Visitor) any {
	var s Scan
	if s.Begin(IdentityOf(node), rows); rows == nil || w.Halted || !w.Enter(&s.Original) {
		return node
	}
	for ; s.Row() != nil; s.NextRow() {
		if s.Open(); s.Row().Form == General {
			if w.MapGeneral(&s, visit); w.Halted {
				return w.Abandon(&s).Value()
			}
		}
		for ; s.More(); s.Next() {
			child := s.Node()
			if child.data == nil && s.Absent() {
				continue
			}
			if after := IdentityOf(visit(child.Value(), s.row.slot)); after != child {
				w.Store(&s, after)
			}
			if w.Halted {
				return w.Abandon(&s).Value()
			}
		}
	}
	w.Leave()
	return s.Result().Value()
}

// Abandon leaves the scan's node after the walk has halted within it, and returns its Result.
func (w *Walk) Abandon(s *Scan) Identity {
	w.Leave()
	w.unwind(s.Original, s.place())
	return s.Result()
}

// Each calls f for each node in the rows of node, without going a level down.
func Each(node any, rows *Row, f func(node any, slot *Place)) error {
	var w Walk
	w.Map(node, rows, func(node any, slot *Place) any {
		f(node, slot)
		return node
	})
	return w.Err()
}
