package expressions

import (
	"math"
	"strings"
	"time"

	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// A timeUnit is a number of months or a fixed length, never both. The zero value is no unit.
type timeUnit struct {
	months int
	length time.Duration
}

func (u timeUnit) micros() int64 { return u.length.Microseconds() }

func timeUnitNamed(name string) timeUnit {
	switch strings.ToUpper(name) {
	case "YEAR", "YYYY", "YY":
		return timeUnit{months: 12}
	case "QUARTER":
		return timeUnit{months: 3}
	case "MONTH", "MON", "MM":
		return timeUnit{months: 1}
	case "WEEK":
		return timeUnit{length: 7 * oneDay}
	case "DAY", "DD":
		return timeUnit{length: oneDay}
	case "HOUR":
		return timeUnit{length: time.Hour}
	case "MINUTE":
		return timeUnit{length: time.Minute}
	case "SECOND":
		return timeUnit{length: time.Second}
	case "MILLISECOND":
		return timeUnit{length: time.Millisecond}
	case "MICROSECOND":
		return timeUnit{length: time.Microsecond}
	}
	return timeUnit{}
}

// truncate returns the start of the unit that holds a reading.
func (u timeUnit) truncate(reading time.Time) time.Time {
	if u.months == 0 {
		return reading.Truncate(u.length) // Go's time starts on a Monday, as weeks do
	}
	month := reading.Month() - (reading.Month()-1)%time.Month(u.months)
	return time.Date(reading.Year(), month, 1, 0, 0, 0, 0, time.UTC)
}

// TruncDate is the first day of the week, month, quarter or year that holds a date.
type TruncDate struct {
	Node
	Date, Unit Expression
}

// NewTruncDate returns trunc(date, unit).
func NewTruncDate(date, unit Expression) *TruncDate { return &TruncDate{Date: date, Unit: unit} }

// DataType is date.
func (*TruncDate) DataType() types.DataType { return types.Date }

// InputTypes is a date and a string.
func (*TruncDate) InputTypes() []types.Expected { return []types.Expected{types.Date, types.String} }

// Nullable is true, since any other unit gives NULL.
func (*TruncDate) Nullable() bool { return true }

// PrettyName is trunc.
func (*TruncDate) PrettyName() string { return "trunc" }

// Compile truncates.
func (t *TruncDate) Compile(c *Compiler) Evaluator {
	return Lift2(c, t.Unit, t.Date, func(name string, date int32) any {
		unit := timeUnitNamed(name)
		if unit.months == 0 && unit.length <= oneDay {
			return nil
		}
		return types.DateOf(unit.truncate(types.TimeOfDate(date)))
	})
}

// TruncTimestamp is the start of the unit, from a microsecond to a year, that holds a timestamp.
type TruncTimestamp struct {
	Node
	zoned
	Unit, Timestamp Expression
}

// NewTruncTimestamp returns date_trunc(unit, timestamp).
func NewTruncTimestamp(unit, timestamp Expression, env Env) *TruncTimestamp {
	return &TruncTimestamp{zoned: zonedIn(env), Unit: unit, Timestamp: timestamp}
}

// DataType is timestamp.
func (*TruncTimestamp) DataType() types.DataType { return types.Timestamp }

// InputTypes is a string and a timestamp.
func (*TruncTimestamp) InputTypes() []types.Expected {
	return []types.Expected{types.String, types.Timestamp}
}

// Nullable is true, since an unknown unit gives NULL.
func (*TruncTimestamp) Nullable() bool { return true }

// Print writes date_trunc(unit, timestamp, Some(UTC)).
func (t *TruncTimestamp) Print(p *Printer) { t.call(p, "date_trunc", t.Unit, t.Timestamp) }

// Compile truncates in the session's zone.
func (t *TruncTimestamp) Compile(c *Compiler) Evaluator {
	return TryLift2(c, t.Unit, t.Timestamp, func(name string, micros int64) (any, error) {
		unit, at := timeUnitNamed(name), types.TimeOfTimestamp(micros, c.Zone)
		if unit == (timeUnit{}) {
			return nil, nil
		}
		return checkedTimestamp(atWallClock(unit.truncate(wallClock(at)), at))
	})
}

// unitArithmetic is the mixin of TimestampAdd and TimestampDiff.
type unitArithmetic struct {
	Binary
	zoned
	// Unit is YEAR, QUARTER, MONTH, WEEK, DAY or a shorter unit, as the query spelled it.
	Unit string
}

// IsTotal marks the node as [Total].
func (*unitArithmetic) IsTotal() {}

func (u *unitArithmetic) print(p *Printer, name string) {
	if p.IsPlan() {
		p.Printf("%v(%v, %v, %v, Some(%v))", name, u.Unit, u.Left, u.Right, u.ZoneID)
	} else {
		p.Printf("%v(%v, %v, %v)", name, u.Unit, u.Left, u.Right)
	}
}

func (u *unitArithmetic) unit() (timeUnit, error) {
	unit := timeUnitNamed(strings.TrimSuffix(strings.ToUpper(u.Unit), "OFYEAR"))
	if unit == (timeUnit{}) {
		return unit, sqlerr.New("INVALID_PARAMETER_VALUE.DATETIME_UNIT", "%q is no unit of time", u.Unit)
	}
	return unit, nil
}

// TimestampAdd is the timestamp Left units after Right. It is also date_add with three arguments.
type TimestampAdd struct{ unitArithmetic }

// NewTimestampAdd returns timestampadd(unit, count, timestamp).
func NewTimestampAdd(unit string, count, timestamp Expression, env Env) *TimestampAdd {
	return &TimestampAdd{unitArithmetic{Binary{Left: count, Right: timestamp}, zonedIn(env), unit}}
}

// DataType is timestamp.
func (*TimestampAdd) DataType() types.DataType { return types.Timestamp }

// InputTypes is a bigint and a timestamp.
func (*TimestampAdd) InputTypes() []types.Expected {
	return []types.Expected{types.Long, types.Timestamp}
}

// Print writes timestampadd(DAY, 3, timestamp, Some(UTC)).
func (t *TimestampAdd) Print(p *Printer) { t.print(p, "timestampadd") }

// Compile adds days and longer units on the calendar, and shorter ones as time that passes.
func (t *TimestampAdd) Compile(c *Compiler) Evaluator {
	unit, err := t.unit()
	if err != nil {
		return c.Fail(err)
	}
	return TryLift2(c, t.Left, t.Right, func(count, timestamp int64) (int64, error) {
		within := func(limit int64) bool { return -limit <= count && count <= limit }
		switch {
		case unit.months > 0 && within(math.MaxInt32/int64(unit.months)):
			return timestampPlusMonths(timestamp, int32(int(count)*unit.months), c.Zone)
		case unit.months == 0 && unit.length < oneDay && within(math.MaxInt64/unit.micros()):
			return timestampPlusMicros(timestamp, count*unit.micros(), time.UTC)
		case unit.months == 0 && within(math.MaxInt64/unit.micros()):
			return timestampPlusMicros(timestamp, count*unit.micros(), c.Zone)
		}
		return 0, datetimeOverflow()
	})
}

// TimestampDiff is the number of whole units from Left to Right. It is also datediff with three arguments.
type TimestampDiff struct{ unitArithmetic }

// NewTimestampDiff returns timestampdiff(unit, start, end).
func NewTimestampDiff(unit string, start, end Expression, env Env) *TimestampDiff {
	return &TimestampDiff{unitArithmetic{Binary{Left: start, Right: end}, zonedIn(env), unit}}
}

// DataType is bigint.
func (*TimestampDiff) DataType() types.DataType { return types.Long }

// InputTypes is two timestamps.
func (*TimestampDiff) InputTypes() []types.Expected {
	return []types.Expected{types.Timestamp, types.Timestamp}
}

// Print writes timestampdiff(DAY, start, end, Some(UTC)).
func (t *TimestampDiff) Print(p *Printer) { t.print(p, "timestampdiff") }

// Compile counts on the calendar of the session's zone.
func (t *TimestampDiff) Compile(c *Compiler) Evaluator {
	unit, err := t.unit()
	if err != nil {
		return c.Fail(err)
	}
	return TryLift2(c, t.Left, t.Right, func(start, end int64) (int64, error) {
		if unit.months > 0 {
			from, to := wallClock(types.TimeOfTimestamp(start, c.Zone)), wallClock(types.TimeOfTimestamp(end, c.Zone))
			return int64(wholeMonthsBetween(from, to) / unit.months), nil
		}
		micros, err := wallMicrosBetween(start, end, c.Zone)
		return micros / unit.micros(), err
	})
}

// wholeMonthsBetween counts a month only once the day and the time within it are reached again.
func wholeMonthsBetween(from, to time.Time) int {
	if to.Before(from) {
		return -wholeMonthsBetween(to, from)
	}
	month := timeUnit{months: 1}
	months := (to.Year()-from.Year())*12 + int(to.Month()-from.Month())
	if to.Sub(month.truncate(to)) < from.Sub(month.truncate(from)) {
		months--
	}
	return months
}
