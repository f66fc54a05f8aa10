package match

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/treekit/treekit/product/layout"
	"github.com/treekit/treekit/treenode"
)

// learn calls the laws with placeholders, and returns all the ways in which they match.
func (s *Set[T]) learn() (candidates []candidate[T]) {
	known := s.nodeTypes()
	var operators []*pattern
	for _, f := range s.constructors {
		params := slices.Collect(reflect.TypeOf(f).Ins())
		operators = append(operators, known.patternOf("Commutative", params, func(args []any) any {
			return layout.FuncOf[struct{ node any }](f).CallSlowly(args).node
		}))
		if operands := slices.DeleteFunc(operators[len(operators)-1].parts(), func(p *pattern) bool { return p.variable == nil }); len(operands) != 2 {
			refuse("Commutative", "was given a %T that does not put its operands into two fields of one node", f)
		}
	}
	for _, l := range s.laws {
		if l.plain != nil {
			whole := &pattern{variable: &variable{typ: layout.Of(l.params[0])}}
			candidates = append(candidates, candidate[T]{pattern: whole, law: l, stated: whole})
			continue
		}
		stated := known.patternOf(l.where, l.params, func(args []any) any { return l.sides(args)[0] })
		for _, p := range stated.exchanges(operators) {
			candidates = append(candidates, candidate[T]{p, l, stated})
		}
	}
	return candidates
}

// nodeTypes are pointer types from which placeholders can be made.
type nodeTypes []reflect.Type

// nodeTypes returns the types of the prototypes, and of what the laws build around nil.
func (s *Set[T]) nodeTypes() (known nodeTypes) {
	for _, n := range s.prototypes {
		known.add(reflect.TypeOf(n))
	}
	for _, l := range s.laws {
		args := make([]any, len(l.params))
		for i, t := range l.params {
			if t.Kind() == reflect.Pointer {
				args[i] = fresh(t)
			}
		}
		if l.plain == nil {
			catching(func() {
				for _, side := range l.sides(args) {
					for n := range treenode.All[T](side) {
						known.add(reflect.TypeOf(n))
					}
				}
			})
		}
	}
	return known
}

// add takes a pointer for a node that is held by value, as it has the same methods and an address to know it by.
func (known *nodeTypes) add(t reflect.Type) {
	if t != nil && t.Kind() != reflect.Pointer {
		t = reflect.PointerTo(t)
	}
	if t != nil && !slices.Contains(*known, t) {
		*known = append(*known, t)
	}
}

func catching(f func()) (panicked any) {
	defer func() { panicked = recover() }()
	f()
	return nil
}

// fresh returns a zero node of the pointer type t, with an address of its own even if it has no size.
func fresh(t reflect.Type) any {
	cell := reflect.StructOf([]reflect.StructField{{Name: "Node", Type: t.Elem()}, {Name: "Size", Type: reflect.TypeFor[byte]()}})
	return reflect.New(cell).Elem().Field(0).Addr().Convert(t).Interface()
}

// mark puts values that are unlikely in a pattern into the numbers and strings of a struct, and
// reports whether it has any. A node that is held by value has no address to know it by.
func mark(node reflect.Value, index int) (marked bool) {
	for _, f := range layout.Of(node.Type()).Elements {
		switch field := layout.Open(node.Field(f.Index)); {
		case field.Kind() == reflect.Struct:
			marked = mark(field, index) || marked
		case field.Kind() == reflect.String:
			field.SetString(fmt.Sprint("\x00variable ", index))
			marked = true
		case field.CanInt() || field.CanUint() || field.CanFloat():
			field.Set(reflect.ValueOf(0x5D3B6971 + index).Convert(field.Type()))
			marked = true
		}
	}
	return marked
}

func canBeMarked(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && mark(reflect.New(t).Elem(), 0)
}

func (known nodeTypes) placeholder(where string, t reflect.Type, index int) any {
	if t.Kind() == reflect.Pointer {
		return fresh(t)
	}
	if t.Kind() == reflect.Struct {
		node := reflect.New(t).Elem()
		mark(node, index)
		return node.Interface()
	}
	i := slices.IndexFunc(known, func(node reflect.Type) bool { return node.AssignableTo(t) })
	if i < 0 {
		refuse(where, "has a variable of type %s, and no node to make a placeholder from, "+
			"as no law builds one around nil: pass one to the set's Prototypes", t)
	}
	return fresh(known[i])
}

// patternOf returns the pattern that build makes of placeholders for the parameters.
func (known nodeTypes) patternOf(where string, params []reflect.Type, build func(args []any) any) *pattern {
	args, c := make([]any, len(params)), compiler{variables: map[layout.Identity]*variable{}, open: map[layout.Identity]bool{}}
	for i, t := range params {
		v := &variable{index: uint8(i), typ: layout.Of(t)}
		if t.Kind() == reflect.Slice {
			v.isRun, t = true, t.Elem()
		}
		placeholder := known.placeholder(where, t, i)
		if c.variables[layout.IdentityOf(placeholder)], args[i] = v, placeholder; v.isRun {
			args[i] = reflect.Append(reflect.Zero(params[i]), reflect.ValueOf(placeholder)).Interface()
		} else if t.Kind() == reflect.Struct {
			c.byValue = append(c.byValue, placeholder)
		}
	}
	var from any
	if p := catching(func() { from = build(args) }); p != nil {
		refuse(where, "panics on placeholders, which are zero nodes: %v. If to is the cause, return it as a func", p)
	}
	p := c.compile(from)
	for i := range params {
		if p.holds&(1<<i) == 0 {
			refuse(where, "does not use its variable %d in from: put it there itself, in no map, and not a copy or a field of it", i+1)
		}
	}
	if c.strayRun || layout.IsNil(from) {
		refuse(where, "has a from that is nil, or an item of a slice variable that is in no list")
	}
	// A from that reads a field of a variable has learnt its zero value, and would silently match next to nothing.
	m, again := matcher{bound: p.holds}, any(nil)
	for i, t := range params {
		if m.values[i] = args[i]; t.Kind() == reflect.Pointer {
			m.values[i] = fresh(t)
			mark(reflect.ValueOf(m.values[i]).Elem(), i)
		}
	}
	if catching(func() { again = build(m.values[:len(params)]) }) == nil {
		verify(where, &m, p, again)
	}
	return p
}

// A compiler turns nodes with placeholders in them into a pattern.
type compiler struct {
	variables map[layout.Identity]*variable // by placeholder
	open      map[layout.Identity]bool      // the way from the root, which a cycle would meet
	byValue   []any                         // the placeholders that are structs
	strayRun  bool
}

func (c *compiler) compile(model any) *pattern {
	p := c.item(model)
	c.strayRun = c.strayRun || p.variable != nil && p.variable.isRun
	return p
}

func (c *compiler) item(model any) *pattern {
	if i := slices.IndexFunc(c.byValue, func(placeholder any) bool { return layout.Identical(placeholder, model) }); i >= 0 {
		model = c.byValue[i]
	}
	id, constant := layout.IdentityOf(model), &pattern{model: model, isConstant: true}
	if v := c.variables[id]; v != nil {
		return &pattern{model: model, variable: v, holds: 1 << v.index}
	}
	if layout.IsNil(model) || c.open[id] || layout.TypeOf(model).Opaque {
		return constant
	}
	c.open[id] = true
	defer delete(c.open, id)
	p := &pattern{model: model, typ: layout.TypeOf(model)}
	switch {
	case p.typ.Body().Kind == reflect.Struct:
		if c.addFields(p); p.holds != 0 || !p.typ.HasEqualMethod() {
			return p
		}
	case p.typ.Kind == reflect.Slice || p.typ.Kind == reflect.Array:
		for _, item := range reflect.ValueOf(model).Seq2() {
			p.items = append(p.items, c.item(item.Interface()))
			p.holds |= p.items[len(p.items)-1].holds
		}
		if p.holds != 0 || slices.ContainsFunc(p.items, func(item *pattern) bool { return item.typ != nil }) {
			return p
		}
	}
	return constant
}

func (c *compiler) addFields(p *pattern) {
	p.draft = p.typ.Draft(p.model)
	for i, fields := 0, p.typ.Compared(); i < len(fields); i++ {
		f := field{Field: &fields[i], pattern: c.compile(p.draft.Load(&fields[i]))}
		isNode := f.pattern.typ != nil && f.Type.Nilable() && !f.Type.Opaque && !f.Type.HasEqualMethod()
		if p.holds |= f.pattern.holds; f.pattern.holds == 0 && !isNode {
			f.pattern = nil
		}
		p.fields = append(p.fields, f)
	}
}
