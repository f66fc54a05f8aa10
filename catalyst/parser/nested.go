package parser

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/treenode"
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

// seesLambda reports whether x -> or (x, y) -> comes next.
func (p *parser) seesLambda() bool {
	if first := p.peek(); first.is("(") {
		return p.tokenAt(first.closer+1).is("->") && p.ahead(2).is(",")
	}
	return p.peek().isName() && p.ahead(1).is("->")
}

// lambda parses its body as far as an expression goes. Any name there may be that of a parameter.
func (p *parser) lambda() expression {
	first := p.peek()
	parameter := func(p *parser) *expressions.LambdaVariable {
		return &expressions.LambdaVariable{NameParts: []string{p.name()}}
	}
	lambda := &expressions.Lambda{}
	if first.is("(") {
		lambda.Parameters = parenthesizedList(p, parameter)
	} else {
		lambda.Parameters = append(lambda.Parameters, parameter(p))
	}
	p.expect("->")
	lambda.Body = treenode.TransformUp(p.expression(), func(name *expressions.UnresolvedAttribute) expression {
		return &expressions.LambdaVariable{NameParts: name.NameParts}
	})
	return from(p, first, lambda)
}

func (f *formatter) lambda(e *expressions.Lambda) {
	several := len(e.Parameters) > 1
	f.write(either(several, "(", ""), expressions.List(e.Parameters), either(several, ") -> ", " -> "), e.Body)
}
