package parser

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
)

// maxCubeSets bounds a CUBE inside GROUPING SETS, which is written out here as all of its subsets.
const maxCubeSets = 12

// groupBy parses what follows GROUP BY, with the given rule for a plain key.
func (p *parser) groupBy(key func(*parser) expression) []expression {
	first := p.peek()
	keys := commaList(p, func(p *parser) expression {
		if p.seesGroupingAnalytics() {
			return p.groupingAnalytics()
		}
		return key(p)
	})
	var analytics *expressions.GroupingAnalytics
	switch {
	case p.accept("WITH", "ROLLUP"):
		analytics = newGroupingAnalytics(expressions.Rollup, slices.Collect(slices.Chunk(keys, 1)))
	case p.accept("WITH", "CUBE"):
		analytics = newGroupingAnalytics(expressions.Cube, slices.Collect(slices.Chunk(keys, 1)))
	case p.accept("GROUPING", "SETS"):
		analytics = newGroupingAnalytics(expressions.GroupingSets, parenthesizedList(p, (*parser).groupingSet))
		analytics.Args = append(analytics.Args, keys...)
	default:
		return keys
	}
	return []expression{from(p, first, analytics)}
}

func (p *parser) groupingKey() expression { return asOrdinal(p.expression()) }

func (p *parser) seesGroupingAnalytics() bool {
	return p.sees("ROLLUP", "(") || p.sees("CUBE", "(") || p.sees("GROUPING", "SETS")
}

func (p *parser) groupingAnalytics() *expressions.GroupingAnalytics {
	p.enter()
	defer p.leave()
	first := p.next()
	if p.accept("SETS") {
		sets := slices.Concat(parenthesizedList(p, (*parser).groupingElement)...)
		return from(p, first, newGroupingAnalytics(expressions.GroupingSets, sets))
	}
	sets := parenthesizedList(p, (*parser).groupingSet)
	if slices.ContainsFunc(sets, func(set []expression) bool { return len(set) == 0 }) {
		p.fail(first, syntaxError, "%s takes no empty set", first.key)
	}
	if first.is("CUBE") {
		return from(p, first, newGroupingAnalytics(expressions.Cube, sets))
	}
	return from(p, first, newGroupingAnalytics(expressions.Rollup, sets))
}

// groupingElement parses one element of GROUPING SETS, and returns the sets that it stands for.
func (p *parser) groupingElement() [][]expression {
	if !p.seesGroupingAnalytics() {
		return [][]expression{p.groupingSet()}
	}
	nested := p.groupingAnalytics()
	if nested.Kind == expressions.Cube && len(nested.Sets) > maxCubeSets {
		p.tooComplex("has a CUBE of more than %d sets inside GROUPING SETS", maxCubeSets)
	}
	return nested.Selected()
}

// groupingSet parses (a, b), () or a lone expression, which may itself start with a parenthesis.
func (p *parser) groupingSet() []expression {
	switch {
	case p.accept("(", ")"):
		return nil
	case p.sees("(") && p.tokenAt(p.peek().closer+1).endsItem() && !p.opensQueryItself(p.pos):
		return parenthesizedList(p, (*parser).groupingKey)
	}
	return []expression{p.groupingKey()}
}

func newGroupingAnalytics(kind expressions.GroupingKind, sets [][]expression) *expressions.GroupingAnalytics {
	analytics := &expressions.GroupingAnalytics{Kind: kind, Sets: make([][]int, len(sets))}
	for i, set := range sets {
		for _, key := range set {
			analytics.Sets[i] = append(analytics.Sets[i], len(analytics.Args))
			analytics.Args = append(analytics.Args, key)
		}
	}
	return analytics
}
