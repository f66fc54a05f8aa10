package expressions

import (
	"strings"
	"time"

	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// DateField is a number that can be read off a date.
type DateField uint8

// The fields of a GetDateField.
const (
	Year       DateField = iota
	YearOfWeek           // the year to which the ISO week belongs
	Quarter
	Month
	WeekOfYear // by ISO 8601
	DayOfYear
	DayOfMonth
	DayOfWeek // from 1 on Sunday
	WeekDay   // from 0 on Monday
)

var dateFields = [...]struct {
	name string
	read func(time.Time) int
}{
	Year:       {"year", time.Time.Year},
	YearOfWeek: {"yearofweek", func(t time.Time) int { year, _ := t.ISOWeek(); return year }},
	Quarter:    {"quarter", func(t time.Time) int { return (int(t.Month()) + 2) / 3 }},
	Month:      {"month", func(t time.Time) int { return int(t.Month()) }},
	WeekOfYear: {"weekofyear", func(t time.Time) int { _, week := t.ISOWeek(); return week }},
	DayOfYear:  {"dayofyear", time.Time.YearDay},
	DayOfMonth: {"dayofmonth", time.Time.Day},
	DayOfWeek:  {"dayofweek", func(t time.Time) int { return int(t.Weekday()) + 1 }},
	WeekDay:    {"weekday", daysSinceMonday},
}

// GetDateField reads a field of a date.
type GetDateField struct {
	Unary
	Field DateField
}

// IsTotal marks the node as [Total].
func (*GetDateField) IsTotal() {}

// NewGetDateField returns field(date).
func NewGetDateField(field DateField, date Expression) *GetDateField {
	return &GetDateField{Unary{Child: date}, field}
}

// DataType is int.
func (*GetDateField) DataType() types.DataType { return types.Integer }

// InputTypes is one date.
func (*GetDateField) InputTypes() []types.Expected { return []types.Expected{types.Date} }

// PrettyName is the field's, or the alias that the query used.
func (g *GetDateField) PrettyName() string { return CalledAs(g, dateFields[g.Field].name) }

// Compile reads the field.
func (g *GetDateField) Compile(c *Compiler) Evaluator {
	return Lift1(c, g.Child, func(days int32) int32 { return int32(dateFields[g.Field].read(types.TimeOfDate(days))) })
}

// TimeField is a number that can be read off a clock.
type TimeField uint8

// The fields of a GetTimeField.
const (
	Hour TimeField = iota
	Minute
	Second
	SecondWithFraction
)

// secondsType holds the seconds of a minute, to the microsecond.
var secondsType = types.DecimalType{Precision: 8, Scale: 6}

var timeFields = [...]struct {
	name string
	typ  types.DataType
	read func(time.Time) any
}{
	Hour:   {"hour", types.Integer, func(t time.Time) any { return int32(t.Hour()) }},
	Minute: {"minute", types.Integer, func(t time.Time) any { return int32(t.Minute()) }},
	Second: {"second", types.Integer, func(t time.Time) any { return int32(t.Second()) }},
	SecondWithFraction: {"secondwithfraction", secondsType, func(t time.Time) any {
		return types.NewDecimal(int64(t.Second()*1e6+t.Nanosecond()/1e3), 6)
	}},
}

// GetTimeField reads a field of a timestamp, in the session's time zone.
type GetTimeField struct {
	Unary
	zoned
	Field TimeField
}

// IsTotal marks the node as [Total].
func (*GetTimeField) IsTotal() {}

// NewGetTimeField returns field(timestamp).
func NewGetTimeField(field TimeField, timestamp Expression, env Env) *GetTimeField {
	return &GetTimeField{Unary{Child: timestamp}, zonedIn(env), field}
}

// DataType is int, or a decimal for seconds with their fraction.
func (g *GetTimeField) DataType() types.DataType { return timeFields[g.Field].typ }

// InputTypes is one timestamp.
func (*GetTimeField) InputTypes() []types.Expected { return []types.Expected{types.Timestamp} }

// Print writes hour(ts, Some(UTC)).
func (g *GetTimeField) Print(p *Printer) { g.call(p, timeFields[g.Field].name, g.Child) }

// Compile reads the field.
func (g *GetTimeField) Compile(c *Compiler) Evaluator {
	return Lift1(c, g.Child, func(micros int64) any { return timeFields[g.Field].read(types.TimeOfTimestamp(micros, c.Zone)) })
}

var intervalFields = [...]struct {
	name string
	typ  types.DataType
	read func(amount int64) any
}{
	types.Year:   {"years", types.Integer, func(months int64) any { return int32(months / 12) }},
	types.Month:  {"months", types.Byte, func(months int64) any { return int8(months % 12) }},
	types.Day:    {"days", types.Integer, func(micros int64) any { return int32(micros / types.MicrosPerDay) }},
	types.Hour:   {"hours", types.Byte, func(micros int64) any { return int8(micros / types.MicrosPerHour % 24) }},
	types.Minute: {"minutes", types.Byte, func(micros int64) any { return int8(micros / types.MicrosPerMinute % 60) }},
	types.Second: {"seconds", secondsType, func(micros int64) any { return types.NewDecimal(micros%types.MicrosPerMinute, 6) }},
}

// ExtractIntervalPart reads a field of an interval. It has the interval's sign.
type ExtractIntervalPart struct {
	Unary
	Field types.IntervalField
}

// IsTotal marks the node as [Total].
func (*ExtractIntervalPart) IsTotal() {}

// NewExtractANSIIntervalDays returns the whole days of a day-time interval.
func NewExtractANSIIntervalDays(interval Expression) *ExtractIntervalPart {
	return &ExtractIntervalPart{Unary{Child: interval}, types.Day}
}

// DataType is the narrowest type that holds the field.
func (e *ExtractIntervalPart) DataType() types.DataType { return intervalFields[e.Field].typ }

// PrettyName is extractansiintervaldays or the like.
func (e *ExtractIntervalPart) PrettyName() string {
	return "extractansiinterval" + intervalFields[e.Field].name
}

// Compile reads the field.
func (e *ExtractIntervalPart) Compile(c *Compiler) Evaluator {
	return Lift1(c, e.Child, func(amount any) any { return intervalFields[e.Field].read(types.Int64(amount)) })
}

// Extract is extract(field FROM source) or date_part(field, source). It stands for the function that
// reads the field.
type Extract struct{ Inherited }

// NewExtract returns the call. Both arguments must be resolved, and the field a constant string.
func NewExtract(field, source Expression, env Env) (*Extract, error) {
	if !Foldable(field) {
		return nil, sqlerr.New("NON_FOLDABLE_ARGUMENT", "the field to extract must be a constant string")
	}
	value, err := Eval(field, env)
	if err != nil {
		return nil, err
	}
	var reader Expression = Null(types.Double)
	if value != nil {
		name, _ := value.(string)
		if reader = fieldReader(strings.ToUpper(name), source, env); reader == nil {
			return nil, sqlerr.New("INVALID_EXTRACT_FIELD", "%s, of type %s, has no field %s",
				Quoted(source), source.DataType(), Quoted(field))
		}
	}
	return &Extract{Inherited{Parameters: []Expression{field, source}, Child: reader}}, nil
}

// fieldReader returns the expression that reads the named field, or nil if the source has none such.
func fieldReader(name string, source Expression, env Env) Expression {
	unit, isUnit := unitNamed(name)
	switch t := source.DataType().(type) {
	case types.YearMonthIntervalType:
		return intervalFieldReader(source, unit, isUnit && t.Start <= unit && unit <= t.End)
	case types.DayTimeIntervalType:
		return intervalFieldReader(source, unit, isUnit && t.Start <= unit && unit <= t.End)
	}
	switch {
	case isUnit && unit <= types.Day:
		return NewGetDateField([...]DateField{types.Year: Year, types.Month: Month, types.Day: DayOfMonth}[unit], source)
	case isUnit:
		field := [...]TimeField{types.Hour: Hour, types.Minute: Minute, types.Second: SecondWithFraction}[unit]
		return NewGetTimeField(field, source, env)
	}
	switch name {
	case "YEAROFWEEK":
		return NewGetDateField(YearOfWeek, source)
	case "QUARTER", "QTR":
		return NewGetDateField(Quarter, source)
	case "WEEK", "WEEKS", "W":
		return NewGetDateField(WeekOfYear, source)
	case "DOY":
		return NewGetDateField(DayOfYear, source)
	case "DAYOFWEEK", "DOW":
		return NewGetDateField(DayOfWeek, source)
	case "DAYOFWEEK_ISO", "DOW_ISO":
		return NewAdd(NewGetDateField(WeekDay, source), Lit(1))
	}
	return nil
}

func intervalFieldReader(interval Expression, field types.IntervalField, present bool) Expression {
	if !present {
		return nil
	}
	return &ExtractIntervalPart{Unary{Child: interval}, field}
}

// unitNamed knows the fields that intervals share with dates and timestamps.
func unitNamed(name string) (types.IntervalField, bool) {
	switch name {
	case "YEAR", "YEARS", "YR", "YRS", "Y":
		return types.Year, true
	case "MONTH", "MONTHS", "MON", "MONS":
		return types.Month, true
	case "DAY", "DAYS", "D":
		return types.Day, true
	case "HOUR", "HOURS", "HR", "HRS", "H":
		return types.Hour, true
	case "MINUTE", "MINUTES", "MIN", "MINS", "M":
		return types.Minute, true
	case "SECOND", "SECONDS", "SEC", "SECS", "S":
		return types.Second, true
	}
	return 0, false
}

// Print writes FROM between the arguments of a column's name, unless the call was to date_part.
func (e *Extract) Print(p *Printer) {
	if name := CalledAs(e, "extract"); p.IsPlan() || name == "date_part" {
		p.Call(name, e.Parameters...)
	} else {
		p.Printf("%v(%v FROM %v)", name, e.Parameters[0], e.Parameters[1])
	}
}
