package layout

import (
	"reflect"
	"unsafe"
)

// smallStruct is the size up to which copying word by word beats reflect.
const smallStruct = 32 * wordSize

// span is a run of whole words in a struct: all pointers, or none.
type span struct {
	start, end uintptr
	pointers   bool
}

// appendSpans adds the words of a value of type r at the given offset, but for those of a
// Base's caches, which other goroutines may be writing.
func appendSpans(spans []span, r reflect.Type, offset uintptr) []span {
	if r == baseType {
		return appendSpan(spans, offset+unsafe.Offsetof(Base{}.meta), wordSize, true)
	}
	switch r.Kind() {
	case reflect.Struct:
		for i := range r.NumField() {
			f := r.Field(i)
			spans = appendSpans(spans, f.Type, offset+f.Offset)
		}
		return spans
	case reflect.Array:
		for i := range uintptr(r.Len()) {
			spans = appendSpans(spans, r.Elem(), offset+i*r.Elem().Size())
		}
		return spans
	case reflect.String, reflect.Slice:
		return appendSpan(appendSpan(spans, offset, wordSize, true), offset+wordSize, r.Size()-wordSize, false)
	case reflect.Interface, reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Chan, reflect.Func:
		return appendSpan(spans, offset, r.Size(), true)
	default:
		return appendSpan(spans, offset, r.Size(), false)
	}
}

func appendSpan(spans []span, offset, size uintptr, pointers bool) []span {
	start, end := offset&^(wordSize-1), (offset+size+wordSize-1)&^(wordSize-1)
	if last := len(spans) - 1; last >= 0 && spans[last].pointers == pointers && spans[last].end >= start {
		spans[last].end = end
		return spans
	}
	return append(spans, span{start, end, pointers})
}

// clone returns a new variable with the value at from and, if it has a Base, empty caches.
// It skips nil pointers, each of which would cost a write barrier.
func (t *Type) clone(from unsafe.Pointer) unsafe.Pointer {
	variable := reflect.New(t.Reflect)
	to := variable.UnsafePointer()
	if t.copyPlan == nil {
		variable.Elem().Set(t.valueAt(from))
	}
	for _, s := range t.copyPlan {
		for at := s.start; at < s.end; at += wordSize {
			if !s.pointers {
				*(*uintptr)(unsafe.Add(to, at)) = *(*uintptr)(unsafe.Add(from, at))
			} else if p := pointerAt(unsafe.Add(from, at)); p != nil {
				*(*unsafe.Pointer)(unsafe.Add(to, at)) = p
			}
		}
	}
	return to
}

// Draft is a copy-on-write view of a node, or of a container within one.
type Draft struct {
	from, to unsafe.Pointer
	body     *Type
	length   int // a draft of a slice's elements has the slice's type for body; others have 0
}

// Draft returns a draft of v, a value of t. For a pointer it is a draft of what v points to.
func (t *Type) Draft(v any) Draft {
	if t.Kind == reflect.Pointer {
		return Draft{from: IdentityOf(v).data, body: t.Elem}
	}
	return Draft{from: t.storage(IdentityOf(v).data), body: t}
}

// Changed reports whether the draft has been copied.
func (d *Draft) Changed() bool { return d.to != nil }

// Finish returns the copy in a changed draft as a value of t, the Type that began the draft.
func (t *Type) Finish(d *Draft) any {
	if t.direct && t.Kind != reflect.Pointer {
		return Identity{t.word, pointerAt(d.to)}.Value()
	}
	return Identity{t.word, d.to}.Value()
}

// writable returns the address of the copy, making it on first use.
func (d *Draft) writable() unsafe.Pointer {
	if d.to == nil {
		d.copy()
	}
	return d.to
}

func (d *Draft) copy() {
	if d.length == 0 {
		d.to = d.body.clone(d.from)
		return
	}
	elements := reflect.MakeSlice(d.body.Reflect, d.length, d.length)
	reflect.Copy(elements, reflect.SliceAt(d.body.Elem.Reflect, d.from, d.length))
	d.to = elements.UnsafePointer()
}

// Value returns the draft's source, which must only be read.
func (d *Draft) Value() reflect.Value { return d.body.valueAt(d.from) }

// Edit returns the draft's copy, which can be set.
func (d *Draft) Edit() reflect.Value { return d.body.valueAt(d.writable()) }

// Copy returns a shallow copy of v, a value of t, with the same origin and tags and no caches.
func (t *Type) Copy(v any) any {
	d := t.Draft(v)
	d.writable()
	return t.Finish(&d)
}
