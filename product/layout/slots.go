package layout

import "unsafe"

// load returns the node in the slot at the given address, or nil.
func (p *Place) load(at unsafe.Pointer) any {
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

func (w *Walk) storeIn(at unsafe.Pointer, p *Place, node any) {
	if !p.Type.store(at, node) {
		w.Fail(Misfit(p, node))
	}
}

func (w *Walk) storeAt(d *Draft, offset uintptr, p *Place, node any) {
	w.storeIn(unsafe.Add(d.writable(), offset+p.offset), p, node)
}
