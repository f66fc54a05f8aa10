package parser

import (
	"math"
	"slices"
	"unicode/utf8"

	stringfunctions "github.com/treekit/treekit/catalyst/builtin/text"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// This file reads and writes the string functions that have a syntax of their own.

func callOf(d *function.Definition, args ...expression) expression {
	return d.Of(expressions.Env{}, args...)
}

func (p *parser) substring() expression {
	first := p.openCall()
	s := p.operand()
	if !p.acceptAny("FROM", ",") {
		p.expected("FROM")
	}
	position := p.operand()
	var length expression = from(p, first, expressions.Lit(math.MaxInt32))
	if p.acceptAny("FOR", ",") {
		length = p.operand()
	}
	p.expect(")")
	return callOf(stringfunctions.Substring, s, position, length)
}

func (p *parser) overlay() expression {
	first := p.openCall()
	s := p.operand()
	p.expect("PLACING")
	with := p.operand()
	p.expect("FROM")
	position := p.operand()
	var length expression = from(p, first, expressions.Lit(-1))
	if p.accept("FOR") {
		length = p.operand()
	}
	p.expect(")")
	return callOf(stringfunctions.Overlay, s, with, position, length)
}

func (p *parser) position() expression {
	first := p.openCall()
	part := p.operand()
	p.expect("IN")
	s := p.operand()
	p.expect(")")
	return callOf(stringfunctions.Locate, part, s, from(p, first, expressions.Lit(1)))
}

func (p *parser) trim() expression {
	p.openCall()
	side := "BOTH"
	if p.peek().is("BOTH", "LEADING", "TRAILING") {
		side = p.next().key
	}
	var characters []expression
	if !p.sees("FROM") {
		characters = append(characters, p.operand())
	}
	p.expect("FROM")
	s := p.operand()
	p.expect(")")
	return callOf(stringfunctions.Trims[side], append([]expression{s}, characters...)...)
}

// patternTest parses what follows value [NOT] from LIKE, ILIKE, RLIKE or REGEXP on.
func (p *parser) patternTest(first *token, value expression, negated bool) expression {
	operator := p.next()
	if operator.is("RLIKE", "REGEXP") {
		return p.negatedIf(negated, first, callOf(stringfunctions.RLike, value, p.value()))
	}
	like := func(pattern expression, escape rune) expression {
		if operator.is("ILIKE") {
			return p.negatedIf(negated, first, callOf(stringfunctions.ILike, value, pattern, from(p, first, expressions.Lit(string(escape)))))
		}
		return p.negatedIf(negated, first, expressions.NewLike(value, pattern, escape))
	}
	if !p.peek().is("ANY", "SOME", "ALL") || !p.ahead(1).is("(") {
		return like(p.value(), p.escape())
	}

	all := p.next().is("ALL")
	patterns := parenthesizedList(p, (*parser).expression)
	if lists.Every(patterns, isConstantString) {
		return p.multiLike(first, operator.is("ILIKE"), value, patterns, &expressions.MultiLike{All: all, Negated: negated})
	}
	// Each test repeats the value, so lists nested in it multiply.
	if p.copied += (len(patterns) - 1) * int(min(expressions.Size(value), MaxTokens)); p.pos+p.copied > MaxTokens {
		p.tooComplex("has more than %d tokens once each pattern repeats the value before LIKE", MaxTokens)
	}
	defer p.endChain(p.beginChain())
	test := like(patterns[0], expressions.DefaultEscape)
	for _, pattern := range patterns[1:] {
		if next := like(pattern, expressions.DefaultEscape); all {
			test = from(p, first, expressions.NewAnd(test, next))
		} else {
			test = from(p, first, expressions.NewOr(test, next))
		}
		p.link()
	}
	return test
}

func (p *parser) escape() rune {
	if !p.sees("ESCAPE") || p.ahead(1).kind != stringToken {
		return expressions.DefaultEscape
	}
	first := p.next()
	escape := p.text()
	if utf8.RuneCountInString(escape) != 1 {
		p.fail(first, "INVALID_ESC", "ESCAPE takes one character, not %s", excerpt(escape))
	}
	return []rune(escape)[0]
}

func isConstantString(e expression) bool {
	return expressions.Resolved(e) && expressions.Foldable(e) && e.DataType() == types.String
}

// multiLike completes a test with its value and its patterns, which it computes at once.
func (p *parser) multiLike(first *token, ignoreCase bool, value expression, patterns []expression, test *expressions.MultiLike) expression {
	inOneCase := func(e expression) expression {
		if ignoreCase {
			return copyFrom(p, first, callOf(stringfunctions.Lower, e))
		}
		return e
	}
	test.Child = inOneCase(value)
	for _, pattern := range patterns {
		literal, err := expressions.Fold(inOneCase(pattern), expressions.Env{Zone: p.zone()})
		p.check(first, err)
		test.Patterns = append(test.Patterns, literal)
	}
	return from(p, first, test)
}

// isPatternTest reports whether e is what Spark counts as a predicate among the results of patternTest.
func isPatternTest(e expression) bool {
	return match.Is[*expressions.Like](e) || match.Is[*expressions.MultiLike](e) || stringfunctions.RLike.Calls(e)
}

// patternTest is [formatter.test] for LIKE and its kin.
func (f *formatter) patternTest(e expression) (value expression, writeRest func()) {
	infix := func(operator string, escape string) (expression, func()) {
		operands := treenode.Children(e)
		return operands[0], func() {
			f.write(operator)
			f.expression(operands[1], comparisonBinding)
			f.writeIf(escape != string(expressions.DefaultEscape), " ESCAPE ", text(escape))
		}
	}
	switch e := e.(type) {
	case *expressions.Like:
		return infix(" LIKE ", string(e.Escape))
	case *expressions.MultiLike:
		value, operator := e.Child, " LIKE "
		if stringfunctions.Lower.Calls(value) {
			value, operator = treenode.OnlyChild(value), " ILIKE "
		}
		return value, func() {
			f.write(either(e.Negated, " NOT", ""), operator, either(e.All, "ALL (", "ANY ("), expressions.List(e.Patterns), ")")
		}
	case function.Call:
		switch e.Definition() {
		case stringfunctions.RLike:
			return infix(" RLIKE ", string(expressions.DefaultEscape))
		case stringfunctions.ILike:
			return infix(" ILIKE ", expressions.String(e.Arguments()[2]))
		}
	}
	return nil, nil
}

// keywordCall writes a call that has keywords between its arguments, and fails for any other.
func (f *formatter) keywordCall(call function.Call) {
	args := slices.Clone(call.Arguments())
	var before []string
	switch call.Definition() {
	case stringfunctions.Substring:
		before = []string{"substring(", " FROM ", " FOR "}
	case stringfunctions.Overlay:
		before = []string{"overlay(", " PLACING ", " FROM ", " FOR "}
	case stringfunctions.Locate:
		if expressions.SemanticEquals(args[2], expressions.Lit(1)) {
			before = []string{"position(", " IN "}
		}
	}
	for side, trim := range stringfunctions.Trims {
		if call.Definition() == trim {
			slices.Reverse(args)
			before = []string{"trim(" + side + " ", " FROM "}
			if len(args) == 1 {
				before = []string{"trim(" + side + " FROM "}
			}
		}
	}
	if before == nil {
		f.fail(noSQLFor(call))
	}
	for i, keyword := range before {
		f.write(keyword)
		f.expression(args[i], comparisonBinding)
	}
	f.write(")")
}
