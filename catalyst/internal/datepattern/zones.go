package datepattern

import (
	"strings"
	"time"
)

// A namedZone has the names that Java gives to a time and to its summer time, and the region that it takes
// them for when it parses. Go knows the abbreviations in use at each instant, and no full names.
type namedZone struct {
	region string
	// hours is the offset of standard time. It tells China's CST from Chicago's.
	hours       float64
	short, full [2]string
}

func withDaylightTime(region string, hours float64, place string) namedZone {
	var initials string
	for word := range strings.FieldsSeq(place) {
		initials += word[:1]
	}
	return namedZone{region, hours, [2]string{initials + "ST", initials + "DT"}, [2]string{place + " Standard Time", place + " Daylight Time"}}
}

func withSummerTime(region string, hours float64, place string) namedZone {
	return namedZone{region, hours, [2]string{place[:1] + "ET", place[:1] + "EST"},
		[2]string{place + " European Standard Time", place + " European Summer Time"}}
}

var namedZones = []namedZone{
	{"UTC", 0, [2]string{"UTC", "UTC"}, [2]string{"Coordinated Universal Time", "Coordinated Universal Time"}},
	{"Europe/London", 0, [2]string{"GMT", "BST"}, [2]string{"Greenwich Mean Time", "British Summer Time"}},
	{"Pacific/Honolulu", -10, [2]string{"HST", "HDT"}, [2]string{"Hawaii-Aleutian Standard Time", "Hawaii-Aleutian Daylight Time"}},
	{"America/Anchorage", -9, [2]string{"AKST", "AKDT"}, [2]string{"Alaska Standard Time", "Alaska Daylight Time"}},
	withDaylightTime("America/Los_Angeles", -8, "Pacific"),
	withDaylightTime("America/Denver", -7, "Mountain"),
	withDaylightTime("America/Chicago", -6, "Central"),
	withDaylightTime("America/New_York", -5, "Eastern"),
	withDaylightTime("America/Halifax", -4, "Atlantic"),
	{"America/Sao_Paulo", -3, [2]string{"BRT", "BRST"}, [2]string{"Brasilia Standard Time", "Brasilia Summer Time"}},
	withSummerTime("Europe/Lisbon", 0, "Western"),
	withSummerTime("Europe/Paris", 1, "Central"),
	withSummerTime("Europe/Bucharest", 2, "Eastern"),
	withDaylightTime("Asia/Kolkata", 5.5, "India"),
	withDaylightTime("Asia/Shanghai", 8, "China"),
	withDaylightTime("Asia/Tokyo", 9, "Japan"),
	withDaylightTime("Asia/Seoul", 9, "Korean"),
	withDaylightTime("Australia/Sydney", 10, "Australian Eastern"),
	withDaylightTime("Pacific/Auckland", 12, "New Zealand"),
}

func (z namedZone) names(full bool) [2]string {
	if full {
		return z.full
	}
	return z.short
}

// zoneName returns the name of t's zone, or "" if it is not known. As in Java, a zone goes by the names that
// it has today at any time in its history.
func zoneName(t time.Time, full bool) string {
	standard := time.Date(2025, time.January, 15, 0, 0, 0, 0, t.Location())
	if standard.IsDST() {
		standard = standard.AddDate(0, 6, 0)
	}
	abbreviation, offset := standard.Zone()
	for _, zone := range namedZones {
		shares := zone.short[0] == abbreviation && zone.hours*3600 == float64(offset)
		if names := zone.names(full); shares || zone.region == t.Location().String() {
			if t.IsDST() {
				return names[1]
			}
			return names[0]
		}
	}
	switch abbreviation, _ = t.Zone(); {
	case abbreviation == t.Location().String() && strings.ContainsAny(abbreviation, "+-"): // an offset is its own name
		return abbreviation
	case full || strings.ContainsAny(abbreviation, "+-"):
		return ""
	}
	return abbreviation
}

// readZoneName reads one of the known names.
func (s *parser) readZoneName(full bool) bool {
	for _, zone := range namedZones {
		if names := zone.names(full); s.accept(names[1]) || s.accept(names[0]) {
			location, err := time.LoadLocation(zone.region)
			return err == nil && s.setZone(location)
		}
	}
	return false
}
