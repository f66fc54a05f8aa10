package types_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// FuzzParsePeriod checks that text is either refused with a class, or read as a period that prints back.
func FuzzParsePeriod(f *testing.F) {
	f.Add("interval 1 year - 2 weeks 1.5 seconds")
	f.Add("1 day 2")
	f.Fuzz(func(t *testing.T, text string) {
		period, _, _, err := types.ParsePeriod(text)
		if err != nil {
			require.Contains(t, sqlerr.ClassOf(err), "INVALID_INTERVAL_FORMAT")
			return
		}
		again, _, _, err := types.ParsePeriod(period.String())
		require.NoError(t, err)
		require.Equal(t, period, again)
	})
}
