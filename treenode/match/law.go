package match

import (
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"

	"github.com/treekit/treekit/product/layout"
)

// LawError reports a func that is no law, or one whose pattern cannot be learnt.
type LawError struct {
	Law     string // its file and line
	problem string
}

func (e *LawError) Error() string { return "match: " + e.Law + " " + e.problem }

func refuse(where, format string, args ...any) { panic(&LawError{where, fmt.Sprintf(format, args...)}) }

type named struct {
	name string
	law  any
}

// Named gives a law the name by which traces and test reports call it.
func Named(name string, law any) any { return named{name, law} }

// A law has exactly one of eager, lazy and plain.
type law[T any] struct {
	name, where string
	params      []reflect.Type

	eager *layout.Func[struct{ from, to T }]
	lazy  *layout.Func[struct {
		from T
		to   func() T
	}]
	plain *layout.Func[struct{ to T }]
}

// maxVariables lets a match keep its variables on the stack.
const maxVariables = 8

var declaredFunc = regexp.MustCompile(`^[^.]+\.(\w+)$`)

func newLaw[T any](f any, index int) *law[T] {
	given, isNamed := f.(named)
	if isNamed {
		f = given.law
	}
	v, family := reflect.ValueOf(f), reflect.TypeFor[T]()
	if v.Kind() != reflect.Func || v.IsNil() {
		refuse(fmt.Sprint("argument ", index+1), "is a %T: pass a func", f)
	}
	code := runtime.FuncForPC(v.Pointer())
	file, line := code.FileLine(code.Entry())
	t, where := v.Type(), fmt.Sprintf("%s:%d", filepath.Base(file), line)
	l := &law[T]{name: where, where: where, params: slices.Collect(t.Ins())}
	returns := func(results ...reflect.Type) bool {
		return !t.IsVariadic() && slices.EqualFunc(slices.Collect(t.Outs()), results, reflect.Type.AssignableTo)
	}
	switch {
	case returns(family, family):
		l.eager = layout.FuncOf[struct{ from, to T }](f)
	case returns(family, reflect.TypeFor[func() T]()):
		l.lazy = layout.FuncOf[struct {
			from T
			to   func() T
		}](f)
	case returns(family) && t.NumIn() == 1 && (t.In(0).Kind() == reflect.Interface || t.In(0).AssignableTo(family)):
		l.plain = layout.FuncOf[struct{ to T }](f)
		if name := declaredFunc.FindStringSubmatch(filepath.Base(code.Name())); name != nil {
			l.name = name[1]
		}
	default:
		refuse(where, "is a %s: a law returns (from, to %s), and a plain rule takes one node and returns %[2]s", t, family)
	}
	if l.checkParams(); isNamed {
		l.name = given.name
	}
	return l
}

func (l *law[T]) checkParams() {
	if len(l.params) > maxVariables {
		refuse(l.where, "has %d variables, and a law may have %d", len(l.params), maxVariables)
	}
	for i, t := range l.params {
		if l.plain == nil && !isVariable(t) && !canBeMarked(t) && (t.Kind() != reflect.Slice || !isVariable(t.Elem())) {
			refuse(l.where, "has a %s for parameter %d: a variable is an interface, a pointer to a node, a slice of those, "+
				"or a struct with a number or a string in it; take the node and read its fields", t, i+1)
		}
	}
}

func isVariable(t reflect.Type) bool {
	return t.Kind() == reflect.Interface || t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct
}

// sides returns from, and to unless it is lazy. Arguments may be nil.
func (l *law[T]) sides(args []any) []any {
	if l.lazy != nil {
		return []any{l.lazy.CallSlowly(args).from}
	}
	built := l.eager.CallSlowly(args)
	return []any{built.from, built.to}
}

// fire calls the law with what m has found, and reports whether it applies.
func (l *law[T]) fire(m *matcher, stated *pattern) (to T, applies bool) {
	var from T
	args := m.values[:len(l.params)]
	switch {
	case l.plain != nil:
		to = l.plain.Call(args).to
		return to, !layout.IsNil(to) && !layout.Same(to, args[0]) && (layout.TypeOf(args[0]).Kind == reflect.Pointer || !layout.Identical(to, args[0]))
	case l.eager != nil:
		built := l.eager.Call(args)
		from, to = built.from, built.to
	default:
		built := l.lazy.Call(args)
		if from = built.from; built.to != nil {
			to = built.to()
		}
	}
	if layout.IsNil(to) {
		return to, false
	}
	verify(l.where, m, stated, from)
	return to, true
}

// verify makes sure that the law builds what matched, as it does unless its pattern depends on its variables.
func verify(where string, m *matcher, stated *pattern, from any) {
	equal := m.equal
	if m.equal = nil; !m.match(stated, from) {
		refuse(where, "builds another from for other values of its variables: "+
			"use no field of theirs in it, and test them in a guard or write a plain rule")
	}
	m.equal = equal
}
