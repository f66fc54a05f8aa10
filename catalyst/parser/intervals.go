package parser

import (
	"strings"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

var intervalFields = map[string]types.IntervalField{
	"YEAR": types.Year, "MONTH": types.Month, "DAY": types.Day, "HOUR": types.Hour, "MINUTE": types.Minute, "SECOND": types.Second,
}

// An intervalUnit is a number of months or of microseconds, and the field of the type that shows it.
type intervalUnit struct {
	field types.IntervalField
	size  int64
}

func unitNamed(word string) (intervalUnit, bool) {
	field, size, ok := types.IntervalUnit(word)
	return intervalUnit{field, size}, ok
}

// An intervalTerm is one part of 1 DAY 2 HOURS.
type intervalTerm struct {
	amount string
	unit   intervalUnit
}

func (p *parser) seesIntervalAmount(i int) bool {
	if p.tokenAt(i).is("+", "-") {
		i++
	}
	return p.tokenAt(i).kind == numberToken || p.tokenAt(i).kind == stringToken
}

// seesIntervalTerm tells the -2 HOURS that goes on with an interval from a subtraction.
func (p *parser) seesIntervalTerm() bool {
	unit := p.ahead(1)
	if p.peek().is("+", "-") {
		unit = p.ahead(2)
	}
	_, isUnit := unitNamed(unit.key)
	return isUnit && p.seesIntervalAmount(p.pos)
}

// interval parses INTERVAL 1 DAY 2 HOURS, INTERVAL '1 day 2 hours' or INTERVAL '1 02' DAY TO HOUR.
func (p *parser) interval() *expressions.Literal {
	first := p.next()
	if p.peek().kind == stringToken && !p.seesIntervalTerm() {
		return p.intervalInWords(first, p.text())
	}
	var terms []intervalTerm
	for len(terms) == 0 || p.seesIntervalTerm() {
		amount, quoted := p.intervalAmount()
		if p.ahead(1).is("TO") && len(terms) == 0 {
			return p.intervalOfFields(first, amount, quoted)
		}
		unit, ok := unitNamed(p.peek().key)
		if !ok {
			p.expected("a unit such as DAY")
		}
		p.next()
		terms = append(terms, intervalTerm{amount, unit})
	}
	literal, err := sumIntervalTerms(terms)
	p.check(first, err)
	return literal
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

func (p *parser) intervalInWords(first *token, text string) *expressions.Literal {
	terms, ok := splitIntervalTerms(text)
	if ok {
		literal, err := sumIntervalTerms(terms)
		if err == nil || sqlerr.ClassOf(err) == mixedIntervalUnits {
			p.check(first, err)
			return literal
		}
	}
	p.fail(first, "INVALID_TYPED_LITERAL", "%s is not an interval such as '1 day 2 hours'", excerpt(text))
	return nil
}

func splitIntervalTerms(text string) (terms []intervalTerm, ok bool) {
	words := strings.Fields(strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(text)), "INTERVAL "))
	for ; len(words) >= 2; words = words[2:] {
		unit, ok := unitNamed(words[1])
		if !ok {
			return nil, false
		}
		terms = append(terms, intervalTerm{words[0], unit})
	}
	return terms, len(terms) > 0 && len(words) == 0
}

const mixedIntervalUnits = "_LEGACY_ERROR_TEMP_0029"

// sumIntervalTerms returns their sum, in the type that has just the fields that they name.
func sumIntervalTerms(terms []intervalTerm) (*expressions.Literal, error) {
	start, end, total := terms[0].unit.field, terms[0].unit.field, types.NewDecimal(0, 0)
	for _, term := range terms {
		amount, ok := types.ParseDecimal(term.amount)
		if !ok || strings.Trim(term.amount, "+-.0123456789") != "" || strings.ContainsAny(term.amount, "eE") {
			return nil, sqlerr.New("_LEGACY_ERROR_TEMP_0026", "%s is not a number of %ss", excerpt(term.amount), term.unit.field)
		}
		if strings.Contains(term.amount, ".") && term.unit.size != types.MicrosPerSecond {
			return nil, sqlerr.New("INVALID_INTERVAL_FORMAT.INVALID_FRACTION", "in an interval only seconds may have a fraction")
		}
		start, end = min(start, term.unit.field), max(end, term.unit.field)
		total = total.Add(amount.Mul(types.NewDecimal(term.unit.size, 0)))
	}
	t, ok := intervalTypeOf(start, end)
	if !ok {
		return nil, sqlerr.New(mixedIntervalUnits, "an interval has years and months, or days and time, but not both")
	}
	holder := types.Long
	if start <= types.Month {
		holder = types.Integer
	}
	units, ok := total.Int64()
	value, fits := types.FromInt64(units, holder)
	if !ok || !fits {
		return nil, sqlerr.New("INVALID_INTERVAL_FORMAT.ARITHMETIC_EXCEPTION", "the interval is too long")
	}
	return expressions.NewLiteral(value, t), nil
}

// intervalType parses what follows INTERVAL in a type.
func (p *parser) intervalType(first *token) types.DataType {
	if _, ok := intervalFields[p.peek().key]; !ok {
		return types.CalendarInterval
	}
	t, ok := intervalTypeOf(p.fieldRange())
	if !ok {
		p.noSuchType(first)
	}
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
