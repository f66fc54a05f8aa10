package match

import (
	"reflect"
	"slices"

	"github.com/treekit/treekit/product/layout"
	"github.com/treekit/treekit/treenode"
)

// A pattern is a variable, a constant, a struct with fields or a list with items.
type pattern struct {
	model      any // what the law built here
	variable   *variable
	isConstant bool
	typ        *layout.Type // of a struct or list
	draft      layout.Draft // of a struct's model
	fields     []field
	items      []*pattern
	holds      uint // a bit for each variable within
}

type variable struct {
	index uint8
	typ   *layout.Type
	isRun bool // it is a slice, and stands for any number of a list's items
}

type field struct {
	*layout.Field
	pattern *pattern // nil if the field is to equal the model's
}

// admits reports whether nodes of n's type can match.
func (p *pattern) admits(n any) bool {
	if layout.SameType(p.model, n) {
		return true
	}
	if p.variable == nil || n == nil {
		return false
	}
	_, fits := p.variable.typ.Accepts(n)
	return fits
}

// sieve returns words that every node has which p matches.
func (p *pattern) sieve() (s layout.Sieve) {
	if p.typ == nil || p.typ.Kind != reflect.Pointer {
		return nil
	}
	for _, f := range p.fields {
		if f.pattern == nil {
			s = s.WithValue(&p.draft, f.Field)
		} else if v := f.pattern.variable; v == nil || v.typ.Kind != reflect.Interface {
			s = s.WithType(f.Field, f.pattern.model).WithNested(f.Field, f.pattern.sieve())
		}
	}
	return s
}

// needs returns types that are in every subtree whose root p matches.
func (p *pattern) needs() (needs []treenode.Pattern) {
	var reached treenode.PatternBits
	catching(func() { reached = treenode.PatternsOf(p.model) }) // a NodePatterns method may not bear placeholders
	var add func(*pattern)
	add = func(part *pattern) {
		t := reflect.TypeOf(part.model)
		if part.variable != nil {
			t = part.variable.typ.Reflect
		}
		if t == nil || layout.IsNil(part.model) && part != p || part.variable != nil && part.variable.isRun {
			return
		}
		if need := treenode.PatternOfType(t); (part == p || reached.ContainsPattern(need)) && !slices.Contains(needs, need) {
			needs = append(needs, need)
		}
		for _, f := range part.fields {
			if f.pattern != nil && !f.Skipped() {
				add(f.pattern)
			}
		}
		for _, item := range part.items {
			add(item)
		}
	}
	add(p)
	return needs
}

// exchanges returns p, and then each pattern that results from exchanging the operands of some of its operators.
func (p *pattern) exchanges(operators []*pattern) []*pattern {
	all := []*pattern{p}
	for i, part := range p.parts() {
		earlier := all
		for _, other := range part.exchanges(operators)[1:] {
			for _, known := range earlier {
				all = append(all, known.withPart(i, other))
			}
		}
	}
	for _, operator := range operators {
		if i, j, ok := operator.operandsIn(p); ok {
			for _, known := range all {
				all = append(all, known.withPart(i, known.parts()[j]).withPart(j, known.parts()[i]))
			}
			break
		}
	}
	return all
}

// parts returns a list's items or a struct's fields. A field that has no pattern gets a constant.
func (p *pattern) parts() []*pattern {
	parts := slices.Clone(p.items)
	for _, f := range p.fields {
		if f.pattern == nil {
			f.pattern = &pattern{model: p.draft.Load(f.Field), isConstant: true}
		}
		parts = append(parts, f.pattern)
	}
	return parts
}

func (p pattern) withPart(i int, part *pattern) *pattern {
	if p.items != nil {
		p.items = slices.Clone(p.items)
		p.items[i] = part
	} else {
		p.fields = slices.Clone(p.fields)
		p.fields[i].pattern = part
	}
	return &p
}

// operandsIn returns where other has the two variables of p, an operator, if it is alike in all else.
func (p *pattern) operandsIn(other *pattern) (i, j int, ok bool) {
	if other.typ != p.typ || p.typ == nil || len(other.parts()) != len(p.parts()) {
		return 0, 0, false
	}
	var at []int
	for k, part := range p.parts() {
		if part.variable != nil {
			at = append(at, k)
		} else if !layout.Equal(part.model, other.parts()[k].model) {
			return 0, 0, false
		}
	}
	return at[0], at[1], true
}
