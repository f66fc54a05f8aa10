package parser

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/treenode"
)

// pivot parses PIVOT (aggregates FOR columns IN (values)).
func (p *parser) pivot(input plan) plan {
	first := p.next()
	p.expect("(")
	pivot := &plans.Pivot{Aggregates: commaList(p, (*parser).pivotAggregate), Child: input}
	p.expect("FOR")
	start := p.peek()
	columns := oneOrList(p, func(p *parser) expression {
		return from(p, p.peek(), expressions.NewUnresolvedAttribute(p.wholeName()))
	})
	if pivot.Column = columns[0]; len(columns) > 1 {
		pivot.Column = from(p, start, expressions.NewStruct(columns...))
	}
	p.expect("IN")
	pivot.Values = parenthesizedList(p, (*parser).namedExpression)
	p.expect(")")
	return from(p, first, pivot)
}

// pivotAggregate is namedExpression where FOR is no alias.
func (p *parser) pivotAggregate() expression {
	first := p.peek()
	e := p.expression()
	if p.accept("AS") || p.peek().isName() && !p.sees("FOR") {
		return from(p, first, expressions.NewAlias(e, p.wholeName()))
	}
	return e
}

// oneOrList parses a lone item, or a list in parentheses.
func oneOrList[T any](p *parser, item func(*parser) T) []T {
	if p.sees("(") {
		return parenthesizedList(p, item)
	}
	return []T{item(p)}
}

// unpivot parses UNPIVOT [INCLUDE NULLS] (values FOR label IN (sets)) [alias].
func (p *parser) unpivot(input plan) plan {
	first := p.next()
	keepNulls := !p.accept("EXCLUDE", "NULLS") && p.accept("INCLUDE", "NULLS")
	p.expect("(")
	inParentheses := p.sees("(")
	unpivot := &plans.Unpivot{ValueColumns: oneOrList(p, (*parser).wholeName), Child: input}
	p.expect("FOR")
	unpivot.LabelColumn = p.wholeName()
	p.expect("IN")
	unpivot.Sets = parenthesizedList(p, func(p *parser) (set plans.UnpivotSet) {
		if inParentheses {
			set.Columns = parenthesizedList(p, (*parser).columnName)
		} else {
			set.Columns = []expression{p.columnName()}
		}
		if p.accept("AS") || p.peek().isName() {
			set.Label = p.wholeName()
		}
		return set
	})
	p.expect(")")
	var turned plan = from(p, first, unpivot)
	if !keepNulls {
		condition := treenode.TransformUp(hasSomeValue(unpivot), func(e expression) expression { return copyFrom(p, first, e) })
		turned = from(p, first, &plans.Filter{Condition: condition, Child: turned})
	}
	if alias, ok := p.tableAlias(); ok {
		if alias.columns != nil {
			p.fail(first, syntaxError, "the alias of UNPIVOT takes no list of columns")
		}
		return p.aliased(first, alias, turned)
	}
	return turned
}

func (p *parser) columnName() expression {
	return from(p, p.peek(), expressions.NewUnresolvedAttribute(p.qualifiedName()...))
}

// hasSomeValue is the condition by which UNPIVOT drops the rows whose values are all NULL.
func hasSomeValue(unpivot *plans.Unpivot) expression {
	return expressions.NewIsNotNull(expressions.NewCoalesce(lists.Map(unpivot.ValueColumns, func(name string) expression {
		return expressions.NewUnresolvedAttribute(name)
	})...))
}
