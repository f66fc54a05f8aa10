package layout

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
)

// registry holds every Type, and what Opaque and NotChildren declared. Only compilation locks it.
var registry = struct {
	sync.Mutex
	types   map[reflect.Type]*Type
	opaque  map[reflect.Type]bool
	pending []*Type
}{types: map[reflect.Type]*Type{}, opaque: map[reflect.Type]bool{}}

// Of returns the Type of r, compiling it and every type that it mentions on first use.
func Of(r reflect.Type) *Type {
	registry.Lock()
	defer registry.Unlock()
	t := declare(r)
	for i := 0; i < len(registry.pending); i++ {
		registry.pending[i].fill()
	}
	for _, filled := range registry.pending {
		filled.telltale = filled.findTelltale()
	}
	registry.pending = nil
	return t
}

// declare returns r's Type, perhaps not filled in yet. Filling later is what ends recursive types.
func declare(r reflect.Type) *Type {
	t := registry.types[r]
	if t == nil {
		t = &Type{ID: len(registry.types), Reflect: r, Kind: r.Kind(), size: r.Size(), name: bareName(r)}
		registry.types[r] = t
		registry.pending = append(registry.pending, t)
	}
	return t
}

// inline returns the filled Type of a value that sits within another, and so cannot contain it.
func inline(r reflect.Type) *Type {
	t := declare(r)
	t.fill()
	return t
}

func (t *Type) fill() {
	if t.filled {
		return
	}
	t.filled = true
	r := t.Reflect
	if t.Kind != reflect.Interface {
		zero := IdentityOf(reflect.Zero(r).Interface())
		t.word, t.direct = zero.typ, zero.data == nil
	}
	switch t.Kind {
	case reflect.Interface:
		if t.hasMethods = r.NumMethod() > 0; t.hasMethods {
			t.accepted = new(Table[acceptance])
		}
	case reflect.Pointer, reflect.Slice, reflect.Map:
		t.Elem = declare(r.Elem())
	case reflect.Array:
		t.Elem = inline(r.Elem())
	case reflect.Struct:
		t.fillStruct()
	default:
	}
	if body := t.Body().Reflect; body.Kind() == reflect.Struct {
		t.findBase(body, 0)
	}
	if t.Kind == reflect.Struct && (t.Family != nil || t.size <= smallStruct && r.Align() == int(wordSize)) {
		t.copyPlan = &copyPlan{allPointers: t.size > 0}
		t.copyPlan.add(r, 0)
	}
	t.fillEquality()
}

func (t *Type) fillStruct() {
	r := t.Reflect
	for i := range r.NumField() {
		f := r.Field(i)
		if f.Name == "_" || f.Type == baseType {
			continue
		}
		field := Field{
			Name: f.Name, Type: inline(f.Type), Index: i, Offset: f.Offset,
			Embedded: f.Anonymous && f.Type.Kind() == reflect.Struct, tag: treeTag(f.Tag.Get("tree")),
		}
		switch {
		case f.Tag.Get("product") == "-":
			t.others = append(t.others, field)
		case carriesBase(f) && field.Type.Family != nil && len(field.Type.Elements) == 0:
			t.others = appendShifted(t.others, field.Type.others, f.Offset)
		default:
			t.Elements = append(t.Elements, field)
		}
	}
	if t.Option = len(t.Elements) == 2 && t.Elements[1].Type.Reflect == reflect.TypeFor[Present](); t.Option {
		t.Elem = t.Elements[0].Type
	}
}

// carriesBase reports whether a Base within f would be the Base of the struct that declares f.
func carriesBase(f reflect.StructField) bool {
	return f.Type.Kind() == reflect.Struct && (f.Anonymous || f.Type.NumField() > 0 && f.Type.Field(0).Tag.Get("layout") != "")
}

// findBase looks for the first Base in r. treenode.Base and queryplan.Base name their type
// arguments in a leading field of the form _ [0]*T `layout:"family"` or `layout:"held"`.
func (t *Type) findBase(r reflect.Type, offset uintptr) bool {
	for i := range r.NumField() {
		switch f := r.Field(i); {
		case f.Tag.Get("layout") == "family":
			t.Family = declare(f.Type.Elem().Elem())
		case f.Tag.Get("layout") == "held":
			t.Held = declare(f.Type.Elem().Elem())
		case f.Type == baseType:
			t.Base.offset = offset + f.Offset
			return true
		case carriesBase(f) && t.findBase(f.Type, offset+f.Offset):
			return true
		}
	}
	return false
}

// DeclareOpaque implements product.Opaque.
func DeclareOpaque(r reflect.Type) {
	registry.Lock()
	defer registry.Unlock()
	if t := registry.types[r]; t != nil && !t.Opaque {
		panic(fmt.Errorf("product.Opaque[%s] would change a layout that is already in use; call it from init", t))
	}
	registry.opaque[r] = true
}

// DeclareNotChildren implements treenode.NotChildren.
func DeclareNotChildren(t *Type, fields []string) {
	registry.Lock()
	defer registry.Unlock()
	t = t.Body()
	for _, name := range fields {
		i := slices.IndexFunc(t.Elements, func(f Field) bool { return f.Name == name })
		switch {
		case i < 0:
			panic(fmt.Errorf("treenode.NotChildren[%s]: the type declares no field %q", t, name))
		case t.Elements[i].tag == tagSkip:
		case t.searched:
			panic(fmt.Errorf("treenode.NotChildren[%s](%q) would change a layout that is already in use; call it from init", t, name))
		default:
			t.Elements[i].tag = tagSkip
		}
	}
}
