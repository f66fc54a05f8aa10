package types

import (
	"fmt"
	"math"
	"strings"
)

// Period is a value of CalendarInterval. Its parts are kept apart, as months and days vary in length.
type Period struct {
	Months, Days int32
	Micros       int64
}

// String returns 1 years 2 days 3.5 seconds.
func (p Period) String() string {
	var words []string
	for field, amount := range [...]int64{
		Year: int64(p.Months / 12), Month: int64(p.Months % 12), Day: int64(p.Days),
		Hour: p.Micros / MicrosPerHour, Minute: p.Micros % MicrosPerHour / MicrosPerMinute,
	} {
		if amount != 0 {
			words = append(words, fmt.Sprintf("%d %ss", amount, IntervalField(field)))
		}
	}
	if micros := p.Micros % MicrosPerMinute; micros != 0 || len(words) == 0 {
		seconds := strings.TrimRight(NewDecimal(micros, 6).String(), "0")
		words = append(words, strings.TrimSuffix(seconds, ".")+" seconds")
	}
	return strings.Join(words, " ")
}

// IntervalUnit reads the name of a unit, in any case and in the singular or the plural. It returns the
// field that shows the unit, and the months or the microseconds in one.
func IntervalUnit(word string) (field IntervalField, size int64, ok bool) {
	switch word = strings.TrimSuffix(strings.ToLower(word), "s"); word {
	case "week":
		return Day, 7 * MicrosPerDay, true
	case "millisecond":
		return Second, 1000, true
	case "microsecond":
		return Second, 1, true
	}
	for field := Year; field <= Second; field++ {
		if field.String() == word {
			return field, field.Unit(), true
		}
	}
	return 0, 0, false
}

var detachedSign = lazyPattern(`([+-])\s+`)

// parsePeriod reads amounts with their units, as in interval 1 year -2 weeks 1.5 seconds.
func parsePeriod(text string) (Period, bool) {
	words := strings.Fields(detachedSign().ReplaceAllString(text, "$1"))
	if len(words) > 0 && strings.EqualFold(words[0], "interval") {
		words = words[1:]
	}
	months, days, micros := NewDecimal(0, 0), NewDecimal(0, 0), NewDecimal(0, 0)
	for i := 0; i+1 < len(words); i += 2 {
		field, size, known := IntervalUnit(words[i+1])
		digits, _ := cutSign(words[i])
		whole, fraction, dotted := strings.Cut(digits, ".")
		amount, ok := ParseDecimal(words[i])
		switch {
		case !ok, !known, !isDigits(whole + fraction), len(fraction) > 9, dotted && size != MicrosPerSecond:
			return Period{}, false
		case field <= Month:
			months = months.Add(amount.Mul(NewDecimal(size, 0)))
		case field == Day:
			days = days.Add(amount.Mul(NewDecimal(size/MicrosPerDay, 0)))
		default:
			micros = micros.Add(amount.Mul(NewDecimal(size, 0)).Round(0, TowardZero))
		}
	}
	ok := len(words) > 0 && len(words)%2 == 0
	upTo := func(limit int64, total Decimal) int64 {
		n, fits := total.Int64()
		ok = ok && fits && -limit-1 <= n && n <= limit
		return n
	}
	period := Period{int32(upTo(math.MaxInt32, months)), int32(upTo(math.MaxInt32, days)), upTo(math.MaxInt64, micros)}
	return period, ok
}
