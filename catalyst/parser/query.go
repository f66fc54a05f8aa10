package parser

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/types"
)

// query parses [WITH ...] term [ORDER BY ...] [LIMIT ...].
func (p *parser) query() plan {
	p.enter()
	defer p.leave()
	first := p.peek()
	relations := p.commonTableExpressions()
	return p.with(first, relations, p.organization(p.unions()))
}

func (p *parser) with(first *token, relations []*plans.SubqueryAlias, body plan) plan {
	if relations == nil {
		return body
	}
	return from(p, first, &plans.UnresolvedWith{CTERelations: relations, Child: body})
}

func (p *parser) commonTableExpressions() []*plans.SubqueryAlias {
	if !p.accept("WITH") {
		return nil
	}
	if p.sees("RECURSIVE") && !p.ahead(1).is("AS", "(") {
		p.unsupported(p.peek(), "WITH RECURSIVE")
	}
	defined := map[string]bool{}
	return commaList(p, func(p *parser) *plans.SubqueryAlias {
		first := p.peek()
		alias := tableAlias{name: p.wholeName()}
		if defined[alias.name] {
			p.fail(first, "DUPLICATED_CTE_NAMES", "WITH defines %s twice", types.Quote(alias.name))
		}
		defined[alias.name] = true
		if p.sees("(") && (p.tokenAt(p.peek().closer+1).is("AS") || !p.opensQuery(p.pos)) {
			alias.columns = p.nameList()
		}
		p.accept("AS")
		return p.aliased(first, alias, p.subquery())
	})
}

func (p *parser) subquery() plan { return parenthesized(p, (*parser).query) }

// startsQuery reports whether the token at i is the first word of a query, rather than a name.
func (p *parser) startsQuery(i int) bool {
	after := p.tokenAt(i + 1)
	switch p.tokenAt(i).key {
	case "SELECT":
		return true
	case "WITH", "TABLE":
		return after.isName() && !isOperatorWord(after)
	case "FROM", "VALUES":
		return startsExpression(after) && !isOperatorWord(after) && !after.is("*", "+")
	}
	return false
}

// opensQuery reports whether the token at i is a parenthesis around a query, which may stand in more.
func (p *parser) opensQuery(i int) bool {
	for ; p.tokenAt(i).is("("); i++ {
		inner := p.tokenAt(i + 1)
		if !inner.is("(") {
			return p.startsQuery(i + 1)
		}
		if !p.tokenAt(inner.closer+1).is(")") && !p.continuesQuery(inner.closer+1) {
			return false
		}
	}
	return false
}

// opensQueryItself is opensQuery, but false for ((SELECT 1)), which among expressions is a value in
// parentheses.
func (p *parser) opensQueryItself(i int) bool {
	if inner := p.tokenAt(i + 1); inner.is("(") && !p.continuesQuery(inner.closer+1) {
		return false
	}
	return p.opensQuery(i)
}

func (p *parser) continuesQuery(i int) bool {
	return p.tokenAt(i).is("UNION", "INTERSECT", "EXCEPT", "MINUS", "LIMIT", "OFFSET") || p.tokenAt(i+1).is("BY")
}

// unions parses UNION and EXCEPT, which bind less tightly than INTERSECT.
func (p *parser) unions() plan {
	defer p.endChain(p.beginChain())
	first := p.peek()
	left := p.intersections()
	for p.peek().is("UNION", "EXCEPT", "MINUS") {
		operator, all := p.next(), p.setQuantifier()
		right := p.intersections()
		p.link()
		if !operator.is("UNION") {
			left = from(p, first, &plans.Except{Left: left, Right: right, IsAll: all})
			continue
		}
		left = from(p, first, &plans.Union{Children: []plan{left, right}})
		if !all {
			left = from(p, first, &plans.Distinct{Child: left})
		}
	}
	return left
}

func (p *parser) intersections() plan {
	defer p.endChain(p.beginChain())
	first := p.peek()
	left := p.queryPrimary()
	for p.accept("INTERSECT") {
		all := p.setQuantifier()
		left = from(p, first, &plans.Intersect{Left: left, Right: p.queryPrimary(), IsAll: all})
		p.link()
	}
	return left
}

func (p *parser) setQuantifier() (all bool) { return !p.accept("DISTINCT") && p.accept("ALL") }

func (p *parser) queryPrimary() plan {
	first := p.peek()
	switch {
	case p.sees("SELECT"):
		return p.selectBlock(first, nil)
	case p.sees("("):
		return p.subquery()
	case p.sees("VALUES"):
		return p.inlineTable()
	case p.accept("TABLE"):
		return p.tableName()
	case p.accept("FROM"):
		source := p.relations()
		if p.sees("INSERT") {
			p.unsupported(p.peek(), "FROM ... INSERT")
		}
		if !p.sees("SELECT") {
			return source
		}
		return p.selectBlock(first, source)
	}
	p.expected("a query")
	return nil
}

// organization parses the clauses that order, distribute and cut a query's result.
func (p *parser) organization(query plan) plan {
	first := p.peek()
	query = p.windowClause(p.ordering(query))

	var limit expression
	limitAll := p.accept("LIMIT", "ALL")
	if !limitAll && p.accept("LIMIT") {
		limit = p.expression()
	}
	if p.accept("OFFSET") {
		query = from(p, first, &plans.Offset{Offset: p.expression(), Child: query})
	}
	if p.sees("|>") {
		p.unsupported(p.peek(), "the pipe syntax")
	}
	switch {
	case limitAll:
		return from(p, first, &plans.LimitAll{Child: query})
	case limit != nil:
		local := from(p, first, &plans.LocalLimit{Limit: limit, Child: query})
		return from(p, first, &plans.GlobalLimit{Limit: limit, Child: local})
	}
	return query
}

func (p *parser) ordering(query plan) plan {
	first := p.peek()
	sort := func(order []*expressions.SortOrder, global bool) {
		query = from(p, first, &plans.Sort{Order: order, Global: global, Child: query})
	}
	distribute := func() []expression {
		keys := commaList(p, (*parser).expression)
		query = from(p, first, &plans.RepartitionByExpression{PartitionExpressions: keys, Child: query})
		return keys
	}
	switch {
	case p.acceptBy("ORDER"):
		sort(commaList(p, (*parser).sortKeyOrOrdinal), true)
	case p.acceptBy("CLUSTER"):
		var order []*expressions.SortOrder
		for _, key := range distribute() {
			order = append(order, from(p, first, expressions.Asc(key)))
		}
		sort(order, false)
	default:
		if p.acceptBy("DISTRIBUTE") {
			distribute()
		}
		if p.acceptBy("SORT") {
			sort(commaList(p, (*parser).sortKeyOrOrdinal), false)
		}
		return query
	}
	if p.sees("CLUSTER", "BY") || p.sees("DISTRIBUTE", "BY") || p.sees("SORT", "BY") {
		p.fail(first, "UNSUPPORTED_FEATURE.COMBINATION_QUERY_RESULT_CLAUSES",
			"%s BY cannot be combined with %s BY", first.key, p.peek().key)
	}
	return query
}

// acceptBy consumes a word and the BY that must follow it.
func (p *parser) acceptBy(word string) bool {
	if !p.accept(word) {
		return false
	}
	p.expect("BY")
	return true
}

func (p *parser) sortKey() *expressions.SortOrder {
	first := p.peek()
	order := &expressions.SortOrder{Child: p.expression()}
	order.Descending = !p.accept("ASC") && p.accept("DESC")
	order.NullsFirst = !order.Descending
	if p.accept("NULLS") {
		if order.NullsFirst = p.accept("FIRST"); !order.NullsFirst && !p.accept("LAST") {
			p.expected("FIRST or LAST")
		}
	}
	return from(p, first, order)
}

func (p *parser) sortKeyOrOrdinal() *expressions.SortOrder {
	key := p.sortKey()
	return key.WithChild(asOrdinal(key.Child))
}
