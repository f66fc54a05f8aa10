package parser

import (
	"math/rand/v2"
	"strconv"

	"github.com/treekit/treekit/catalyst/plans"
)

// sample parses TABLESAMPLE (method) [REPEATABLE (seed)], if it is there. A number of rows is only a limit.
func (p *parser) sample(input plan) plan {
	first := p.peek()
	if !p.accept("TABLESAMPLE", "(") {
		return input
	}
	// Like Spark, it draws a missing seed at once, so that every copy of the plan keeps the same rows.
	const seeds = 1000
	sample := &plans.Sample{Whole: 100, Seed: rand.Int64N(seeds), Child: input}
	var rows expression
	switch {
	case p.sees(")"):
		p.fail(first, "_LEGACY_ERROR_TEMP_0014", "TABLESAMPLE needs a size, such as 10 PERCENT")
	case p.sees("BUCKET") && p.ahead(1).kind == numberToken:
		p.next()
		sample.Part = float64(p.count())
		p.expect("OUT", "OF")
		sample.Whole = float64(p.count())
		if p.sees("ON") {
			p.fail(first, "_LEGACY_ERROR_TEMP_0015", "TABLESAMPLE cannot choose buckets ON a column")
		}
	case p.ahead(1).is("PERCENT"), p.sees("-") && p.ahead(2).is("PERCENT"):
		sample.Part = p.percentage()
	default:
		if rows = p.expression(); p.sees(")") {
			p.fail(first, "_LEGACY_ERROR_TEMP_0015", "TABLESAMPLE takes a size in PERCENT, ROWS or buckets, and not in bytes")
		}
		p.expect("ROWS")
	}
	p.expect(")")
	if p.accept("REPEATABLE", "(") {
		sample.Seed = int64(p.count())
		p.expect(")")
	}
	if rows != nil {
		return p.limit(first, rows, input)
	}
	const rounding = 1e-6
	if fraction := sample.Fraction(); !(fraction >= -rounding && fraction <= 1+rounding) {
		p.fail(first, "_LEGACY_ERROR_TEMP_0064", "a sample must be between none and all of the rows")
	}
	return from(p, first, sample)
}

func (p *parser) percentage() float64 {
	sign := either(p.accept("-"), "-", "")
	percent, err := strconv.ParseFloat(sign+p.textOf(p.peek()), 64)
	if p.peek().kind != numberToken || err != nil {
		p.expected("a number")
	}
	p.next()
	p.expect("PERCENT")
	return percent
}

// count parses a whole number that has neither a sign nor a suffix.
func (p *parser) count() int {
	n, err := strconv.Atoi(p.textOf(p.peek()))
	if err != nil {
		p.expected("a whole number")
	}
	p.next()
	return n
}
