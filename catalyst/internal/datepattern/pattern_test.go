package datepattern_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/internal/datepattern"
	"github.com/treekit/treekit/catalyst/sqlerr"
)

func TestFormat(t *testing.T) {
	midnight := time.Date(2023, 7, 9, 0, 0, 5, 120_000_000, time.UTC)
	india := midnight.In(time.FixedZone("+05:30", 19800))
	for _, c := range []struct {
		at            time.Time
		pattern, want string
	}{
		{midnight, "G GGGG y yy yyy yyyyy D M MM MMM MMMM LLL d dd", "AD Anno Domini 2023 23 2023 02023 190 7 07 Jul July Jul 9 09"},
		{midnight, "Q QQ QQQ QQQQ E EEEE F", "3 03 Q3 3rd quarter Sun Sunday 2"},
		{midnight, "a h K k HH m ss S SSSSSS", "AM 12 0 24 00 0 05 1 120000"},
		{midnight, "VV z O X XXX x xxx Z ZZZZ ZZZZZ", "UTC UTC GMT Z Z +00 +00:00 +0000 GMT Z"},
		{india, "VV O OOOO X XXX Z", "+05:30 GMT+5:30 GMT+05:30 +0530 +05:30 +0530"},
		{midnight, "'o''c' '' [yyyy]年", "o'c ' 2023年"},
		{midnight.AddDate(10000, 0, 0), "yyyy", "+12023"},
	} {
		pattern, err := datepattern.ForFormatting(c.pattern)
		require.NoError(t, err)
		got, err := pattern.Format(c.at)
		require.NoError(t, err)
		assert.Equal(t, c.want, got)
	}
}

func TestParse(t *testing.T) {
	const refused = ""
	for _, c := range []struct{ pattern, text, want string }{
		{"yyyyMMdd", "20240105", "2024-01-05T00:00:00Z"},
		{"yMMdd", "20240105", "2024-01-05T00:00:00Z"},
		{"d MMM yy", "5 jan 99", "2099-01-05T00:00:00Z"},
		{"yyyy-DDD", "2024-060", "2024-02-29T00:00:00Z"},
		{"hh:mm a", "12:30 am", "1970-01-01T00:30:00Z"},
		{"h:mm:ss.SSS a", "1:02:03.5 PM", "1970-01-01T13:02:03.5Z"},
		{"yyyy-MM[-dd]", "2024-03", "2024-03-01T00:00:00Z"},
		{"yyyy-MM-dd'T'HHXXX", "2024-01-01T23-05:00", "2024-01-02T04:00:00Z"},
		{"yyyy-MM-dd z", "2024-07-01 PST", "2024-07-01T07:00:00Z"},
		{"yyyy-MM-dd VV", "2024-07-01 PST", refused},
		{"yyyy O", "2024 GMT+8", "2023-12-31T16:00:00Z"},
		{"yyyy XXXXX", "2024 -01:00:30", "2024-01-01T01:00:30Z"},
		{"yyyy VV", "2024 America/Port-au-Prince", "2024-01-01T05:00:00Z"},
		{"yyyy XXX", "2024 +19:00", refused},
		{"yyyy", "+2024", refused},
		{"yyyy-MM-dd", "2024-02-30", refused},
		{"yyyy-MM-dd", "2024-1-5", refused},
		{"yyyy-MM-dd", "2024-01-05 10:00", refused},
		{"yyyy-DDD", "2023-366", refused},
		{"HH", "24", refused},
		{"hh", "13", refused},
	} {
		pattern, err := datepattern.ForParsing(c.pattern)
		require.NoError(t, err)
		got, zone, err := pattern.Parse(c.text, time.UTC)
		if c.want == refused {
			assert.Error(t, err, c.text)
		} else if assert.NoError(t, err, c.text) {
			_, offset := got.In(zone).Zone()
			assert.Equal(t, c.want, got.Add(-time.Duration(offset)*time.Second).Format(time.RFC3339Nano))
		}
	}
}

func TestBadPatterns(t *testing.T) {
	for pattern, want := range map[string]string{
		"YYYY": "PATTERN_RECOGNITION", "ddd": "PATTERN_RECOGNITION", "E": "PATTERN_RECOGNITION",
		"e": "WEEK_BASED_PATTERN", "n": "ILLEGAL_CHARACTER", "Q": "ILLEGAL_CHARACTER",
		"b": "WITH_SUGGESTION", "'a": "WITH_SUGGESTION", "y]": "WITH_SUGGESTION",
	} {
		_, err := datepattern.ForParsing(pattern)
		assert.Contains(t, sqlerr.ClassOf(err), want, pattern)
	}
}

func TestZoneNames(t *testing.T) {
	pattern, err := datepattern.ForFormatting("z, zzzz")
	require.NoError(t, err)
	for region, want := range map[string]string{
		"America/Toronto":  "EDT, Eastern Daylight Time",
		"Asia/Shanghai":    "CST, China Standard Time",
		"Australia/Sydney": "AEST, Australian Eastern Standard Time",
		"Europe/Oslo":      "CEST, Central European Summer Time",
	} {
		zone, err := time.LoadLocation(region)
		require.NoError(t, err)
		got, err := pattern.Format(time.Date(2023, 7, 9, 0, 0, 0, 0, zone))
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestOtherZoneNamesAreRefused(t *testing.T) {
	pattern, err := datepattern.ForParsing("zzzz")
	require.NoError(t, err)
	_, err = pattern.Format(time.Now().In(time.FixedZone("WAT", 3600)))
	assert.Equal(t, "UNSUPPORTED_FEATURE", sqlerr.ClassOf(err))
	_, _, err = pattern.Parse("West Africa Time", time.UTC)
	assert.Equal(t, "UNSUPPORTED_FEATURE", sqlerr.ClassOf(err))
}

// FuzzPattern checks that no pattern and no text causes a panic.
func FuzzPattern(f *testing.F) {
	f.Add("yyyy-MM-dd['T'HH:mm:ss.SSS][zzz]", "2024-01-05T10:11:12.5PST")
	f.Add("G yMMdd hh a XXX OOOO", "AD 20240105 10 PM +02:00 GMT+02:00")
	f.Fuzz(func(t *testing.T, layout, text string) {
		pattern, err := datepattern.ForParsing(layout)
		if err != nil {
			require.NotEmpty(t, sqlerr.ClassOf(err))
			return
		}
		if reading, zone, err := pattern.Parse(text, time.UTC); err == nil {
			require.NotNil(t, zone)
			_, err = pattern.Format(reading)
			require.NoError(t, err)
		}
	})
}
