package layout

import (
	"iter"
	"reflect"
	"unsafe"
)

// Argument is an element of a node that holds more than children and inner trees.
type Argument struct {
	Name string
	// Text is one printable line. A child among other things is written as "_".
	Text string
	// Value is the element itself, with interfaces and Options unwrapped. It is invalid for
	// nil, None and empty collections.
	Value reflect.Value
}

// Arguments returns the arguments of node, a value of t in the given family. The elements of
// embedded structs count as the node's own, and a node that is no struct is its own argument.
func (t *Type) Arguments(node any, family *Type) iter.Seq[Argument] {
	return func(yield func(Argument) bool) {
		q, d := Query{Holder{Home: t.Package(), Family: family}, Child | Other, family}, t.Draft(node)
		fields := t.arguments.Get(family, func() []argumentField { return q.appendArguments(nil, argumentField{position: q.top(t)}) })
		for _, field := range fields {
			v := field.typ.valueAt(unsafe.Add(d.from, field.offset))
			if field.typ.Kind == reflect.Interface && q.judge(field.position) == take && q.isChild(field.position, v) {
				continue
			}
			f := formatter{query: q}
			if f.value(field.position, v); !yield(Argument{field.name, f.String(), unwrap(field.typ, v)}) {
				return
			}
		}
	}
}

// argumentField is a field that is, or for some values may be, an argument.
type argumentField struct {
	position
	name   string
	offset uintptr
}

func (q Query) appendArguments(fields []argumentField, at argumentField) []argumentField {
	switch {
	case at.embedded && at.typ.Kind == reflect.Struct && !at.typ.Opaque:
		for _, f := range at.typ.Elements {
			fields = q.appendArguments(fields, argumentField{q.field(at.position, f), f.Name, at.offset + f.Offset})
		}
	case at.tag != tagInner && !q.onlySlots(at.position, 0):
		fields = append(fields, at)
	}
	return fields
}

// onlySlots reports whether p holds children and nothing else, whatever its value.
func (q Query) onlySlots(p position, depth int) bool {
	switch verdict := q.judge(p); {
	case verdict == take:
		return q.roleAt(p) == Child && p.tag != tagChild || p.typ.Kind != reflect.Interface && q.wants(p.typ)
	case verdict == ignore || p.typ.Elem == nil || p.typ.Kind == reflect.Map || depth > maxArgumentDepth:
		return false
	default:
		return q.onlySlots(p.elem(), depth+1)
	}
}

// isChild reports whether v, the slot at p, holds a node of the family.
func (q Query) isChild(p position, v reflect.Value) bool {
	if p.typ.Nilable() && v.IsNil() || p.typ.Kind == reflect.Interface && IsNil(v.Interface()) {
		return false
	}
	if p.typ.Kind == reflect.Interface {
		return p.typ.Joins(q.Family) || TypeOf(v.Interface()).Is(q.Family)
	}
	return q.wants(p.typ)
}

func unwrap(t *Type, v reflect.Value) reflect.Value {
	switch {
	case t.Option && v.Field(1).Bool():
		return unwrap(t.Elem, Open(v.Field(0)))
	case t.Option || t.Nilable() && v.IsNil() || (t.Kind == reflect.Slice || t.Kind == reflect.Map) && v.Len() == 0:
		return reflect.Value{}
	case t.Kind == reflect.Interface:
		return unwrap(Of(v.Elem().Type()), Addressable(v.Elem()))
	default:
		return v
	}
}
