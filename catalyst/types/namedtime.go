package types

import (
	"strings"
	"time"
)

var daysFromToday = map[string]int32{"now": 0, "today": 0, "yesterday": -1, "tomorrow": 1}

// TimeNamed returns the date or the timestamp that epoch, now, today, yesterday or tomorrow stands for.
func TimeNamed(word string, t DataType, zone *time.Location) (value any, ok bool) {
	word = strings.ToLower(strings.TrimSpace(word))
	if word == "epoch" {
		return Zero(t), true
	}
	days, ok := daysFromToday[word]
	if !ok {
		return nil, false
	}
	now := time.Now().In(zone)
	if t == TimestampNTZ {
		now, zone = WallClock(now), time.UTC
	}
	switch day := DateOf(now) + days; {
	case t == Date:
		return day, true
	case word == "now":
		return TimestampOf(now), true
	default:
		return startOfDate(day, zone), true
	}
}
