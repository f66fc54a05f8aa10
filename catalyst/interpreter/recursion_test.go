package interpreter_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/sqlerr"
)

const (
	upTo5      = "WITH RECURSIVE d(k) AS (SELECT 1 UNION ALL SELECT k + 1 FROM d WHERE k < 5) "
	withoutEnd = "WITH RECURSIVE d(k) AS (SELECT 1 UNION ALL SELECT k FROM d) "
)

func sessionWith(t *testing.T, session *catalyst.Session, setting string) *catalyst.Session {
	t.Helper()
	_, err := query(t.Context(), t, session, "SET "+setting)
	require.NoError(t, err)
	return session
}

func TestARecursionEndsAtItsLimits(t *testing.T) {
	for _, c := range []struct{ setting, sql, class string }{
		{"spark.sql.cteRecursionLevelLimit = 5", upTo5 + "TABLE d", ""},
		{"spark.sql.cteRecursionLevelLimit = 4", upTo5 + "TABLE d", "RECURSION_LEVEL_LIMIT_EXCEEDED"},
		{"spark.sql.cteRecursionRowLimit = 6", upTo5 + "TABLE d", ""},
		{"spark.sql.cteRecursionRowLimit = 5", upTo5 + "TABLE d", "RECURSION_ROW_LIMIT_EXCEEDED"},
		{"spark.sql.cteRecursionRowLimit = 2", upTo5 + "TABLE d LIMIT ALL", ""},
		{"spark.sql.cteRecursionRowLimit = 2", withoutEnd + "TABLE d LIMIT 5", ""},
	} {
		rows, err := query(t.Context(), t, sessionWith(t, catalyst.NewSession(), c.setting), c.sql)
		if assert.Equal(t, c.class, sqlerr.ClassOf(err), c) && err == nil {
			assert.Len(t, rows, 5, c)
		}
	}
}

func TestARecursionWithoutLimitsIsStillBounded(t *testing.T) {
	const noLevelLimit, sql = "spark.sql.cteRecursionLevelLimit = -1", withoutEnd + "SELECT count(*) FROM d LIMIT ALL"

	_, err := query(t.Context(), t, sessionWith(t, smallSession(t), noLevelLimit), sql)
	assert.Equal(t, "UNABLE_TO_ACQUIRE_MEMORY", sqlerr.ClassOf(err))

	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err = query(ctx, t, sessionWith(t, catalyst.NewSession(), noLevelLimit), sql)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}
