package parser

import (
	"strings"
	"unicode"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/types"
)

var intervalFields = map[string]types.IntervalField{
	"YEAR": types.Year, "MONTH": types.Month, "DAY": types.Day, "HOUR": types.Hour, "MINUTE": types.Minute, "SECOND": types.Second,
}

func (p *parser) seesIntervalAmount(i int) bool {
	if p.tokenAt(i).is("+", "-") {
		i++
	}
	return p.tokenAt(i).kind == numberToken || p.tokenAt(i).kind == stringToken
}

// seesIntervalTerm tells the -2 HOURS that goes on with an interval from a subtraction.
func (p *parser) seesIntervalTerm() bool {
	unit := p.pos + 1
	if p.peek().is("+", "-") {
		unit++
	}
	return isIntervalUnit(p.tokenAt(unit)) && p.seesIntervalAmount(p.pos)
}

// isIntervalUnit also holds for nanoseconds, which the grammar has and no interval can hold.
func isIntervalUnit(t *token) bool {
	_, _, ok := types.IntervalUnit(t.key)
	return ok || t.is("NANOSECOND", "NANOSECONDS")
}

// interval parses INTERVAL 1 DAY 2 HOURS, INTERVAL '1 day 2 hours' or INTERVAL '1 02' DAY TO HOUR.
func (p *parser) interval() *expressions.Literal {
	first := p.next()
	if p.peek().kind == stringToken && !p.seesIntervalTerm() {
		text := p.text()
		period, start, end, err := types.ParsePeriod(text)
		if err != nil {
			p.fail(first, "INVALID_TYPED_LITERAL", "%s is not an interval such as '1 day 2 hours'", excerpt(text))
		}
		return p.intervalOfPeriod(first, period, start, end)
	}
	var words []string
	for len(words) == 0 || p.seesIntervalTerm() {
		amount, quoted := p.intervalAmount()
		switch {
		case p.ahead(1).is("TO") && len(words) == 0:
			return p.intervalOfFields(first, amount, quoted)
		case !isIntervalUnit(p.peek()):
			p.expected("a unit such as DAY")
		case strings.ContainsFunc(amount, unicode.IsLetter) && quoted:
			p.fail(first, "_LEGACY_ERROR_TEMP_0026", "%s is not a number", excerpt(amount))
		case strings.ContainsFunc(amount, unicode.IsLetter):
			p.fail(first, "PARSE_SYNTAX_ERROR", "an interval takes a plain number, not %s", amount)
		}
		words = append(words, amount, p.next().key)
	}
	period, start, end, err := types.ParsePeriod(strings.Join(words, " "))
	p.check(first, err)
	return p.intervalOfPeriod(first, period, start, end)
}

// intervalAmount parses a number or a string, and moves a sign before it inside.
func (p *parser) intervalAmount() (amount string, quoted bool) {
	negative := !p.accept("+") && p.accept("-")
	if quoted = p.peek().kind == stringToken; quoted {
		amount = strings.TrimSpace(p.text())
	} else {
		amount = p.textOf(p.next())
	}
	if !negative {
		return amount, quoted
	}
	if rest, twice := strings.CutPrefix(amount, "-"); twice {
		return rest, quoted
	}
	return "-" + amount, quoted
}

func (p *parser) intervalOfFields(first *token, body string, quoted bool) *expressions.Literal {
	start, end := p.fieldRange()
	if !quoted {
		p.fail(first, "_LEGACY_ERROR_TEMP_0027", "the value of an interval with TO must be in quotes")
	}
	t, ok := intervalTypeOf(start, end)
	if !ok || start == end {
		p.fail(first, "INVALID_INTERVAL_FORMAT.UNSUPPORTED_FROM_TO_EXPRESSION", "there is no interval from %s to %s", start, end)
	}
	value, err := types.Parse(body, t, nil)
	p.check(first, err)
	return expressions.NewLiteral(value, t)
}

// intervalOfPeriod returns a literal of the type that has just the fields from start to end.
func (p *parser) intervalOfPeriod(first *token, period types.Period, start, end types.IntervalField) *expressions.Literal {
	t, ok := intervalTypeOf(start, end)
	if !ok {
		p.fail(first, "_LEGACY_ERROR_TEMP_0029", "an interval has years and months, or days and time, but not both")
	}
	if end <= types.Month {
		return expressions.NewLiteral(period.Months, t)
	}
	days := types.NewDecimal(int64(period.Days), 0).Mul(types.NewDecimal(types.MicrosPerDay, 0))
	micros, ok := days.Add(types.NewDecimal(period.Micros, 0)).Int64()
	if !ok {
		p.fail(first, "INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION", "the interval is too long")
	}
	return expressions.NewLiteral(micros, t)
}

// intervalType parses what follows INTERVAL in a type.
func (p *parser) intervalType(first *token) types.DataType {
	if _, ok := intervalFields[p.peek().key]; !ok {
		return types.CalendarInterval
	}
	ranged := p.ahead(1).is("TO")
	start, end := p.fieldRange()
	switch {
	case !ranged:
	case start <= types.Month && end != types.Month, start >= types.Day && end <= types.Day:
		p.pos--
		p.expected("a smaller unit of the same kind")
	case start >= end:
		p.fail(first, "INVALID_INTERVAL_FORMAT.UNSUPPORTED_FROM_TO_EXPRESSION", "there is no interval from %s to %s", start, end)
	}
	t, _ := intervalTypeOf(start, end)
	return t
}

// fieldRange parses DAY or DAY TO SECOND.
func (p *parser) fieldRange() (start, end types.IntervalField) {
	start = p.intervalField()
	if p.accept("TO") {
		return start, p.intervalField()
	}
	return start, start
}

func (p *parser) intervalField() types.IntervalField {
	field, ok := intervalFields[p.peek().key]
	if !ok {
		p.expected("YEAR, MONTH, DAY, HOUR, MINUTE or SECOND")
	}
	p.next()
	return field
}

func intervalTypeOf(start, end types.IntervalField) (types.DataType, bool) {
	if end <= types.Month {
		return types.YearMonthIntervalType{Start: start, End: end}, start <= end
	}
	return types.DayTimeIntervalType{Start: start, End: end}, types.Day <= start && start <= end
}
