package treetest

import (
	"fmt"
	"go/token"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/treekit/treekit/product/layout"
)

// Source returns a Go expression that builds a value equal to tree, and shares what tree shares.
// It is written for the caller's package, whose own names it leaves unqualified; the unexported
// fields of other packages are set through [WithField].
//
// It leaves out origins and tags. What Go has no words for is nil with a comment: a closure, a
// channel, an opaque value, a pointer that closes a cycle, a value of another package's unexported type.
func Source[T any](tree T) string {
	w := &writer{names: newNamer(), objects: map[layout.Identity]*object{}}
	expr := w.boxed(reflect.ValueOf(&tree).Elem())
	var b strings.Builder
	shared := slices.DeleteFunc(w.finished, func(o *object) bool { return o.uses == 1 })
	if len(shared) == 0 {
		expr.write(&b, 0)
		return b.String()
	}
	result, ok := w.names.of(reflect.TypeFor[T]())
	if !ok {
		result = "any"
	}
	fmt.Fprintf(&b, "func() %s {\n", result)
	for i, o := range shared {
		name := fmt.Sprintf("n%d", i+1)
		b.WriteString("\t" + name + " := ")
		o.code.write(&b, 1)
		b.WriteByte('\n')
		*o.code = code{open: name}
	}
	b.WriteString("\treturn ")
	expr.write(&b, 1)
	return b.String() + "\n}()"
}

// WithField returns a copy of s, a struct or a pointer to one, with value in the named field,
// exported or not. The name may go through struct fields, as "span.start" does. [Source] writes
// calls of it, and it panics if there is no such field or the value does not convert to its type.
func WithField[S any](s S, name string, value any) S {
	t := layout.TypeOf(s)
	draft := t.Draft(s)
	field := draft.Edit()
	for step := range strings.SplitSeq(name, ".") {
		if field = field.FieldByName(step); !field.IsValid() {
			panic(fmt.Errorf("treetest.WithField: %s has no field %s", t, name))
		}
	}
	if field = layout.Open(field); value == nil {
		field.SetZero()
	} else {
		field.Set(reflect.ValueOf(value).Convert(field.Type()))
	}
	return t.Finish(&draft).(S)
}

type writer struct {
	names    namer
	objects  map[layout.Identity]*object
	finished []*object // each after those that it holds
	nesting  int
}

// An object is a value that may stand in several places.
type object struct {
	code *code // nil while it is being written
	uses int
}

func missing(what string, t reflect.Type) *code { return word("nil /* %s %s */", what, layout.Of(t)) }

// boxed writes v for a place that does not tell its type.
func (w *writer) boxed(v reflect.Value) *code {
	if v.Kind() == reflect.Interface {
		if v.IsNil() {
			return word("nil")
		}
		if held := v.Elem(); held.Kind() == reflect.Struct || held.Kind() == reflect.Slice || held.Kind() == reflect.Map {
			return w.once(v.Interface(), func() *code { return w.boxed(layout.Addressable(held)) })
		}
		v = layout.Addressable(v.Elem())
	}
	t := layout.Of(v.Type())
	name, ok := w.names.of(t.Reflect)
	if !ok {
		return missing("unexported", t.Reflect)
	}
	switch expr := w.value(v); {
	case t.Kind == reflect.Func || t.Kind == reflect.Chan || t.Nilable() && (v.IsNil() || t.Opaque):
		return wrap("("+name+")(", ")", expr)
	case layout.IsScalar(t.Kind) && name != "int" && name != "string" && name != "bool":
		return wrap(name+"(", ")", expr)
	default:
		return expr
	}
}

// once writes an object the first time that it is met, and gives the same code from then on.
func (w *writer) once(v any, write func() *code) *code {
	id := layout.IdentityOf(v)
	o := w.objects[id]
	if o == nil {
		o = &object{}
		w.objects[id] = o
		o.code = wrap("", "", write())
		w.finished = append(w.finished, o)
	}
	if o.code == nil {
		return missing("a cycle back to", reflect.TypeOf(v))
	}
	o.uses++
	return o.code
}

// value writes v, which must be addressable, for a place of v's own type.
func (w *writer) value(v reflect.Value) *code {
	w.nesting++
	defer func() { w.nesting-- }()
	switch t := layout.Of(v.Type()); {
	case layout.IsScalar(t.Kind):
		return word("%s", w.scalar(v))
	case t.Nilable() && v.IsNil():
		return word("nil")
	case t.Nilable() && (t.Opaque || w.nesting > maxNesting):
		return missing("a", t.Reflect)
	case t.Kind == reflect.Interface:
		return w.boxed(v)
	case t.Kind == reflect.Func:
		return w.function(v)
	default:
		return w.composite(t, v)
	}
}

func (w *writer) function(v reflect.Value) *code {
	if pkg, name := funcName(v); token.IsIdentifier(name) {
		if qualified, ok := w.names.qualify(pkg, name); ok {
			return word("%s", qualified)
		}
	}
	return missing("a", v.Type())
}

func (w *writer) composite(t *layout.Type, v reflect.Value) *code {
	name, ok := w.names.of(t.Reflect)
	if !ok {
		name, ok = w.names.of(underlying(t.Reflect))
	}
	if !ok {
		return missing("unexported", t.Reflect)
	}
	if own, ok := v.Interface().(fmt.GoStringer); ok && t.Kind == reflect.Struct && t.Family == nil {
		return word("%s", own.GoString())
	}
	switch {
	case t.Option:
		return w.option(t, v)
	case t.Kind == reflect.Struct:
		return w.structure(name, v)
	case t.Kind == reflect.Pointer && t.Elem.Reflect.Size() == 0:
		return w.pointer(t, v)
	case t.Kind == reflect.Pointer:
		return w.once(v.Interface(), func() *code { return w.pointer(t, v) })
	case t.Elem == nil:
		return missing("a", t.Reflect)
	}
	literal := &code{open: name + "{", end: "}"}
	keys, items := itemsOf(containerForms[t.Kind], v)
	for i, item := range items {
		expr := w.value(item)
		if keys != nil {
			expr = &code{items: []*code{w.value(keys[i]), expr}, tight: true, separator: ": "}
		}
		literal.items = append(literal.items, expr)
	}
	return literal
}

func (w *writer) option(t *layout.Type, v reflect.Value) *code {
	elem, _ := w.names.of(t.Elem.Reflect)
	if _, items := itemsOf(optionForm, v); len(items) == 1 {
		return wrap("product.Some["+elem+"](", ")", w.value(items[0]))
	}
	return word("product.None[%s]()", elem)
}

func (w *writer) pointer(t *layout.Type, v reflect.Value) *code {
	elem, _ := w.names.of(t.Elem.Reflect)
	switch _, isGoStringer := v.Elem().Interface().(fmt.GoStringer); {
	case t.Elem.Kind == reflect.Struct && !t.Elem.Option && (!isGoStringer || t.Family != nil):
		return w.structure("&"+elem, v.Elem())
	case t.Elem.Kind == reflect.Interface:
		return wrap("new("+elem+"(", "))", w.boxed(v.Elem()))
	default:
		return wrap("new(", ")", w.boxed(v.Elem()))
	}
}

func (w *writer) structure(name string, v reflect.Value) *code {
	literal := &code{open: name + "{", end: "}"}
	expr := literal
	w.fields(v, "", func(field *code) { literal.items = append(literal.items, field) }, func(path string, value *code) {
		expr = wrap("treetest.WithField(", ")", expr, word("%q", path), value)
	})
	return expr
}

// fields gives each field of v that is not zero to keyed or, if a literal cannot hold it, to hidden.
func (w *writer) fields(v reflect.Value, prefix string, keyed func(*code), hidden func(path string, value *code)) {
	for f, value := range v.Fields() {
		if f.Name == "_" || isBlank(value) {
			continue
		}
		value = layout.Open(value)
		isVisible := prefix == "" && (f.IsExported() || f.PkgPath == w.names.home)
		_, hasName := w.names.of(f.Type)
		switch kind := f.Type.Kind(); {
		case kind == reflect.Struct && !hasName:
			w.fields(value, prefix+f.Name+".", keyed, hidden)
		case isVisible && (hasName || kind != reflect.Array):
			keyed(wrap(f.Name+": ", "", w.value(value)))
		case hasName:
			hidden(prefix+f.Name, w.boxed(value))
		default:
			hidden(prefix+f.Name, w.boxed(layout.Addressable(value.Convert(underlying(f.Type)))))
		}
	}
}

// isBlank reports whether v is zero, but for what a Base holds. Unlike IsZero it tells -0.0 from 0.
func isBlank(v reflect.Value) bool {
	switch {
	case v.CanFloat():
		return math.Float64bits(v.Float()) == 0
	case v.Kind() != reflect.Struct:
		return v.IsZero()
	case v.Type() == reflect.TypeFor[layout.Base]():
		return true
	}
	for _, field := range v.Fields() {
		if !isBlank(field) {
			return false
		}
	}
	return true
}

// scalar returns an untyped constant, or an expression of v's type where Go has no constant.
func (w *writer) scalar(v reflect.Value) string {
	var expr string
	switch {
	case v.Kind() == reflect.String:
		return strconv.Quote(v.String())
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		expr = floatSource(v.Float(), v.Type().Bits())
	default:
		expr = fmt.Sprintf("complex(%s, %s)", floatSource(real(v.Complex()), 64), floatSource(imag(v.Complex()), 64))
	}
	if name, _ := w.names.of(v.Type()); strings.Contains(expr, "math.") && name != "float64" && name != "complex128" {
		return name + "(" + expr + ")"
	}
	return expr
}

func floatSource(x float64, bits int) string {
	switch {
	case math.IsNaN(x):
		return "math.NaN()"
	case math.IsInf(x, 0):
		return fmt.Sprintf("math.Inf(%v)", math.Copysign(1, x))
	case x == 0 && math.Signbit(x):
		return "math.Copysign(0, -1)"
	default:
		return strconv.FormatFloat(x, 'g', -1, bits)
	}
}
