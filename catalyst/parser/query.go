package parser

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// query parses [WITH ...] term [ORDER BY ...] [LIMIT ...].
func (p *parser) query() plan {
	p.enter()
	defer p.leave()
	first := p.peek()
	relations := p.commonTableExpressions()
	return p.with(first, relations, p.organization(p.queryTerm()))
}

func (p *parser) with(first *token, clause *plans.UnresolvedWith, body plan) plan {
	if clause == nil {
		return body
	}
	clause = treenode.Copy(clause) // Each target of FROM ... INSERT gets the same clause.
	clause.Child = body
	return from(p, first, clause)
}

// commonTableExpressions parses WITH, if it is there, into a node that has no child yet.
func (p *parser) commonTableExpressions() *plans.UnresolvedWith {
	if !p.accept("WITH") {
		return nil
	}
	clause := &plans.UnresolvedWith{Recursive: !p.ahead(1).is("AS", "(") && p.accept("RECURSIVE")}
	defined := map[string]bool{}
	clause.CTERelations = commaList(p, func(p *parser) *plans.SubqueryAlias {
		first := p.peek()
		alias := tableAlias{name: p.wholeName()}
		if defined[alias.name] {
			p.fail(first, "DUPLICATED_CTE_NAMES", "WITH defines %s twice", types.Quote(alias.name))
		}
		defined[alias.name] = true
		if p.sees("(") && (p.tokenAt(p.peek().closer+1).is("AS") || !p.opensQuery(p.pos)) {
			alias.columns = p.nameList()
		}
		if level := p.peek(); p.accept("MAX", "RECURSION", "LEVEL") {
			if !clause.Recursive {
				p.fail(level, "_LEGACY_ERROR_TEMP_0035", "MAX RECURSION LEVEL needs WITH RECURSIVE")
			}
			clause.LevelLimits = append(clause.LevelLimits, plans.LevelLimit{Name: alias.name, Levels: p.count()})
		}
		p.accept("AS")
		return p.aliased(first, alias, p.subquery())
	})
	return clause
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
	return p.tokenAt(i).is("UNION", "INTERSECT", "EXCEPT", "MINUS", "LIMIT", "OFFSET", "|>") || p.tokenAt(i+1).is("BY")
}

// queryTerm parses set operations and pipe operators. INTERSECT binds more tightly than UNION and EXCEPT, and
// a pipe operator takes all that stands before it.
func (p *parser) queryTerm() plan {
	defer p.endChain(p.beginChain())
	first := p.peek()
	left := p.intersections()
	for ; ; p.link() {
		switch {
		case p.accept("|>"):
			left = p.pipeOperator(left)
		case p.peek().is("UNION", "EXCEPT", "MINUS"):
			left = p.setOperation(first, left, (*parser).intersections)
		case p.sees("INTERSECT"): // after a pipe operator
			left = p.setOperation(first, left, (*parser).queryPrimary)
		default:
			return left
		}
	}
}

func (p *parser) intersections() plan {
	defer p.endChain(p.beginChain())
	first := p.peek()
	left := p.queryPrimary()
	for ; p.sees("INTERSECT"); p.link() {
		left = p.setOperation(first, left, (*parser).queryPrimary)
	}
	return left
}

// setOperation parses the operator that comes next, and its right operand.
func (p *parser) setOperation(first *token, left plan, operand func(*parser) plan) plan {
	operator := p.next()
	all := !p.accept("DISTINCT") && p.accept("ALL")
	switch right := operand(p); {
	case operator.is("INTERSECT"):
		return from(p, first, &plans.Intersect{Left: left, Right: right, IsAll: all})
	case !operator.is("UNION"):
		return from(p, first, &plans.Except{Left: left, Right: right, IsAll: all})
	case all:
		return from(p, first, &plans.Union{Children: []plan{left, right}})
	default:
		return from(p, first, &plans.Distinct{Child: from(p, first, &plans.Union{Children: []plan{left, right}})})
	}
}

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
	return p.limits(first, p.windowClause(p.ordering(query), false))
}

// limits parses [LIMIT ...] [OFFSET ...].
func (p *parser) limits(first *token, query plan) plan {
	var limit expression
	limitAll := p.accept("LIMIT", "ALL")
	if !limitAll && p.accept("LIMIT") {
		limit = p.expression()
	}
	if p.accept("OFFSET") {
		query = from(p, first, &plans.Offset{Offset: p.expression(), Child: query})
	}
	switch {
	case limitAll:
		return from(p, first, &plans.LimitAll{Child: query})
	case limit != nil:
		return p.limit(first, limit, query)
	}
	return query
}

func (p *parser) limit(first *token, rows expression, query plan) plan {
	return from(p, first, &plans.GlobalLimit{Limit: rows, Child: from(p, first, &plans.LocalLimit{Limit: rows, Child: query})})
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
