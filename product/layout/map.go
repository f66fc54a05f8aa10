package layout

// MapGeneral calls visit for each node in the scan's current link, which is General.
func (w *Walk) MapGeneral(s *Scan, visit Visitor) {
	s.next = s.link.next
	node := s.Result().Value()
	t := TypeOf(node)
	d := t.Draft(node)
	if s.Changed() {
		d.to = d.from
	}
	if w.mapPlace(&d, 0, s.link.place, visit); d.Changed() {
		s.current = IdentityOf(t.Finish(&d)).data
	}
}

// Visitor returns what is to stand in the slot in place of node: node itself for no change,
// nil to clear the slot, or a [Splice].
type Visitor func(node any, slot *Place) any

// Map calls visit for each node in the links of node, and returns a copy with the replacements,
// or node itself when there were none.
func (w *Walk) Map(node any, links *Link, visit Visitor) any {
	var s Scan
	if s.Begin(IdentityOf(node), links); links == nil || w.Halted || !w.Enter(&s.Original) {
		return node
	}
	for link := s.Next(); link != nil; link = s.Next() {
		var cell Cell
		switch {
		case link.Form == Direct:
			cell = s.TakeDirect(link)
		case link.Form == General:
			w.MapGeneral(&s, visit)
		case !s.EndsList(link):
			cell = s.TakeElement(link)
		}
		if cell.word != nil {
			if child := link.node(cell); !IsNil(child.Value()) {
				if after := IdentityOf(visit(child.Value(), link.slot)); after != child {
					w.Store(&s, child, after)
				}
			}
		}
		if w.Halted {
			return w.Abandon(&s).Value()
		}
	}
	w.Leave()
	return s.Result().Value()
}

// Abandon leaves the scan's node after the walk has halted within it, and returns its Result.
func (w *Walk) Abandon(s *Scan) Identity {
	w.Leave()
	w.unwind(s.Original, s.link.slot)
	return s.Result()
}

// Each calls f for each node in the links of node, without going a level down.
func Each(node any, links *Link, f func(node any, slot *Place)) error {
	var w Walk
	w.Map(node, links, func(node any, slot *Place) any {
		f(node, slot)
		return node
	})
	return w.Err()
}
