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
		q, d := Query{Role: Child, Family: family}, t.Draft(node)
		fields := t.arguments.get(family, func() []argumentField {
			return q.appendArguments(nil, argumentField{position: position{typ: d.body, embedded: true}})
		})
		for _, field := range fields {
			v := field.typ.valueAt(unsafe.Add(d.from, field.offset))
			if field.isAny() && q.judge(field.position) == take && q.isChild(v) {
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
			fields = q.appendArguments(fields, argumentField{at.field(f), f.Name, at.offset + f.Offset})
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
		return !p.isAny()
	case verdict == ignore || p.typ.Elem == nil || p.typ.Kind == reflect.Map || depth > maxArgumentDepth:
		return false
	default:
		return q.onlySlots(p.elem(), depth+1)
	}
}

// isChild reports whether v, a slot, holds a node of the family.
func (q Query) isChild(v reflect.Value) bool {
	return !IsNil(v.Interface()) && TypeOf(v.Interface()).AssignableTo(q.Family)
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
