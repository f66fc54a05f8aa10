package parser

import (
	"slices"
	"strings"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/treenode"
)

type namedExpression = expressions.NamedExpression

// pipeOperator parses what follows |>, and returns it over its input.
func (p *parser) pipeOperator(input plan) plan {
	first := p.peek()
	switch {
	case p.sees("SELECT"):
		return p.pipeSelect(input)
	case p.accept("EXTEND"):
		items := append([]namedExpression{from(p, first, &expressions.UnresolvedStar{})}, p.pipeItems(first)...)
		return from(p, first, &plans.Project{ProjectList: items, Child: input})
	case p.accept("SET"):
		return p.pipeSet(input)
	case p.accept("DROP"):
		return p.projectStar(first, &expressions.UnresolvedStar{Except: slices.Collect(slices.Chunk(commaList(p, (*parser).wholeName), 1))}, input)
	case p.accept("AS"):
		return p.aliased(first, tableAlias{name: p.wholeName()}, input)
	case p.accept("WHERE"):
		filter := from(p, first, &plans.Filter{Condition: p.expression(), Child: from(p, first, &plans.PipeOperator{Child: input})})
		if p.sees("WINDOW") {
			p.fail(p.peek(), "NOT_ALLOWED_IN_PIPE_OPERATOR_WHERE.WINDOW_CLAUSE", "|> WHERE takes no WINDOW clause: compute the window in |> SELECT")
		}
		return filter
	case p.accept("AGGREGATE"):
		return p.pipeAggregate(first, input)
	case p.sees("TABLESAMPLE"):
		return p.sample(input)
	case first.is("PIVOT", "UNPIVOT"):
		turned := p.relationSuffix(input)
		if p.peek().is("PIVOT", "UNPIVOT") && !p.sees(first.key) {
			p.relationSuffix(turned)
			if p.peek().is("PIVOT", "UNPIVOT") {
				p.expected("'|>'")
			}
			p.fail(first, "NOT_ALLOWED_IN_FROM.UNPIVOT_WITH_PIVOT", "PIVOT and UNPIVOT each need a |> of their own")
		}
		return turned
	case first.is("UNION", "INTERSECT", "EXCEPT", "MINUS"):
		return p.setOperation(first, input, (*parser).queryPrimary)
	}
	if joined := p.relationSuffix(input); joined != nil {
		return joined
	}
	return p.pipeOrganization(from(p, first, &plans.PipeOperator{Child: input}))
}

func (p *parser) pipeSelect(input plan) plan {
	first := p.next()
	hints, distinct := p.hints(), p.distinct()
	items := lists.Map(p.selectList(), func(item namedExpression) namedExpression {
		switch item.(type) {
		case *expressions.UnresolvedAttribute, *expressions.UnresolvedStar, *expressions.MultiAlias:
			return item
		}
		return asPipeItem(item, first.key)
	})
	return p.aroundSelect(first, hints, distinct, true, from(p, first, &plans.Project{ProjectList: items, Child: input}))
}

func (p *parser) pipeItems(keyword *token) []namedExpression {
	return commaList(p, func(p *parser) namedExpression { return asPipeItem(p.selectItem(), keyword.key) })
}

// asPipeItem marks what an item of a select list computes as belonging to a pipe operator.
func asPipeItem(item namedExpression, clause string) namedExpression {
	mark := func(e expression) expression {
		return treenode.SetOriginFrom(&plans.PipeExpression{Child: e, Clause: clause}, e)
	}
	switch item.(type) {
	case *expressions.Alias, *expressions.MultiAlias, *expressions.UnresolvedAlias:
		return treenode.MapChildren[expression](item, mark).(namedExpression)
	}
	return treenode.SetOriginFrom(&expressions.UnresolvedAlias{Child: mark(item)}, item)
}

// pipeSet parses a = x, b = y. Each assignment sees those before it.
func (p *parser) pipeSet(input plan) plan {
	for more := true; more; more = p.accept(",") {
		first := p.peek()
		column := p.qualifiedName()
		p.expect("=")
		value := p.expression()
		if len(column) > 1 {
			p.fail(first, "_LEGACY_ERROR_TEMP_0035", "|> SET assigns to whole columns, by their names alone")
		}
		input = p.projectStar(first, &expressions.UnresolvedStar{Except: [][]string{column}, Replacement: value}, input)
		p.link()
	}
	return input
}

func (p *parser) projectStar(first *token, star *expressions.UnresolvedStar, input plan) plan {
	return from(p, first, &plans.Project{ProjectList: []namedExpression{from(p, first, star)}, Child: input})
}

// pipeAggregate parses [items] [GROUP BY keys]. The keys are the first columns of the result.
func (p *parser) pipeAggregate(first *token, input plan) plan {
	var items, keyColumns []namedExpression
	var keys []expression
	if startsExpression(p.peek()) && (!p.sees("GROUP", "BY") || !startsExpression(p.ahead(2))) {
		items = p.pipeItems(first)
	}
	switch {
	case p.acceptBy("GROUP"):
		keys = p.groupBy(func(p *parser) expression { return asOrdinal(p.namedExpression()) })
		p.checkPipeAggregate(first, keys, items)
	case items == nil:
		p.fail(first, "_LEGACY_ERROR_TEMP_0035", "|> AGGREGATE needs an aggregate or a GROUP BY")
	}
	for i, key := range keys {
		if position, ok := key.(*expressions.UnresolvedOrdinal); ok {
			keys[i] = treenode.SetOriginFrom(&expressions.UnresolvedOrdinal{Ordinal: i + 1}, key)
			key = treenode.SetOriginFrom(&plans.UnresolvedPipeAggregateOrdinal{Ordinal: position.Ordinal}, key)
		}
		keyColumns = append(keyColumns, asSelectItem(key))
	}
	return from(p, first, &plans.Aggregate{GroupingExpressions: keys, AggregateExpressions: append(keyColumns, items...), Child: input})
}

func (p *parser) checkPipeAggregate(first *token, keys []expression, items []namedExpression) {
	refuse := func(feature string) {
		p.fail(first, "UNSUPPORTED_FEATURE.PIPE_OPERATOR_AGGREGATE_UNSUPPORTED_CASE", "|> AGGREGATE takes no %s", feature)
	}
	if key, ok := keys[0].(*expressions.UnresolvedAttribute); ok && len(keys) == 1 && strings.EqualFold(key.ColumnName(), "all") {
		refuse("GROUP BY ALL")
	}
	for _, root := range slices.Concat(keys, expressions.List(items)) {
		for e := range treenode.All[expression](root) {
			switch e := e.(type) {
			case *expressions.GroupingAnalytics:
				refuse("ROLLUP, CUBE or GROUPING SETS")
			case *expressions.WindowExpression:
				refuse("window function")
			case *expressions.UnresolvedFunction:
				if name := strings.ToLower(strings.Join(e.NameParts, ".")); name == "grouping" || name == "grouping_id" {
					refuse("call of " + name)
				}
			}
		}
	}
}

// pipeOrganization parses an order, or else LIMIT and OFFSET. It may be neither.
func (p *parser) pipeOrganization(input plan) plan {
	first := p.peek()
	ordered := p.ordering(input)
	switch next := p.peek(); {
	case next.is("WINDOW"):
		p.fail(next, "UNSUPPORTED_FEATURE.CLAUSE_WITH_PIPE_OPERATORS", "only |> SELECT takes a WINDOW clause")
	case next.is("LIMIT", "OFFSET") && ordered != input:
		p.fail(next, "MULTIPLE_QUERY_RESULT_CLAUSES_WITH_PIPE_OPERATORS", "%s after |> %s BY needs a |> of its own", next.key, first.key)
	}
	return p.limits(first, ordered)
}
