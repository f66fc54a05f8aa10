package calendar_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/treekit/treekit/catalyst/internal/calendar"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

func TestAdd(t *testing.T) {
	oslo, err := time.LoadLocation("Europe/Oslo")
	require.NoError(t, err)
	for why, c := range map[string]struct {
		start string
		by    types.Period
		want  string
	}{
		"a short month ends early":  {"2024-01-31T12:00:00+01:00", types.Period{Months: 1}, "2024-02-29T12:00:00+01:00"},
		"months come before days":   {"2024-01-30T12:00:00+01:00", types.Period{Months: 1, Days: 2}, "2024-03-02T12:00:00+01:00"},
		"a day keeps the clock":     {"2024-03-30T12:00:00+01:00", types.Period{Days: 1}, "2024-03-31T12:00:00+02:00"},
		"24 hours do not":           {"2024-03-30T12:00:00+01:00", types.Period{Micros: types.MicrosPerDay}, "2024-03-31T13:00:00+02:00"},
		"a skipped time moves on":   {"2024-03-30T02:30:00+01:00", types.Period{Days: 1}, "2024-03-31T03:30:00+02:00"},
		"a repeat keeps the offset": {"2024-10-28T02:30:00+01:00", types.Period{Days: -1}, "2024-10-27T02:30:00+01:00"},
	} {
		start, err := time.Parse(time.RFC3339, c.start)
		require.NoError(t, err)
		got, err := calendar.Add(start.UnixMicro(), c.by, oslo)
		require.NoError(t, err)
		assert.Equal(t, c.want, time.UnixMicro(got).In(oslo).Format(time.RFC3339), why)
	}
}

func TestAddInUTCIsExactOrFails(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		start, by := rapid.Int64().Draw(t, "start"), rapid.Int64().Draw(t, "by")
		got, err := calendar.Add(start, calendar.PeriodOf(by), time.UTC)
		if want, fits := types.NewDecimal(start, 0).Add(types.NewDecimal(by, 0)).Int64(); fits {
			require.NoError(t, err)
			assert.Equal(t, want, got)
		} else {
			assert.Equal(t, "DATETIME_OVERFLOW", sqlerr.ClassOf(err))
		}
	})
}

func TestAddToDateFailsPastTheLastDate(t *testing.T) {
	_, err := calendar.AddToDate(math.MaxInt32, types.Period{Days: 1})
	assert.Equal(t, "ARITHMETIC_OVERFLOW", sqlerr.ClassOf(err))
}
