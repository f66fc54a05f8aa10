package expressions

import (
	"time"

	"github.com/treekit/treekit/catalyst/types"
)

// dayShift is the mixin of DateAdd and DateSub.
type dayShift struct{ Binary }

// IsTotal marks the node as [Total].
func (*dayShift) IsTotal() {}

// DataType is date.
func (*dayShift) DataType() types.DataType { return types.Date }

// InputTypes is a date and an integer no wider than an int.
func (*dayShift) InputTypes() []types.Expected {
	return []types.Expected{types.Date, types.OneOf{types.Integer, types.Short, types.Byte}}
}

// NoImplicitCasts keeps a bigint or a fraction from passing as a number of days.
func (*dayShift) NoImplicitCasts() bool { return true }

func (d *dayShift) compile(c *Compiler, sign int32) Evaluator {
	return Lift2(c, d.Left, d.Right, func(date int32, days any) int32 { return date + sign*int32(types.Int64(days)) })
}

// DateAdd is the date Right days after Left.
type DateAdd struct{ dayShift }

// NewDateAdd returns date_add(date, days).
func NewDateAdd(date, days Expression) *DateAdd {
	return &DateAdd{dayShift{Binary{Left: date, Right: days}}}
}

// PrettyName is date_add.
func (*DateAdd) PrettyName() string { return "date_add" }

// Compile adds the days.
func (d *DateAdd) Compile(c *Compiler) Evaluator { return d.compile(c, 1) }

// DateSub is the date Right days before Left.
type DateSub struct{ dayShift }

// NewDateSub returns date_sub(date, days).
func NewDateSub(date, days Expression) *DateSub {
	return &DateSub{dayShift{Binary{Left: date, Right: days}}}
}

// PrettyName is date_sub.
func (*DateSub) PrettyName() string { return "date_sub" }

// Compile subtracts the days.
func (d *DateSub) Compile(c *Compiler) Evaluator { return d.compile(c, -1) }

// monthShift is the mixin of AddMonths and DateAddYMInterval.
type monthShift struct{ Binary }

// IsTotal marks the node as [Total].
func (*monthShift) IsTotal() {}

// DataType is date.
func (*monthShift) DataType() types.DataType { return types.Date }

// Compile keeps the day of the month where the new month has it, and otherwise takes the last.
func (m *monthShift) Compile(c *Compiler) Evaluator {
	return TryLift2(c, m.Left, m.Right, func(date, months int32) (int32, error) {
		return checkedDate(plusMonths(types.TimeOfDate(date), int(months)))
	})
}

// AddMonths is the date Right months after Left.
type AddMonths struct{ monthShift }

// NewAddMonths returns add_months(date, months).
func NewAddMonths(date, months Expression) *AddMonths {
	return &AddMonths{monthShift{Binary{Left: date, Right: months}}}
}

// InputTypes is a date and an int.
func (*AddMonths) InputTypes() []types.Expected { return []types.Expected{types.Date, types.Integer} }

// PrettyName is add_months.
func (*AddMonths) PrettyName() string { return "add_months" }

// DateAddYMInterval is a date plus a year-month interval.
type DateAddYMInterval struct{ monthShift }

// NewDateAddYMInterval returns date + interval.
func NewDateAddYMInterval(date, interval Expression) *DateAddYMInterval {
	return &DateAddYMInterval{monthShift{Binary{Left: date, Right: interval}}}
}

// InputTypes is a date and a year-month interval.
func (*DateAddYMInterval) InputTypes() []types.Expected {
	return []types.Expected{types.Date, types.AnyYearMonthInterval}
}

// Print writes date + interval.
func (d *DateAddYMInterval) Print(p *Printer) { p.Printf("%v + %v", d.Left, d.Right) }

// timestampShift is the mixin of a timestamp plus an interval.
type timestampShift struct{ Binary }

// IsTotal marks the node as [Total].
func (*timestampShift) IsTotal() {}

// DataType is timestamp.
func (*timestampShift) DataType() types.DataType { return types.Timestamp }

// Print writes timestamp + interval.
func (t *timestampShift) Print(p *Printer) { p.Printf("%v + %v", t.Left, t.Right) }

// TimestampAddYMInterval is a timestamp plus a year-month interval.
type TimestampAddYMInterval struct{ timestampShift }

// NewTimestampAddYMInterval returns timestamp + interval.
func NewTimestampAddYMInterval(timestamp, interval Expression) *TimestampAddYMInterval {
	return &TimestampAddYMInterval{timestampShift{Binary{Left: timestamp, Right: interval}}}
}

// InputTypes is a timestamp and a year-month interval.
func (*TimestampAddYMInterval) InputTypes() []types.Expected {
	return []types.Expected{types.Timestamp, types.AnyYearMonthInterval}
}

// Compile keeps the time of day in the session's zone.
func (t *TimestampAddYMInterval) Compile(c *Compiler) Evaluator {
	return TryLift2(c, t.Left, t.Right, func(timestamp int64, months int32) (int64, error) {
		return timestampPlusMonths(timestamp, months, c.Zone)
	})
}

// TimestampAddInterval is a timestamp plus a day-time interval.
type TimestampAddInterval struct{ timestampShift }

// NewTimestampAddInterval returns timestamp + interval.
func NewTimestampAddInterval(timestamp, interval Expression) *TimestampAddInterval {
	return &TimestampAddInterval{timestampShift{Binary{Left: timestamp, Right: interval}}}
}

// InputTypes is a timestamp and a day-time interval.
func (*TimestampAddInterval) InputTypes() []types.Expected {
	return []types.Expected{types.Timestamp, types.AnyDayTimeInterval}
}

// Compile adds whole days on the calendar of the session's zone, where one may last 23 or 25 hours.
func (t *TimestampAddInterval) Compile(c *Compiler) Evaluator {
	return TryLift2(c, t.Left, t.Right, func(timestamp, micros int64) (int64, error) {
		return timestampPlusMicros(timestamp, micros, c.Zone)
	})
}

// DatetimeSub is a date or a timestamp minus an interval. It stands for adding the negated interval.
type DatetimeSub struct{ Inherited }

// NewDatetimeSub returns start - interval, which the replacement computes.
func NewDatetimeSub(start, interval, replacement Expression) *DatetimeSub {
	return &DatetimeSub{Inherited{Parameters: []Expression{start, interval}, Child: replacement}}
}

// Print writes start - interval.
func (d *DatetimeSub) Print(p *Printer) { p.Join(d.Parameters, " - ") }

// LastDay is the last day of a date's month.
type LastDay struct{ Unary }

// IsTotal marks the node as [Total].
func (*LastDay) IsTotal() {}

// NewLastDay returns last_day(date).
func NewLastDay(date Expression) *LastDay { return &LastDay{Unary{Child: date}} }

// DataType is date.
func (*LastDay) DataType() types.DataType { return types.Date }

// InputTypes is one date.
func (*LastDay) InputTypes() []types.Expected { return []types.Expected{types.Date} }

// PrettyName is last_day.
func (*LastDay) PrettyName() string { return "last_day" }

// Compile finds the day.
func (l *LastDay) Compile(c *Compiler) Evaluator {
	return TryLift1(c, l.Child, func(date int32) (int32, error) { return checkedDate(lastOfMonth(types.TimeOfDate(date))) })
}

// DateDiff is the number of days from Right to Left.
type DateDiff struct{ Binary }

// IsTotal marks the node as [Total].
func (*DateDiff) IsTotal() {}

// NewDateDiff returns datediff(end, start).
func NewDateDiff(end, start Expression) *DateDiff { return &DateDiff{Binary{Left: end, Right: start}} }

// DataType is int.
func (*DateDiff) DataType() types.DataType { return types.Integer }

// InputTypes is two dates.
func (*DateDiff) InputTypes() []types.Expected { return []types.Expected{types.Date, types.Date} }

// Compile subtracts.
func (d *DateDiff) Compile(c *Compiler) Evaluator {
	return Lift2(c, d.Left, d.Right, func(end, start int32) int32 { return end - start })
}

// SubtractDates is the interval from Right to Left.
type SubtractDates struct{ Binary }

// IsTotal marks the node as [Total].
func (*SubtractDates) IsTotal() {}

// NewSubtractDates returns end - start.
func NewSubtractDates(end, start Expression) *SubtractDates {
	return &SubtractDates{Binary{Left: end, Right: start}}
}

// DataType is an interval of days.
func (*SubtractDates) DataType() types.DataType {
	return types.DayTimeIntervalType{Start: types.Day, End: types.Day}
}

// InputTypes is two dates.
func (*SubtractDates) InputTypes() []types.Expected { return []types.Expected{types.Date, types.Date} }

// Print writes (end - start).
func (s *SubtractDates) Print(p *Printer) { p.Infix(s.Left, "-", s.Right) }

// Compile subtracts.
func (s *SubtractDates) Compile(c *Compiler) Evaluator {
	return TryLift2(c, s.Left, s.Right, func(end, start int32) (int64, error) {
		return checkedTimestamp(time.Unix(0, 0).UTC().AddDate(0, 0, int(end)-int(start)))
	})
}

// SubtractTimestamps is the interval from Right to Left.
type SubtractTimestamps struct{ Binary }

// IsTotal marks the node as [Total].
func (*SubtractTimestamps) IsTotal() {}

// NewSubtractTimestamps returns end - start.
func NewSubtractTimestamps(end, start Expression) *SubtractTimestamps {
	return &SubtractTimestamps{Binary{Left: end, Right: start}}
}

// DataType is a day-time interval.
func (*SubtractTimestamps) DataType() types.DataType { return types.DayTimeInterval }

// InputTypes is two timestamps.
func (*SubtractTimestamps) InputTypes() []types.Expected {
	return []types.Expected{types.Timestamp, types.Timestamp}
}

// Print writes (end - start).
func (s *SubtractTimestamps) Print(p *Printer) { p.Infix(s.Left, "-", s.Right) }

// Compile subtracts what the clocks of the session's zone show.
func (s *SubtractTimestamps) Compile(c *Compiler) Evaluator {
	return TryLift2(c, s.Left, s.Right, func(end, start int64) (int64, error) {
		return wallMicrosBetween(start, end, c.Zone)
	})
}
