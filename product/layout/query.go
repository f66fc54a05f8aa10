package layout

import "reflect"

// Role is what a slot's content is to the node that holds it.
type Role uint8

// The roles of slots.
const (
	Child   Role = iota // a node of the holder's own family
	Held                // the root of a tree of a second family, as an expression is to a plan
	Inner               // the root of a tree in a field tagged tree:"inner"
	Payload             // an interface or a map key that is none of these, and may hide anything
)

// Query selects the slots of one role.
type Query struct {
	Role Role
	// Family is the family of the nodes that are searched.
	Family *Type
	// Target is the second family for Held and Payload. For Inner it is the family wanted,
	// or nil for any.
	Target *Type
}

// verdict is what a query makes of one type in one position.
type verdict uint8

const (
	ignore  verdict = iota // nothing in it is wanted
	take                   // it is a slot
	descend                // it may hold slots
)

// position is a type together with what the fields above it say.
type position struct {
	typ      *Type
	tag      treeTag // of the nearest tagged field
	embedded bool    // part of the struct above it, and so never a node of its own
}

func (p position) field(f Field) position {
	if f.tag == tagNone || p.tag == tagInner && f.tag != tagSkip {
		f.tag = p.tag
	}
	return position{f.Type, f.tag, f.Embedded}
}

func (p position) elem() position { return position{typ: p.typ.Elem, tag: p.tag} }

// judge is the one definition of what a child, a held tree and an inner tree are.
func (q Query) judge(p position) verdict {
	t := p.typ
	switch {
	case t.Opaque || p.tag == tagSkip || p.tag == tagInner && q.Role != Inner:
		return ignore
	case p.embedded:
		return descend
	case p.tag == tagInner:
		return q.judgeInner(t)
	case q.Role == Payload:
		return q.judgePayload(p)
	case q.Role == Child && p.holds(q.Family):
		return take
	case q.Role == Held && p.holds(q.Target) && (p.isAny() || !p.holds(q.Family)):
		return take
	case p.holds(q.Family) || t.Kind == reflect.Interface:
		return ignore
	case t.Family != nil && t.Family != q.wanted():
		return ignore
	default:
		return descend
	}
}

// wanted returns the family of the nodes that the query finds, if it knows.
func (q Query) wanted() *Type {
	if q.Role == Held {
		return q.Target
	}
	return q.Family
}

func (p position) isAny() bool { return p.typ.Kind == reflect.Interface && !p.typ.hasMethods }

// holds reports whether the position is a slot for nodes of the family.
func (p position) holds(family *Type) bool {
	switch {
	case family == nil:
		return false
	case p.isAny():
		return p.tag == tagChild || p.typ == family && family.Reflect.Name() != ""
	default:
		return p.typ.Joins(family)
	}
}

// Joins reports whether values of t are nodes of the family. Everything is assignable to an
// interface without methods, so there only a Base says so.
func (t *Type) Joins(family *Type) bool {
	if family.Kind == reflect.Interface && !family.hasMethods {
		return t.Family == family
	}
	return t.AssignableTo(family)
}

func (q Query) judgeInner(t *Type) verdict {
	isTree := t.Kind == reflect.Interface || t.Family != nil || t.Joins(q.Family) || t.holdsItself()
	switch {
	case q.Target == nil && isTree:
		return take
	case q.Target != nil && (t.Joins(q.Target) || t.Kind == reflect.Interface && q.Target.AssignableTo(t)):
		return take
	case isTree:
		return ignore
	default:
		return descend
	}
}

// holdsItself reports whether t is a pointer family, such as *yaml.Node.
func (t *Type) holdsItself() bool {
	return t.Kind == reflect.Pointer && newSearch(Query{Role: Child, Family: t}).finds(position{typ: t.Elem, embedded: true})
}

func (q Query) judgePayload(p position) verdict {
	switch t := p.typ; {
	case p.holds(q.Family) || p.holds(q.Target):
		return ignore
	case t.Kind == reflect.Interface || t.Family != nil && t.Family != q.Family:
		return take
	case t.Kind == reflect.Map && !IsScalar(t.Reflect.Key().Kind()):
		return take
	default:
		return descend
	}
}

// IsScalar reports whether k is a boolean, a number or a string.
func IsScalar(k reflect.Kind) bool { return k <= reflect.Complex128 || k == reflect.String }

// parts returns the positions directly within p.
func (p position) parts() []position {
	if p.typ.Kind != reflect.Struct {
		if p.typ.Elem == nil {
			return nil
		}
		return []position{p.elem()}
	}
	p.typ.searched = true
	parts := make([]position, len(p.typ.Elements))
	for i, f := range p.typ.Elements {
		parts[i] = p.field(f)
	}
	return parts
}

// search finds out whether a query has any slot within a position, through recursive types too.
type search struct {
	query Query
	seen  map[position]bool
}

func newSearch(q Query) search { return search{q, map[position]bool{}} }

func (s search) finds(p position) bool {
	v := s.query.judge(p)
	if v != descend || s.seen[p] {
		return v == take
	}
	s.seen[p] = true
	for _, part := range p.parts() {
		if s.finds(part) {
			return true
		}
	}
	return false
}
