package expressions

import (
	"math"
	"time"

	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

const oneDay = 24 * time.Hour

// zoned is the mixin of a function that depends on the session's time zone.
type zoned struct {
	// ZoneID only prints: evaluation takes the zone from its Env.
	ZoneID string
}

func zonedIn(env Env) zoned {
	if env.Zone == nil {
		return zoned{time.Local.String()}
	}
	return zoned{env.Zone.String()}
}

// call writes name(args..., Some(zone)) in a plan, and otherwise leaves the zone out.
func (z zoned) call(p *Printer, name string, args ...Expression) {
	if p.IsPlan() {
		p.Printf("%v(%v, Some(%v))", name, args, z.ZoneID)
	} else {
		p.Call(name, args...)
	}
}

// wallClock returns the time in UTC that reads as t does in its own zone. Calendar arithmetic is done
// on such readings, which know no daylight saving.
func wallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// atWallClock returns the time at which the clocks of near's zone show the reading. Where they show it
// twice, near's offset is kept.
func atWallClock(reading, near time.Time) time.Time {
	_, offset := near.Zone()
	if t := reading.Add(-time.Duration(offset) * time.Second).In(near.Location()); wallClock(t).Equal(reading) {
		return t
	}
	return types.InZone(reading, near.Location())
}

// plusMonths moves a reading by whole months. A day that the new month lacks becomes its last.
func plusMonths(reading time.Time, months int) time.Time {
	first := reading.AddDate(0, months, 1-reading.Day())
	return first.AddDate(0, 0, min(reading.Day(), lastOfMonth(first).Day())-1)
}

func lastOfMonth(t time.Time) time.Time { return t.AddDate(0, 1, -t.Day()) }

// daysSinceMonday is 0 on a Monday and 6 on a Sunday.
func daysSinceMonday(t time.Time) int { return (int(t.Weekday()) + 6) % 7 }

func timestampPlusMonths(timestamp int64, months int32, zone *time.Location) (int64, error) {
	t := types.TimeOfTimestamp(timestamp, zone)
	return checkedTimestamp(atWallClock(plusMonths(wallClock(t), int(months)), t))
}

// timestampPlusMicros adds the whole days on the calendar, and the rest on the time line.
func timestampPlusMicros(timestamp, micros int64, zone *time.Location) (int64, error) {
	t := types.TimeOfTimestamp(timestamp, zone)
	t = atWallClock(wallClock(t).AddDate(0, 0, int(micros/types.MicrosPerDay)), t)
	return checkedTimestamp(t.Add(time.Duration(micros%types.MicrosPerDay) * time.Microsecond))
}

// wallMicrosBetween is the difference between what the zone's clocks show at two timestamps.
func wallMicrosBetween(start, end int64, zone *time.Location) (int64, error) {
	from, to := wallClock(types.TimeOfTimestamp(start, zone)).UnixMicro(), wallClock(types.TimeOfTimestamp(end, zone)).UnixMicro()
	if difference := to - from; (difference < to) == (from > 0) {
		return difference, nil
	}
	return 0, datetimeOverflow()
}

func checkedTimestamp(t time.Time) (int64, error) {
	if t.Before(time.UnixMicro(math.MinInt64)) || t.After(time.UnixMicro(math.MaxInt64)) {
		return 0, datetimeOverflow()
	}
	return t.UnixMicro(), nil
}

func checkedDate(reading time.Time) (int32, error) {
	days := types.DateOf(reading)
	if types.TimeOfDate(days).Year() != reading.Year() {
		return 0, datetimeOverflow()
	}
	return days, nil
}

func datetimeOverflow() error {
	return sqlerr.New("DATETIME_OVERFLOW", "the result lies outside the range of its type")
}
