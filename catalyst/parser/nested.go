package parser

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
)

// structCall parses struct(a, b AS name), which names its fields as the row (a, b AS name) does.
func (p *parser) structCall() expression {
	p.openCall()
	var fields []expression
	if !p.sees(")") {
		fields = commaList(p, (*parser).namedExpression)
	}
	p.expect(")")
	return expressions.WithFunctionAlias(expressions.NewStruct(fields...), "struct")
}

// extraction parses the [key] or .name after a value.
func (p *parser) extraction(first *token, base expression) expression {
	p.link()
	if p.accept("[") {
		key := p.operand()
		p.expect("]")
		return from(p, first, &expressions.UnresolvedExtractValue{Child: base, Extraction: key})
	}
	p.expect(".")
	if column, ok := base.(*expressions.UnresolvedAttribute); ok {
		return from(p, first, expressions.NewUnresolvedAttribute(append(slices.Clip(column.NameParts), p.name())...))
	}
	return from(p, first, &expressions.UnresolvedExtractValue{Child: base, Extraction: p.word()})
}

func (f *formatter) extraction(e *expressions.UnresolvedExtractValue) {
	f.expression(e.Child, primaryBinding)
	f.write("[")
	f.expression(e.Extraction, comparisonBinding)
	f.write("]")
}
