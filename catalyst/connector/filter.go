package connector

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/types"
)

// A Filter is a condition on a table's columns, in a vocabulary small enough for
// a source to handle with one type switch: [Comparison], [In], [IsNull],
// [IsNotNull], [And], [Or] and [Not]. It has SQL's three-valued logic.
//
// String returns it as PushedFilters shows it, such as GreaterThan(price,3.0).
type Filter interface {
	fmt.Stringer
	write(b *strings.Builder)
}

// An Operator is the test that a [Comparison] makes.
type Operator string

// The operators. The last three take a string with no wildcards.
const (
	EqualTo            Operator = "EqualTo"
	EqualNullSafe      Operator = "EqualNullSafe"
	LessThan           Operator = "LessThan"
	LessThanOrEqual    Operator = "LessThanOrEqual"
	GreaterThan        Operator = "GreaterThan"
	GreaterThanOrEqual Operator = "GreaterThanOrEqual"
	StringStartsWith   Operator = "StringStartsWith"
	StringEndsWith     Operator = "StringEndsWith"
	StringContains     Operator = "StringContains"
)

type (
	// Comparison tests a column, on the left, against a constant of the same type.
	Comparison struct {
		Operator Operator
		Column   string
		Value    *expressions.Literal
	}
	// In tests whether a column equals one of the constants, which may include NULL.
	In struct {
		Column string
		Values []*expressions.Literal
	}
	// IsNull keeps the rows in which a column is NULL.
	IsNull struct{ Column string }
	// IsNotNull keeps the rows in which a column is not NULL.
	IsNotNull struct{ Column string }
	// And is true when both filters are.
	And struct{ Left, Right Filter }
	// Or is true when either filter is.
	Or struct{ Left, Right Filter }
	// Not is true when its filter is false.
	Not struct{ Child Filter }
)

func (f Comparison) String() string { return render(f) }
func (f In) String() string         { return render(f) }
func (f IsNull) String() string     { return render(f) }
func (f IsNotNull) String() string  { return render(f) }
func (f And) String() string        { return render(f) }
func (f Or) String() string         { return render(f) }
func (f Not) String() string        { return render(f) }

func render(f Filter) string {
	var b strings.Builder
	f.write(&b)
	return b.String()
}

func (f Comparison) write(b *strings.Builder) {
	fmt.Fprintf(b, "%s(%s,%s)", f.Operator, types.QuoteIfNeeded(f.Column), javaString(f.Value))
}

func (f In) write(b *strings.Builder) {
	values := make([]string, len(f.Values))
	for i, v := range f.Values {
		values[i] = javaString(v)
	}
	slices.Sort(values)
	fmt.Fprintf(b, "In(%s, [%s])", types.QuoteIfNeeded(f.Column), strings.Join(values, ","))
}

func (f IsNull) write(b *strings.Builder) {
	fmt.Fprintf(b, "IsNull(%s)", types.QuoteIfNeeded(f.Column))
}

func (f IsNotNull) write(b *strings.Builder) {
	fmt.Fprintf(b, "IsNotNull(%s)", types.QuoteIfNeeded(f.Column))
}

func (f And) write(b *strings.Builder) { writeCall(b, "And(", f.Left, f.Right) }
func (f Or) write(b *strings.Builder)  { writeCall(b, "Or(", f.Left, f.Right) }
func (f Not) write(b *strings.Builder) { writeCall(b, "Not(", f.Child) }

func writeCall(b *strings.Builder, opening string, operands ...Filter) {
	b.WriteString(opening)
	for i, operand := range operands {
		if i > 0 {
			b.WriteByte(',')
		}
		operand.write(b)
	}
	b.WriteByte(')')
}

// javaString prints a constant as the Java object that Spark hands to a source
// prints itself: a java.sql.Timestamp, a LocalDateTime, a Period or a Duration.
func javaString(lit *expressions.Literal) string {
	text := expressions.String(lit)
	if lit.Value == nil {
		return text
	}
	switch lit.Type.(type) {
	case types.YearMonthIntervalType:
		months := int64(lit.Value.(int32))
		if months == 0 {
			return "P0D"
		}
		return "P" + amount(months/12, "Y") + amount(months%12, "M")
	case types.DayTimeIntervalType:
		return javaDuration(lit.Value.(int64))
	}
	switch lit.Type {
	case types.Timestamp: // It knows only the process's time zone.
		if text = types.Format(lit.Value, lit.Type, time.Local); !strings.Contains(text, ".") {
			return text + ".0"
		}
	case types.TimestampNTZ:
		return javaLocalDateTime(time.UnixMicro(lit.Value.(int64)).UTC())
	}
	return text
}

// javaLocalDateTime leaves out seconds that are zero, and writes a fraction with three or six digits.
func javaLocalDateTime(t time.Time) string {
	text := strings.TrimSuffix(t.Format("2006-01-02T15:04:05.000000"), "000")
	if t.Nanosecond() == 0 {
		return strings.TrimSuffix(strings.TrimSuffix(text, ".000"), ":00")
	}
	return text
}

func javaDuration(micros int64) string {
	const minute = int64(time.Minute / time.Microsecond)
	text := "PT" + amount(micros/minute/60, "H") + amount(micros/minute%60, "M")
	if rest := micros % minute; rest != 0 || micros == 0 {
		seconds := strings.TrimRight(fmt.Sprintf("%.6f", float64(rest)/1e6), "0")
		text += strings.TrimSuffix(seconds, ".") + "S"
	}
	return text
}

func amount(n int64, unit string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprint(n, unit)
}
