package parser

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/types"
)

// over parses OVER window, after the function that it applies to.
func (p *parser) over(first *token, function expression) expression {
	p.expect("OVER")
	if name, ok := p.windowName(); ok {
		return from(p, first, &expressions.UnresolvedWindowExpression{Child: function, Name: name})
	}
	return from(p, first, &expressions.WindowExpression{Function: function, Spec: p.windowSpec()})
}

// windowName parses w or (w).
func (p *parser) windowName() (name string, ok bool) {
	switch {
	case !p.sees("("):
		return p.name(), true
	case p.ahead(1).isName() && p.ahead(2).is(")"):
		return parenthesized(p, (*parser).name), true
	}
	return "", false
}

// windowClause parses WINDOW w AS (...), if it is there. A window may be defined as one that has a
// definition of its own, before or after it.
func (p *parser) windowClause(child plan, forPipe bool) plan {
	first := p.peek()
	if !p.accept("WINDOW") {
		return child
	}
	specs, references := map[string]*expressions.WindowSpecDefinition{}, map[string]string{}
	names := commaList(p, func(p *parser) string {
		nameToken := p.peek()
		name := p.wholeName()
		if _, defined := specs[name]; defined {
			p.fail(nameToken, "INVALID_SQL_SYNTAX.REPETITIVE_WINDOW_DEFINITION", "window %s is defined twice", types.Quote(name))
		}
		p.expect("AS")
		if other, ok := p.windowName(); ok {
			specs[name], references[name] = nil, other
		} else {
			specs[name] = p.windowSpec()
		}
		return name
	})
	clause := &plans.WithWindowDefinition{ForPipe: forPipe, Child: child}
	for _, name := range names {
		spec := specs[name]
		if other, ok := references[name]; ok {
			if spec = specs[other]; spec == nil {
				p.fail(first, "INVALID_SQL_SYNTAX.UNRESOLVED_WINDOW_REFERENCE",
					"window %s refers to %s, which has no definition of its own", types.Quote(name), types.Quote(other))
			}
		}
		clause.Definitions = append(clause.Definitions, plans.WindowDefinition{Name: name, Spec: spec})
	}
	return from(p, first, clause)
}

func (p *parser) windowSpec() *expressions.WindowSpecDefinition {
	first := p.peek()
	p.expect("(")
	spec := &expressions.WindowSpecDefinition{}
	if slices.ContainsFunc([]string{"PARTITION", "DISTRIBUTE", "CLUSTER"}, p.acceptBy) {
		spec.PartitionBy = commaList(p, (*parser).expression)
	}
	if p.acceptBy("ORDER") || p.acceptBy("SORT") {
		spec.OrderBy = commaList(p, (*parser).sortKey)
	}
	if p.peek().is("ROWS", "RANGE") {
		spec.Frame = from(p, first, p.windowFrame())
	}
	p.expect(")")
	return from(p, first, spec)
}

func (p *parser) windowFrame() *expressions.WindowFrame {
	first := p.next()
	frame := &expressions.WindowFrame{Type: expressions.RowFrame}
	if first.is("RANGE") {
		frame.Type = expressions.RangeFrame
	}
	between := p.accept("BETWEEN")
	frame.Lower, frame.Upper = p.frameBound(), from(p, first, &expressions.CurrentRow{})
	if between {
		p.expect("AND")
		frame.Upper = p.frameBound()
	}
	return frame
}

// frameBound gives n PRECEDING as the offset -n.
func (p *parser) frameBound() expression {
	first := p.peek()
	switch {
	case p.accept("UNBOUNDED", "PRECEDING"):
		return from(p, first, &expressions.UnboundedPreceding{})
	case p.accept("UNBOUNDED", "FOLLOWING"):
		return from(p, first, &expressions.UnboundedFollowing{})
	case p.accept("CURRENT", "ROW"):
		return from(p, first, &expressions.CurrentRow{})
	}
	offset := p.operand()
	preceding := p.accept("PRECEDING")
	if !preceding && !p.accept("FOLLOWING") {
		p.expected("PRECEDING or FOLLOWING")
	}
	if !expressions.Resolved(offset) || !expressions.Foldable(offset) {
		p.fail(first, "_LEGACY_ERROR_TEMP_0064", "the bound of a window frame must be a constant")
	}
	if preceding {
		return from(p, first, expressions.NewUnaryMinus(offset))
	}
	return offset
}
