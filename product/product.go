package product

import (
	"fmt"
	"iter"
	"reflect"

	"github.com/treekit/treekit/product/layout"
)

// Prefix returns the name of p's type, without package, pointer or type arguments.
// For an Option it is "Some" or "None".
func Prefix(p any) string {
	switch {
	case p == nil:
		return "nil"
	case !layout.TypeOf(p).Option:
		return layout.TypeOf(p).Name()
	case Arity(p) == 0:
		return "None"
	default:
		return "Some"
	}
}

// Arity returns the number of p's elements. A nil pointer has none.
func Arity(p any) int { return len(fieldsOf(p)) }

// Element returns p's element i. It panics if there is no such element.
func Element(p any, i int) any {
	index := fieldAt(p, i).Index
	d := layout.TypeOf(p).Draft(p)
	return layout.Open(d.Value().Field(index)).Interface()
}

// ElementName returns the field name of p's element i. It panics if there is no such element.
func ElementName(p any, i int) string { return fieldAt(p, i).Name }

// Elements yields the name and value of each of p's elements. It is Scala's productIterator.
func Elements(p any) iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for i, f := range fieldsOf(p) {
			if !yield(f.Name, Element(p, i)) {
				return
			}
		}
	}
}

// MapProductIterator returns f of each of p's elements, in order.
func MapProductIterator[B any](p any, f func(any) B) []B {
	results := make([]B, Arity(p))
	for i := range results {
		results[i] = f(Element(p, i))
	}
	return results
}

func fieldsOf(p any) []layout.Field {
	if layout.IsNil(p) {
		return nil
	}
	t := layout.TypeOf(p)
	fields := t.Body().Elements
	if !t.Body().Option {
		return fields
	}
	if d := t.Draft(p); d.Value().Field(1).Bool() {
		return fields[:1]
	}
	return nil
}

func fieldAt(p any, i int) layout.Field {
	fields := fieldsOf(p)
	if i < 0 || i >= len(fields) {
		panic(fmt.Errorf("product: %T has %d elements, and no element %d", p, len(fields), i))
	}
	return fields[i]
}

// MakeCopy returns a copy of p whose elements are args. The copy keeps p's origin, its tags and
// its fields tagged product:"-". Wrong arguments give an [*ArgumentError].
func MakeCopy[P any](p P, args []any) (P, error) {
	fields := fieldsOf(p)
	if layout.IsNil(p) || len(args) != len(fields) {
		return p, &ArgumentError{Type: reflect.TypeOf(p), problem: countProblem(p, fields, len(args))}
	}
	t := layout.TypeOf(p)
	d := t.Draft(p)
	body := d.Edit()
	for i, f := range fields {
		switch field := layout.Open(body.Field(f.Index)); {
		case args[i] == nil && f.Type.Nilable():
			field.SetZero()
		case args[i] != nil && layout.TypeOf(args[i]).AssignableTo(f.Type):
			field.Set(reflect.ValueOf(args[i]))
		default:
			problem := fmt.Sprintf("argument %d is %T, but field %s holds %s: pass a value of that type", i, args[i], f.Name, f.Type)
			return p, &ArgumentError{Type: t.Reflect, Field: f.Name, problem: problem}
		}
	}
	copied := t.Finish(&d)
	if meta := t.MetaIn(layout.IdentityOf(p)); meta != t.MetaIn(layout.IdentityOf(copied)) { // an argument replaced the struct that embeds the Base
		copied = t.WithMeta(copied, meta)
	}
	return copied.(P), nil
}

func countProblem(p any, fields []layout.Field, got int) string {
	if layout.IsNil(p) {
		return "there is nothing to copy: pass a value that is not nil"
	}
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return fmt.Sprintf("got %d arguments for %d elements: pass one for each of %v", got, len(fields), names)
}

// ArgumentError reports arguments that [MakeCopy] cannot build a copy from.
type ArgumentError struct {
	Type    reflect.Type // of the value to copy
	Field   string       // the element whose argument does not fit; empty when the count is wrong
	problem string
}

func (e *ArgumentError) Error() string {
	return fmt.Sprintf("product.MakeCopy of %v: %s", e.Type, e.problem)
}
