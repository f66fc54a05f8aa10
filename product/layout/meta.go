package layout

import "fmt"

// Meta is a node's origin and tags. It never changes, so that copies can share it.
type Meta struct {
	Origin Origin
	// Tags is nil for a node that never had any, and empty for one whose tags were removed.
	Tags []Tag
}

// Tag is one tag's value on one node.
type Tag struct {
	ID    int
	Value any
}

// Origin is the place in a source text that a node came from.
type Origin struct {
	File         string // the source's name, if it has one
	Text         string // the whole source, if it is at hand
	Start, End   int    // the node's bytes in Text
	Line, Column int    // of Start, counted from 1
}

// IsZero reports whether o says nothing, as for a node without an origin.
func (o Origin) IsZero() bool {
	return o.Line|o.Column|o.Start|o.End|len(o.File)|len(o.Text) == 0
}

// String returns FILE:LINE:COLUMN, or LINE:COLUMN when the source has no name.
func (o Origin) String() string {
	if o.File == "" {
		return fmt.Sprintf("%d:%d", o.Line, o.Column)
	}
	return fmt.Sprintf("%s:%d:%d", o.File, o.Line, o.Column)
}

// HasOrigin reports whether m, which may be nil, holds an origin.
func (m *Meta) HasOrigin() bool { return m != nil && (m.Origin.Line != 0 || !m.Origin.IsZero()) }

// MetaIn returns the origin and tags of node, a value of t that is not nil, or nil.
func (t *Type) MetaIn(node Identity) *Meta {
	if t.Family == nil {
		return nil
	}
	return t.Base.In(node).meta
}

// WithMeta returns a copy of node, a value of t that has a Base, with another origin and tags.
func (t *Type) WithMeta(node any, m *Meta) any {
	fresh := t.Copy(node)
	t.SetMeta(fresh, m)
	return fresh
}

// SetMeta is WithMeta in place, for a node that no other goroutine has seen. It empties the caches.
func (t *Type) SetMeta(fresh any, m *Meta) {
	b := t.Base.In(IdentityOf(fresh))
	if b.meta = m; *hidden(&b.owner) != nil {
		*b = Base{meta: m}
	}
}
