package catalyst_test

import (
	"strings"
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

// answer runs a script and returns the rows of its last statement, with bars between values and semicolons between rows.
func answer(t *testing.T, session *catalyst.Session, script string) (string, error) {
	var lines []string
	for plan, err := range session.ParseScript("", script) {
		if err == nil {
			lines, err = corpus.Lines(session.ExecutePlan(t.Context(), plan))
		}
		if err != nil {
			return "", err
		}
	}
	return strings.ReplaceAll(strings.Join(lines, "; "), "\t", "|"), nil
}
