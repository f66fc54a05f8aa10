package treetest

import (
	"reflect"
	"slices"

	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/product/layout"
)

// admits reports whether the tree in a root slot is well scoped and well typed.
func (s *typeSystem) admits(root *part) bool {
	c := typeChecker{s, map[question][]*binding{}, map[*part]typedNode{}}
	return len(c.check(root, s.root, s.free)) > 0
}

// A typeChecker tries each way to type a node, as no rule need say which type a variable has.
type typeChecker struct {
	*typeSystem
	answers map[question][]*binding
	nodes   map[*part]typedNode
}

type question struct {
	node   *part
	wanted typeNumber
	scope  *binding
}

type typedNode struct {
	body    reflect.Value
	typings []typing
}

// check returns the scopes that can follow p if the nodes in it have the wanted type. There are none if they cannot.
func (c typeChecker) check(p *part, wanted typeNumber, scope *binding) []*binding {
	if !p.shape.node {
		scopes := []*binding{scope}
		for _, inner := range p.parts {
			scopes = c.checkInEach(inner, wanted, scopes)
		}
		return scopes
	}
	q := question{p, wanted, scope}
	after, known := c.answers[q]
	if !known {
		n := c.typed(p)
		for i := range n.typings {
			if t := &n.typings[i]; wanted.accepts(t.is) && c.follows(t, p, n.body, scope) {
				after = appendScope(after, t.scopeIn("", n.body, scope))
			}
		}
		c.answers[q] = after
	}
	return after
}

func (c typeChecker) checkInEach(p *part, wanted typeNumber, scopes []*binding) (after []*binding) {
	for _, scope := range scopes {
		after = append(after, c.check(p, wanted, scope)...)
	}
	return after
}

func appendScope(scopes []*binding, scope *binding) []*binding {
	if slices.ContainsFunc(scopes, func(known *binding) bool { return known == scope || product.Equal(known, scope) }) {
		return scopes
	}
	return append(scopes, scope)
}

func (c typeChecker) typed(p *part) typedNode {
	if fixed := c.fixed[p.shape.typ.Reflect]; len(fixed) > 0 && len(p.parts) == 1 &&
		!slices.ContainsFunc(fixed, func(t typing) bool { return t.holds != nil }) {
		return typedNode{p.parts[0].value, fixed} // only its names are read, so it need not be built
	}
	n, known := c.nodes[p]
	if !known {
		node := builder{}.node(p)
		n = typedNode{layout.Addressable(reflect.Indirect(node)), c.typingsOf(node)}
		c.nodes[p] = n
	}
	return n
}

// follows reports whether a node, whose struct is body, is as t says.
func (c typeChecker) follows(t *typing, node *part, body reflect.Value, outer *binding) bool {
	if t.uses != "" && !slices.Contains(outer.visible(t.is), body.FieldByName(t.uses).String()) ||
		slices.ContainsFunc(t.holds, func(h clause) bool {
			return !product.Equal(h.value, layout.Open(body.FieldByName(h.field)).Interface())
		}) {
		return false
	}
	if node.shape.form == pointerForm && len(node.parts) == 1 {
		node = node.parts[0]
	}
	scopes := []*binding{outer}
	for i, inner := range node.parts {
		var field string
		if node.shape.form == recordForm {
			field = node.shape.fields[i].Name
		}
		if slices.ContainsFunc(t.holds, func(h clause) bool { return h.field == field }) {
			continue
		}
		var after []*binding
		for _, scope := range scopes {
			within := t.scopeWithin(field, body, scope)
			for _, end := range c.check(inner, t.wants(field), within) {
				after = appendScope(after, t.scopeAfter(field, scope, end))
			}
		}
		scopes = after
	}
	return len(scopes) > 0
}

// scopeWithin returns the scope of a field's children.
func (t *typing) scopeWithin(field string, body reflect.Value, scope *binding) *binding {
	if field == "" {
		return scope
	}
	return t.scopeIn(field, body, scope)
}

// scopeAfter returns the scope that follows a field, or an item of a node that is a list.
func (t *typing) scopeAfter(field string, before, end *binding) *binding {
	if field == "" || slices.Contains(t.opens, field) {
		return end
	}
	return before
}
