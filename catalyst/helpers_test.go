package catalyst_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/internal/corpus"
)

const prelude = `
SET spark.sql.session.timeZone = UTC;
CREATE TABLE t (a INT, b STRING, c DECIMAL(5,2));
INSERT INTO t VALUES (1, 'x', 2.5);
CREATE VIEW v AS SELECT a FROM t;
CREATE TEMP VIEW tv AS SELECT a FROM v;
CREATE DATABASE d;
CREATE TABLE d.t (a INT);`

func prepared(t *testing.T) *catalyst.Session {
	session := catalyst.NewSession(catalyst.WithChecks())
	require.NoError(t, session.Exec(t.Context(), prelude))
	return session
}

func answer(t *testing.T, session *catalyst.Session, script string) (string, error) {
	return corpus.LastRows(t.Context(), session, script)
}
