package types

import (
	"fmt"
	"math"
	"strings"

	"github.com/treekit/treekit/catalyst/sqlerr"
)

// IntervalField is a unit of an interval type.
type IntervalField uint8

// The units, from the largest.
const (
	Year IntervalField = iota
	Month
	Day
	Hour
	Minute
	Second
)

// The microseconds in each unit of time.
const (
	MicrosPerSecond = 1_000_000
	MicrosPerMinute = 60 * MicrosPerSecond
	MicrosPerHour   = 60 * MicrosPerMinute
	MicrosPerDay    = 24 * MicrosPerHour
)

var intervalFields = [...]struct {
	name string
	unit int64
	// separator stands before the field when it is not the first.
	separator string
}{
	Year: {"year", 12, ""}, Month: {"month", 1, "-"},
	Day: {"day", MicrosPerDay, ""}, Hour: {"hour", MicrosPerHour, " "},
	Minute: {"minute", MicrosPerMinute, ":"}, Second: {"second", MicrosPerSecond, ":"},
}

func (f IntervalField) String() string { return intervalFields[f].name }

// Unit is the months in a Year or a Month, and the microseconds in the other fields.
func (f IntervalField) Unit() int64 { return intervalFields[f].unit }

// YearMonthIntervalType is a number of months, shown in the fields from Start to End.
type YearMonthIntervalType struct{ Start, End IntervalField }

// DayTimeIntervalType is a number of microseconds, shown in the fields from Start to End.
type DayTimeIntervalType struct{ Start, End IntervalField }

// The interval types with all their fields.
var (
	YearMonthInterval = YearMonthIntervalType{Year, Month}
	DayTimeInterval   = DayTimeIntervalType{Day, Second}
)

func (t YearMonthIntervalType) String() string { return "interval " + fieldRange(t.Start, t.End) }

// SQL returns INTERVAL YEAR TO MONTH.
func (t YearMonthIntervalType) SQL() string { return strings.ToUpper(t.String()) }

// DefaultSize is 4.
func (YearMonthIntervalType) DefaultSize() int { return 4 }

// Accepts reports whether other is t.
func (t YearMonthIntervalType) Accepts(other DataType) bool { return other == t }

// Default returns t.
func (t YearMonthIntervalType) Default() DataType { return t }

func (t DayTimeIntervalType) String() string { return "interval " + fieldRange(t.Start, t.End) }

// SQL returns INTERVAL DAY TO SECOND.
func (t DayTimeIntervalType) SQL() string { return strings.ToUpper(t.String()) }

// DefaultSize is 8.
func (DayTimeIntervalType) DefaultSize() int { return 8 }

// Accepts reports whether other is t.
func (t DayTimeIntervalType) Accepts(other DataType) bool { return other == t }

// Default returns t.
func (t DayTimeIntervalType) Default() DataType { return t }

// IntervalFields returns the first and the last field of an interval type of either kind.
func IntervalFields(t DataType) (start, end IntervalField) {
	if ym, ok := t.(YearMonthIntervalType); ok {
		return ym.Start, ym.End
	}
	dt := t.(DayTimeIntervalType)
	return dt.Start, dt.End
}

func fieldRange(start, end IntervalField) string {
	if start == end {
		return start.String()
	}
	return start.String() + " to " + end.String()
}

// intervalBody writes the sign and the fields, and returns the fraction of a second apart.
func intervalBody(value int64, start, end IntervalField) (body string, micros int64) {
	rest := uint64(value)
	if value < 0 {
		body, rest = "-", -rest
	}
	for field := start; field <= end; field++ {
		if field > start {
			body += intervalFields[field].separator
		}
		width, unit := 1, uint64(field.Unit())
		if field >= Hour {
			width = 2
		}
		body += fmt.Sprintf("%0*d", width, rest/unit)
		rest %= unit
	}
	if end != Second {
		return body, 0
	}
	return body, int64(rest)
}

// parseInterval reads INTERVAL '1 02:03' DAY TO MINUTE, or just the part between the quotes.
func parseInterval(text string, t DataType) (any, error) {
	start, end := IntervalFields(t)
	invalid := func(subclass, why string) error {
		return sqlerr.New("INVALID_INTERVAL_FORMAT."+subclass, "%q is not an %s: %s", text, t, why)
	}
	body, negative := unwrapInterval(text, fieldRange(start, end))
	body, negated := cutSign(body)
	total := NewDecimal(0, 0)
	for field := start; field <= end; field++ {
		digits := body
		if field < end {
			digits, body, _ = strings.Cut(body, intervalFields[field+1].separator)
		}
		amount, ok := parseField(digits, field)
		if !ok {
			example, _ := intervalBody(start.Unit(), start, end)
			return nil, invalid(formatSubclass(start), "write it like '"+example+"'")
		}
		amount = amount.Mul(NewDecimal(field.Unit(), 0))
		if field > start && amount.Cmp(NewDecimal((field-1).Unit(), 0)) >= 0 {
			return nil, invalid("INTERVAL_PARSING", "the "+field.String()+" is out of range")
		}
		total = total.Add(amount)
	}
	if negative != negated {
		total = total.Neg()
	}
	value, ok := total.Int64()
	switch {
	case !ok, start <= Month && (value < math.MinInt32 || value > math.MaxInt32):
		return nil, invalid("INTERVAL_PARSING", "it is too long")
	case start <= Month:
		return int32(value), nil
	}
	return value, nil
}

func formatSubclass(start IntervalField) string {
	if start <= Month {
		return "UNMATCHED_FORMAT_STRING"
	}
	return "UNMATCHED_FORMAT_STRING_WITH_NOTICE"
}

// unwrapInterval returns the quoted part of INTERVAL -'...' FIELDS, and any other text as it is.
func unwrapInterval(text, fields string) (body string, negative bool) {
	parts := strings.Split(strings.ToLower(text), "'")
	if len(parts) != 3 || strings.Join(strings.Fields(parts[2]), " ") != fields {
		return text, false
	}
	switch strings.Join(strings.Fields(parts[0]), " ") {
	case "interval", "interval +":
		return parts[1], false
	case "interval -":
		return parts[1], true
	}
	return text, false
}

func cutSign(text string) (rest string, negative bool) {
	if rest, negative = strings.CutPrefix(text, "-"); negative {
		return rest, true
	}
	return strings.TrimPrefix(text, "+"), false
}

// parseField reads digits, which for seconds may have a fraction of up to nine more.
func parseField(text string, field IntervalField) (Decimal, bool) {
	whole, fraction, dotted := strings.Cut(text, ".")
	if !isDigits(whole) || dotted && (field != Second || !isDigits(fraction) || len(fraction) > 9) {
		return Decimal{}, false
	}
	return ParseDecimal(text)
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
