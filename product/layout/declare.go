package layout

import (
	"fmt"
	"reflect"
	"slices"
)

// declaration is what a program has said about a type that it cannot edit.
type declaration struct {
	opaque, ignored            bool
	notChildren, ignoredFields []string
	linking                    *linking
}

// amend changes r's declaration, or panics if r is in use and does not have the change already.
func amend(call string, r reflect.Type, fields []string, hasIt func(*Type) bool, change func(*declaration)) {
	registry.Lock()
	defer registry.Unlock()
	for _, name := range fields {
		if !declaresField(r, name) {
			panic(fmt.Errorf("%s[%s]: the type declares no field %q", call, shortName(r.String()), name))
		}
	}
	if t := registry.types[r]; t != nil && !hasIt(t) {
		arguments := ""
		if len(fields) > 0 {
			arguments = fmt.Sprintf("(%q)", fields[0])
		}
		panic(fmt.Errorf("%s[%s]%s would change a layout that is already in use; call it from init", call, t, arguments))
	}
	d := registry.declared[r]
	change(&d)
	registry.declared[r] = d
}

func declaresField(r reflect.Type, name string) bool {
	if r.Kind() != reflect.Struct {
		return false
	}
	f, found := r.FieldByName(name)
	return found && len(f.Index) == 1
}

func pointee(r reflect.Type) reflect.Type {
	if r.Kind() == reflect.Pointer {
		return r.Elem()
	}
	return r
}

// DeclareOpaque implements product.Opaque.
func DeclareOpaque(r reflect.Type) {
	amend("product.Opaque", r, nil, func(t *Type) bool { return t.Opaque }, func(d *declaration) { d.opaque = true })
}

// DeclareIgnored implements product.Ignore.
func DeclareIgnored(r reflect.Type, fields []string) {
	if len(fields) == 0 {
		amend("product.Ignore", r, nil, func(*Type) bool { return registry.declared[r].ignored }, func(d *declaration) { d.ignored = true })
	}
	for _, name := range fields {
		r := pointee(r)
		amend("product.Ignore", r, []string{name},
			func(*Type) bool { return slices.Contains(registry.declared[r].ignoredFields, name) },
			func(d *declaration) { d.ignoredFields = append(d.ignoredFields, name) })
	}
}

// DeclareNotChildren implements treenode.NotChildren. A type that has only been compared or
// copied can still take it.
func DeclareNotChildren(r reflect.Type, fields []string) {
	for _, name := range fields {
		amend("treenode.NotChildren", pointee(r), []string{name}, func(t *Type) bool {
			i := slices.IndexFunc(t.Elements, func(f Field) bool { return f.Name == name })
			if i >= 0 && !t.searched {
				t.Elements[i].tag = tagSkip
			}
			return i < 0 || t.Elements[i].tag == tagSkip
		}, func(d *declaration) { d.notChildren = append(d.notChildren, name) })
	}
}

// DeclareLinked implements treenode.Linked.
func DeclareLinked(r, family reflect.Type, list func(any) []any, adopt func(any, []any)) {
	r = pointee(r)
	l := &linking{family: family, list: list, adopt: adopt}
	if r.Kind() != reflect.Struct || !slices.ContainsFunc(slices.Collect(r.Fields()), l.isLink) {
		panic(fmt.Errorf("treenode.Linked[%s]: the type declares no field of type %s: name the struct that has the links",
			shortName(r.String()), shortName(family.String())))
	}
	amend("treenode.Linked", r, nil, func(t *Type) bool { return t.linkFields != nil }, func(d *declaration) { d.linking = l })
}
