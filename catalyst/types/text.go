package types

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/treekit/treekit/catalyst/sqlerr"
)

// formatFloat follows Java: always a fraction, and an exponent outside 0.001 to 10,000,000.
func formatFloat(f float64, bits int) string {
	withPoint := func(digits string) string {
		if strings.Contains(digits, ".") {
			return digits
		}
		return digits + ".0"
	}
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	case size == 0 || 1e-3 <= size && size < 1e7:
		return withPoint(strconv.FormatFloat(f, 'f', -1, bits))
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', fractionDigits(f, bits), bits), "e")
	mantissa = strings.TrimSuffix(strings.TrimRight(withPoint(mantissa), "0"), ".")
	return withPoint(mantissa) + "E" + strconv.Itoa(number(exponent, 0))
}

// fractionDigits is -1, for as few digits as tell f from its neighbours, unless f is a whole number that
// fits a bigint. Of those Java 17 drops only the digits below a quarter of the gap to the next.
func fractionDigits(f float64, bits int) int {
	size, significant := math.Abs(f), 53
	if size != math.Trunc(size) || size >= 1<<63 {
		return -1
	}
	if bits == 32 {
		significant = 24
	}
	dropped := int(float64(max(math.Ilogb(size)-significant-1, 0)) * math.Log10(2))
	return len(strconv.FormatInt(int64(size), 10)) - dropped - 1
}

// Parse reads a value as CAST(text AS t) does. It ignores white space around anything but a string or a
// binary. Text that is no calendar interval gives NULL, and not an error.
func Parse(text string, t DataType, zone *time.Location) (any, error) {
	switch t {
	case String, Binary:
		return text, nil
	case CalendarInterval:
		if period, _, _, err := ParsePeriod(text); err == nil {
			return period, nil
		}
		return nil, nil
	}
	_, isDecimal := t.(DecimalType)
	trimsDelete := !isDecimal && t != Float && t != Double
	trimmed := strings.TrimFunc(text, func(r rune) bool { return r <= ' ' || r == 0x7f && trimsDelete })
	switch t := t.(type) {
	case Atomic:
		strayT := t == Timestamp && strings.HasPrefix(trimmed, "T") && text[0] != 'T' // Spark looks for it before it trims
		if value, ok := parseAtomic(trimmed, t, zone); ok && !strayT {
			return value, nil
		}
	case DecimalType:
		if d, ok := ParseDecimal(strings.Map(asciiDigit, trimmed)); ok {
			return fitParsed(d, t)
		}
	case YearMonthIntervalType, DayTimeIntervalType:
		return parseInterval(trimmed, t)
	}
	return nil, sqlerr.New("CAST_INVALID_INPUT", "%.200q is not a valid %s", text, t)
}

// asciiDigit turns a digit of any script that Java's char can hold into its ASCII form.
func asciiDigit(r rune) rune {
	if r < utf8.RuneSelf {
		return r
	}
	for _, digits := range unicode.Nd.R16 {
		if rune(digits.Lo) <= r && r <= rune(digits.Hi) {
			return '0' + (r-rune(digits.Lo))%10
		}
	}
	return r
}

func fitParsed(d Decimal, t DecimalType) (any, error) {
	if d.Precision()-d.Scale() > MaxPrecision {
		return nil, sqlerr.New("NUMERIC_OUT_OF_SUPPORTED_RANGE", "%.200s has more than %d digits", d, MaxPrecision)
	}
	fitted, err := d.Fit(t)
	if err != nil {
		return nil, err
	}
	return fitted, nil
}

func parseAtomic(text string, t Atomic, zone *time.Location) (any, bool) {
	switch t {
	case Boolean:
		return parseBoolean(text)
	case Byte, Short, Integer, Long:
		n, err := strconv.ParseInt(text, 10, 64)
		value, fits := FromInt64(n, t)
		return value, fits && err == nil
	case Float:
		f, ok := parseFloat(text, 32)
		return float32(f), ok
	case Double:
		return parseFloat(text, 64)
	case Date:
		return parseDate(text)
	case Timestamp:
		return parseTimestamp(text, zone)
	case TimestampNTZ:
		return parseTimestampNTZ(text)
	default:
		return nil, false
	}
}

func parseBoolean(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "t", "true", "y", "yes", "1":
		return true, true
	case "f", "false", "n", "no", "0":
		return false, true
	}
	return false, false
}

// parseFloat takes Java's suffixes, as in 1.5f, and reads a number that is too large as infinite.
func parseFloat(text string, bits int) (float64, bool) {
	if text == "+NaN" || text == "-NaN" {
		return math.NaN(), true
	}
	if n := len(text); n > 1 && strings.ContainsAny(text[n-1:], "dDfF") && strings.ContainsAny(text[n-2:n-1], "0123456789.") {
		text = text[:n-1]
	}
	f, err := strconv.ParseFloat(text, bits)
	return f, (err == nil || errors.Is(err, strconv.ErrRange)) && !strings.Contains(text, "_")
}
