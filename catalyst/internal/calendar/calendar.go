// Package calendar moves dates and timestamps by months and days, whose lengths vary.
//
// The work is done on readings. A reading is what a clock shows, held as a time in UTC, so it knows no
// daylight saving.
package calendar

import (
	"math"
	"time"

	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// ZoneFor returns the zone in which values of t are read. A timestamp_ntz is a reading already.
func ZoneFor(t types.DataType, session *time.Location) *time.Location {
	if t == types.TimestampNTZ {
		return time.UTC
	}
	return session
}

// Reading returns what the clocks of a zone show at a timestamp.
func Reading(timestamp int64, zone *time.Location) time.Time {
	return types.WallClock(types.TimeOfTimestamp(timestamp, zone))
}

// Adjust returns the time at which the clocks of t's zone show what change makes of their reading at t.
// Where they show that twice, t's offset is kept.
func Adjust(t time.Time, change func(reading time.Time) time.Time) time.Time {
	_, offset := t.Zone()
	reading := change(types.WallClock(t))
	if same := reading.Add(-time.Duration(offset) * time.Second).In(t.Location()); types.WallClock(same).Equal(reading) {
		return same
	}
	return types.InZone(reading, t.Location())
}

// PeriodOf returns the value of any interval type as a Period.
func PeriodOf(interval any) types.Period {
	switch v := interval.(type) {
	case int32:
		return types.Period{Months: v}
	case int64:
		return types.Period{Days: int32(v / types.MicrosPerDay), Micros: v % types.MicrosPerDay}
	}
	return interval.(types.Period)
}

// Add moves a timestamp by the months and then the days on the zone's calendar, where a day may last 23 or
// 25 hours, and then by the microseconds as time that passes.
func Add(timestamp int64, by types.Period, zone *time.Location) (int64, error) {
	t := types.TimeOfTimestamp(timestamp, zone)
	if by.Months != 0 {
		t = Adjust(t, func(reading time.Time) time.Time { return plusMonths(reading, by.Months) })
	}
	if by.Days != 0 {
		t = Adjust(t, func(reading time.Time) time.Time { return reading.AddDate(0, 0, int(by.Days)) })
	}
	return Timestamp(time.Unix(t.Unix()+by.Micros/types.MicrosPerSecond, int64(t.Nanosecond())+by.Micros%types.MicrosPerSecond*1000))
}

// AddToDate moves a date by the months and then the days. It ignores the microseconds.
func AddToDate(date int32, by types.Period) (int32, error) {
	return Date(plusMonths(types.TimeOfDate(date), by.Months).AddDate(0, 0, int(by.Days)))
}

// plusMonths turns a day that the new month lacks into its last.
func plusMonths(reading time.Time, months int32) time.Time {
	first := reading.AddDate(0, int(months), 1-reading.Day())
	return first.AddDate(0, 0, min(reading.Day(), LastOfMonth(first).Day())-1)
}

// LastOfMonth returns the same time of day on the last day of the reading's month.
func LastOfMonth(reading time.Time) time.Time { return reading.AddDate(0, 1, -reading.Day()) }

// Timestamp returns the timestamp of an instant, or an error if there is none.
func Timestamp(t time.Time) (int64, error) {
	if t.Before(time.UnixMicro(math.MinInt64)) || t.After(time.UnixMicro(math.MaxInt64)) {
		return 0, sqlerr.New("DATETIME_OVERFLOW", "a timestamp cannot hold the year %d", t.Year())
	}
	return t.UnixMicro(), nil
}

// Date returns the date of a reading, or an error if there is none.
func Date(reading time.Time) (int32, error) {
	days := types.DateOf(reading)
	if types.TimeOfDate(days).Year() != reading.Year() {
		return 0, sqlerr.New("ARITHMETIC_OVERFLOW", "a date cannot hold the year %d", reading.Year())
	}
	return days, nil
}
