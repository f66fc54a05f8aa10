package compiler

import (
	"maps"
	"slices"

	"github.com/treekit/treekit/treenode"
)

// A binder binds a name in its field Body.
type binder interface {
	Expr
	binds() string
	renamed(name string) Expr
}

func (l *Let) binds() string    { return l.Name }
func (l *Lambda) binds() string { return l.Name }

func (l *Let) renamed(name string) Expr { return treenode.CopyWith(l, func(c *Let) { c.Name = name }) }
func (l *Lambda) renamed(name string) Expr {
	return treenode.CopyWith(l, func(c *Lambda) { c.Name = name })
}

// bind returns the names that are bound one step below a binder, the nearest last.
func bind(bound []string, parent binder, step treenode.Step) []string {
	if step.Field != "Body" {
		return bound
	}
	return append(slices.Clip(bound), parent.binds())
}

// freeNames returns the names that e uses and does not bind.
func freeNames(e Expr) []string {
	return treenode.FoldScoped(e, nil, bind, func(bound []string, e Expr, below treenode.Results[[]string]) []string {
		if v, ok := e.(*Var); ok && !slices.Contains(bound, v.Name) {
			return []string{v.Name}
		}
		return slices.Concat(below.Values...)
	})
}

// A substitution says what each name in scope is to become.
type substitution struct {
	values map[string]Expr
	taken  []string // the names that are free in the values, which no binder may capture
}

func (s substitution) unused(name string) string {
	for slices.Contains(s.taken, name) {
		name += "'"
	}
	return name
}

// below renames a binder's name within its body.
func (s substitution) below(parent binder, step treenode.Step) substitution {
	if step.Field != "Body" {
		return s
	}
	inner, fresh := maps.Clone(s.values), s.unused(parent.binds())
	inner[parent.binds()] = name(fresh)
	return substitution{inner, append(slices.Clip(s.taken), fresh)}
}

// substitute returns body with value in the place of each free use of a name.
func substitute(body Expr, name string, value Expr) Expr {
	start := substitution{map[string]Expr{name: value}, slices.Concat(freeNames(value), freeNames(body))}
	return treenode.TransformScoped(body, start, substitution.below, func(s substitution, e Expr) Expr {
		if v, ok := e.(*Var); ok && s.values[v.Name] != nil {
			return s.values[v.Name]
		}
		if b, ok := e.(binder); ok {
			return b.renamed(s.unused(b.binds()))
		}
		return e
	}, treenode.BottomUp())
}
