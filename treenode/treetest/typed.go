package treetest

import (
	"reflect"
	"slices"

	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/product/layout"
)

// Typed makes trees well scoped and well typed, and the checks shrink them only to such trees.
// Each rule is a func for one type of node:
//
//	treetest.Typed(Int, []Type{Int, Bool},
//		func(*Lit) Typing { return Is(Int) },
//		func(_ *Var, t Type) Typing { return Is(t).Uses("Name") },
//		func(_ *Let, v, t Type) Typing { return Is(t).With("Value", v).With("Body", t).Binds("Name", v, "Body") },
//	)
//
// Its further parameters are type variables, which range over types. Those are all the types that
// a node may have, and are compared by product.Equal. The root has the type root. A node type may have
// several rules. One without any, and one whose rule says Is(nil), stands only where no type is asked for.
// A language without types passes nil for all of them, and states only Binds and Uses.
//
// The checks know these rules from the generator that [Trees] returns. After its Filter or Map they do not.
func Typed[Y any](root any, types []Y, rules ...any) Option {
	s := &typeSystem{variable: reflect.TypeFor[Y](), rules: map[reflect.Type][]reflect.Value{}, fixed: map[reflect.Type][]typing{}}
	for _, t := range types {
		s.types = append(s.types, t)
	}
	if s.root = s.numberOf(root); s.root == unlisted {
		refuse("Typed's root type %v is not among its types", root)
	}
	for _, rule := range rules {
		t := reflect.TypeOf(rule)
		if t == nil || t.Kind() != reflect.Func || t.NumIn() == 0 || t.NumOut() != 1 || t.Out(0) != reflect.TypeFor[Typing]() ||
			slices.ContainsFunc(slices.Collect(t.Ins())[1:], func(in reflect.Type) bool { return in != s.variable }) {
			refuse("Typed was given a %T: a rule takes a node and any number of %s, and returns a Typing", rule, s.variable)
		}
		s.rules[t.In(0)] = append(s.rules[t.In(0)], reflect.ValueOf(rule))
	}
	for t := range s.rules {
		if t.Kind() == reflect.Pointer {
			panicOf(func() { s.fixed[t] = s.typingsOf(reflect.Zero(t)) })
		}
	}
	return func(g *grammar) { g.typing = s }
}

// Free puts a name of the given type in scope at the root of [Typed] trees.
func Free(name string, typ any) Option {
	return func(g *grammar) { g.free = append(g.free, clause{field: name, value: typ}) }
}

// Typing is what a rule of [Typed] says of a node. It starts with [Is].
type Typing struct {
	is                 any
	with, binds, holds []clause
	uses               string
	opens              []string
}

type clause struct {
	field string
	value any
	in    []string
}

// Is says that the node has a type.
func Is(typ any) Typing { return Typing{is: typ} }

// With says that the child in a field, or each of the children, has a type. Others may have any.
func (t Typing) With(field string, typ any) Typing {
	t.with = append(slices.Clip(t.with), clause{field: field, value: typ})
	return t
}

// Binds says that the name in a string field, or each in a []string, has a type within the given fields.
// Without fields the node declares the name: it has the type in the rest of the node's list, and see [Typing.Opens].
func (t Typing) Binds(nameField string, typ any, in ...string) Typing {
	t.binds = append(slices.Clip(t.binds), clause{nameField, typ, in})
	return t
}

// Opens says that what the children in a field declare stays in scope in the node's later fields,
// as the parameters of a function do in its body.
func (t Typing) Opens(field string) Typing {
	t.opens = append(slices.Clip(t.opens), field)
	return t
}

// Uses says that the name in a string field is in scope, and has the node's own type.
func (t Typing) Uses(nameField string) Typing {
	t.uses = nameField
	return t
}

// Holds says that a field has a value, as an annotation has the type of what it annotates.
func (t Typing) Holds(field string, value any) Typing {
	t.holds = append(slices.Clip(t.holds), clause{field: field, value: value})
	return t
}

// A typeSystem is the arguments of Typed. It does not change once its grammar is compiled.
type typeSystem struct {
	types    []any
	root     typeNumber
	free     *binding
	variable reflect.Type
	rules    map[reflect.Type][]reflect.Value // by node type
	// fixed has the typings of the node types whose rules do not look at the node, which is most.
	fixed map[reflect.Type][]typing
}

// A typeNumber is an index of a typeSystem's types, or one of these.
type typeNumber int

const (
	anyType  typeNumber = -1
	unlisted typeNumber = -2
)

func (s *typeSystem) numberOf(typ any) typeNumber {
	if typ == nil {
		return anyType
	}
	if i := slices.IndexFunc(s.types, func(t any) bool { return product.Equal(t, typ) }); i >= 0 {
		return typeNumber(i)
	}
	return unlisted
}

func (wanted typeNumber) accepts(t typeNumber) bool { return wanted == anyType || wanted == t }

// A typing is a Typing whose types are all listed, with their numbers in their places.
type typing struct {
	Typing
	is typeNumber
}

// typingsOf returns the ways in which a node may be typed, whatever its children are.
func (s *typeSystem) typingsOf(node reflect.Value) (typings []typing) {
	if fixed, ok := s.fixed[node.Type()]; ok {
		return fixed
	}
	rules := s.rules[node.Type()]
	if rules == nil {
		return []typing{{is: anyType}}
	}
	var assign func(rule reflect.Value, args []reflect.Value)
	assign = func(rule reflect.Value, args []reflect.Value) {
		if len(args) < rule.Type().NumIn() {
			for _, t := range s.types {
				assign(rule, append(slices.Clip(args), reflect.ValueOf(t)))
			}
		} else if t, listed := s.numbered(rule.Call(args)[0].Interface().(Typing)); listed {
			typings = append(typings, t)
		}
	}
	for _, rule := range rules {
		assign(rule, []reflect.Value{node})
	}
	return typings
}

func (s *typeSystem) numbered(stated Typing) (_ typing, listed bool) {
	t := typing{stated, s.numberOf(stated.is)}
	t.with, t.binds, listed = slices.Clone(t.with), slices.Clone(t.binds), t.is != unlisted
	for _, clauses := range [][]clause{t.with, t.binds} {
		for i := range clauses {
			clauses[i].value = s.numberOf(clauses[i].value)
			listed = listed && clauses[i].value != unlisted
		}
	}
	return t, listed
}

// wants returns the type that the children in a field must have.
func (t *typing) wants(field string) typeNumber {
	for _, c := range t.with {
		if c.field == field {
			return c.value.(typeNumber)
		}
	}
	return anyType
}

// scopeIn returns outer with what the node, a struct, binds in one of its fields, or for "" after itself.
func (t *typing) scopeIn(field string, node reflect.Value, outer *binding) *binding {
	for _, c := range t.binds {
		if slices.Contains(c.in, field) || field == "" && c.in == nil {
			for _, name := range namesIn(node.FieldByName(c.field)) {
				outer = &binding{name.String(), c.value.(typeNumber), outer}
			}
		}
	}
	return outer
}

// namesIn returns a string, or the strings in a slice.
func namesIn(field reflect.Value) []reflect.Value {
	if field.Kind() == reflect.String {
		return []reflect.Value{field}
	}
	_, names := itemsOf(sliceForm, field)
	return names
}

// A binding is a name in scope, and leads to those that were bound before it.
type binding struct {
	name  string
	typ   typeNumber
	outer *binding
}

// visible returns the names that are of the wanted type and not hidden, the nearest first.
func (b *binding) visible(wanted typeNumber) (names []string) {
	var seen []string
	for ; b != nil; b = b.outer {
		if wanted.accepts(b.typ) && !slices.Contains(seen, b.name) {
			names = append(names, b.name)
		}
		seen = append(seen, b.name)
	}
	return names
}

// compileTypings finds the typings of the prototypes, and refuses rules that can apply to none.
func (g *grammar) compileTypings() {
	if g.typing == nil {
		if g.free != nil {
			refuse("Free applies to nothing without Typed")
		}
		return
	}
	s := new(*g.typing)
	for _, c := range g.free {
		if s.free = (&binding{c.field, s.numberOf(c.value), s.free}); s.free.typ == unlisted {
			refuse("the type of the free name %q is not among Typed's types", c.field)
		}
	}
	for t := range s.rules {
		if !slices.ContainsFunc(g.prototypes, func(p *prototype) bool { return p.typ.Reflect == t }) {
			refuse("Typed has a rule for %s, which is no prototype's type", layout.Of(t))
		}
	}
	for _, p := range g.prototypes {
		if p.typings = s.typingsOf(p.value); p.typings == nil {
			refuse("no %s can be typed with Typed's types alone: add those that its rule needs", p.typ)
		}
		for _, t := range p.typings {
			t.checkFields(p.typ)
		}
	}
	g.typing = s
}

func (t *typing) checkFields(node *layout.Type) {
	typeOf := func(name string) reflect.Type {
		if body := node.Body().Reflect; body.Kind() == reflect.Struct {
			if f, ok := body.FieldByName(name); ok {
				return f.Type
			}
		}
		refuse("the rule for %s names the field %q, which it does not have", node, name)
		return nil
	}
	names := slices.Clone(t.binds)
	if t.uses != "" {
		names = append(names, clause{field: t.uses})
	}
	for _, c := range names {
		if r := typeOf(c.field); r.Kind() != reflect.String && (c.field == t.uses || r.Kind() != reflect.Slice || r.Elem().Kind() != reflect.String) {
			refuse("the rule for %s has a name in %s, which is no string", node, c.field)
		}
		for _, field := range c.in {
			typeOf(field)
		}
	}
	for _, field := range t.opens {
		typeOf(field)
	}
	for _, c := range t.with {
		typeOf(c.field)
	}
	for _, c := range t.holds {
		if want := typeOf(c.field); c.value == nil || !reflect.TypeOf(c.value).AssignableTo(want) {
			refuse("the rule for %s says that %s holds a %T, but it is a %s", node, c.field, c.value, want)
		}
	}
}
