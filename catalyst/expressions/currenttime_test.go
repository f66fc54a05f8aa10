package expressions_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/types"
)

func TestCurrentTime(t *testing.T) {
	env := expressions.Env{Zone: time.FixedZone("+09:00", 9*3600)}
	now := time.Date(2024, 8, 17, 20, 0, 0, 0, time.UTC)
	for as, want := range map[types.DataType]struct{ printed, value string }{
		types.Date:         {"current_date(Some(+09:00))", "2024-08-18"},
		types.Timestamp:    {"current_timestamp()", "2024-08-18 05:00:00"},
		types.TimestampNTZ: {"localtimestamp(Some(+09:00))", "2024-08-18 05:00:00"},
		types.String:       {"current_timezone()", "+09:00"},
	} {
		call := expressions.NewCurrentTime(as, env)
		assert.Equal(t, want.printed, expressions.String(call))
		assert.Equal(t, want.value, expressions.String(call.At(now, env.Zone)))
	}
}
