package treetest

import (
	"fmt"
	"go/token"
	"reflect"
	"regexp"
	"strings"
)

// A namer writes the names of types as a file of the package home would.
type namer struct {
	home     string
	packages map[string]string // names by import path
	known    map[reflect.Type]typeName
}

type typeName struct {
	text string
	ok   bool
}

// newNamer takes the nearest caller outside the toolkit for its home.
func newNamer() namer {
	n := namer{packages: map[string]string{}, known: map[reflect.Type]typeName{}}
	for frame := range callers() {
		n.home, _ = splitFuncName(frame.Function)
		break
	}
	return n
}

// of returns t's name, and whether all that it mentions can be named.
func (n namer) of(t reflect.Type) (name string, ok bool) {
	if known, found := n.known[t]; found {
		return known.text, known.ok
	}
	ok = true
	n.learn(t, 3)
	name = qualifiedName.ReplaceAllStringFunc(n.spell(t), func(full string) string {
		dot := strings.LastIndexByte(full, '.')
		local, _, _ := strings.Cut(full[dot+1:], "·") // which numbers a type declared in a function
		name, isVisible := n.qualify(strings.ReplaceAll(full[:dot], "%2e", "."), local)
		ok = ok && isVisible
		return name
	})
	name = strings.ReplaceAll(name, "interface {}", "any")
	n.known[t] = typeName{name, ok}
	return name, ok
}

var (
	qualifiedName = regexp.MustCompile(`\pL[\pL\d_.\-~%/]*\.[\pL_][\pL\d_·]*`)
	majorVersion  = regexp.MustCompile(`[./]v\d+$`)
)

// spell is t.String() with import paths, which reflect gives only within type arguments.
func (n namer) spell(t reflect.Type) string {
	switch kind := t.Kind(); {
	case t.PkgPath() != "":
		return t.PkgPath() + "." + t.Name()
	case kind == reflect.Pointer:
		return "*" + n.spell(t.Elem())
	case kind == reflect.Slice:
		return "[]" + n.spell(t.Elem())
	case kind == reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), n.spell(t.Elem()))
	case kind == reflect.Map:
		return "map[" + n.spell(t.Key()) + "]" + n.spell(t.Elem())
	case kind == reflect.Struct:
		return n.spellStruct(t)
	default:
		return t.String()
	}
}

func (n namer) spellStruct(t reflect.Type) string {
	var fields []string
	for f := range t.Fields() {
		field := n.spell(f.Type)
		if !f.IsExported() {
			field = f.PkgPath + "." + f.Name + " " + field
		} else if !f.Anonymous {
			field = f.Name + " " + field
		}
		if f.Tag != "" {
			field += fmt.Sprintf(" %#q", f.Tag)
		}
		fields = append(fields, field)
	}
	return "struct{ " + strings.Join(fields, "; ") + " }"
}

// learn notes the names of the packages that t and the types near it come from.
func (n namer) learn(t reflect.Type, depth int) {
	if t.PkgPath() != "" {
		n.packages[t.PkgPath()], _, _ = strings.Cut(t.String(), ".")
	}
	switch kind := t.Kind(); {
	case depth == 0:
	case kind == reflect.Struct:
		for f := range t.Fields() {
			n.learn(f.Type, depth-1)
		}
	case containerForms[kind] != payloadForm:
		n.learn(t.Elem(), depth-1)
	}
}

// qualify returns a package's name for something, and whether home can use it.
func (n namer) qualify(path, name string) (string, bool) {
	if path == n.home || path == n.packages[n.home] {
		return name, true
	}
	pkg := n.packages[path]
	if pkg == "" {
		pkg = majorVersion.ReplaceAllString(path, "")
		pkg = pkg[strings.LastIndexByte(pkg, '/')+1:]
	}
	return pkg + "." + name, token.IsExported(name)
}

// underlying returns a type without a name to which t converts, or t itself if there is none.
func underlying(t reflect.Type) reflect.Type {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Slice:
		return reflect.SliceOf(t.Elem())
	case t.Kind() == reflect.Array:
		return reflect.ArrayOf(t.Len(), t.Elem())
	case t.Kind() == reflect.Map:
		return reflect.MapOf(t.Key(), t.Elem())
	case t.Kind() == reflect.String:
		return reflect.TypeFor[string]()
	case t.Kind() == reflect.Bool:
		return reflect.TypeFor[bool]()
	case zero.CanInt():
		return reflect.TypeFor[int64]()
	case zero.CanUint():
		return reflect.TypeFor[uint64]()
	case zero.CanFloat():
		return reflect.TypeFor[float64]()
	default:
		return t
	}
}
