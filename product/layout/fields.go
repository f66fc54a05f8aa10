package layout

import (
	"reflect"
	"unsafe"
)

// Compared returns the fields that Equal compares in t's struct, the cheapest first. Those of
// embedded structs are among them.
func (t *Type) Compared() []Field { return t.Body().byCost }

// Load returns one of the Compared fields of the draft's source. A nil of any kind is nil.
func (d *Draft) Load(f *Field) any { return f.Type.load(unsafe.Add(d.from, f.Offset)) }

// Agrees reports whether the sources of two drafts of one type are Equal in a Compared field.
func (d *Draft) Agrees(other *Draft, f *Field) bool {
	a, b := unsafe.Add(d.from, f.Offset), unsafe.Add(other.from, f.Offset)
	if f.Type.sameWords(a, b) {
		return true
	}
	var c comparer
	return c.values(f.Type, a, b) && c.finish()
}

// Sieve is some words that a struct must have. It rules out most nodes that a pattern cannot
// match, at about the cost of a type switch.
type Sieve []struct{ offset, word uintptr }

// WithType returns s, asking also that a field holds a value of the same type as like.
func (s Sieve) WithType(f *Field, like any) Sieve {
	if f.Type.Kind != reflect.Interface || f.Type.equal != nil || like == nil {
		return s
	}
	word, _ := f.Type.Accepts(like)
	return append(s, Sieve{{f.Offset, uintptr(word.p)}}...)
}

// WithValue returns s, asking also for as much of the model's value of a field as one word tells.
func (s Sieve) WithValue(model *Draft, f *Field) Sieve {
	switch t := f.Type; {
	case t.plain && t.size == wordSize && t.Kind != reflect.Array:
		return s.with(model, f.Offset)
	case t.Kind == reflect.String && t.equal == nil:
		return s.with(model, f.Offset+wordSize)
	default:
		return s.WithType(f, model.Load(f))
	}
}

func (s Sieve) with(model *Draft, offset uintptr) Sieve {
	return append(s, Sieve{{offset, *(*uintptr)(unsafe.Add(model.from, offset))}}...)
}

// Passes reports whether node, a pointer to a struct of the model's type, has the words.
func (s Sieve) Passes(node Identity) bool {
	for _, test := range s {
		if *(*uintptr)(unsafe.Add(node.data, test.offset)) != test.word {
			return false
		}
	}
	return true
}
