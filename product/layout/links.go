package layout

import "unsafe"

// Link is one in a linked list of the places that a traversal follows in a type of node, with
// what its loop needs close together. A leaf's list is nil.
type Link struct {
	next   *Link
	offset uintptr        // of a Direct slot's data word, or of any other place
	word   unsafe.Pointer // the type word of slots that hold pointers
	Form   Form
	isAny  bool    // the slot's first word is a type, and no method table
	size   uintptr // of a slot
	body   *Type   // of the node
	slot   *Place  // the place itself, or each element of a List
	place  *Place
}

// Queries are up to three queries whose slots are followed in turn. Zero ones find nothing.
type Queries [3]Query

// Links returns the first of the [Type.Places] of the queries.
func (t *Type) Links(queries Queries) *Link {
	return t.links.Get(queries, func() *Link { return t.compileLinks(queries) })
}

func (t *Type) compileLinks(queries Queries) *Link {
	var first *Link
	last := &first
	for _, q := range queries {
		if q.Roles == 0 {
			continue
		}
		places := t.Places(q)
		links := make([]Link, len(places))
		for i := range links {
			links[i] = t.linkTo(&places[i])
			*last, last = &links[i], &links[i].next
		}
	}
	return first
}

func (t *Type) linkTo(p *Place) Link {
	l := Link{offset: p.offset, Form: p.Form, body: t.Body(), slot: p, place: p}
	switch p.Form {
	case Direct:
		l.offset += p.Type.size - wordSize
	case List:
		l.slot = p.listSlot()
	case General:
	}
	l.word, l.size, l.isAny = l.slot.word, l.slot.Type.size, l.slot.Type.isAny()
	return l
}

// AllGeneral returns the links as General ones, which alone keep a [Walk]'s Trail and take a [Splice].
func (l *Link) AllGeneral() *Link {
	if l == nil {
		return nil
	}
	return &Link{next: l.next.AllGeneral(), body: l.body, slot: l.place, place: l.place}
}
