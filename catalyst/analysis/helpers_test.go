package analysis_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/corpus"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

// analyze takes a query to its analyzed plan.
func analyze(t testing.TB, session *catalyst.Session, sql string) (plans.LogicalPlan, error) {
	t.Helper()
	plan, err := session.ParsePlan(sql)
	if err != nil {
		return nil, err
	}
	return session.ExecutePlan(t.Context(), plan).Analyzed()
}

func mustAnalyze(t testing.TB, session *catalyst.Session, sql string) plans.LogicalPlan {
	t.Helper()
	plan, err := analyze(t, session, sql)
	require.NoError(t, err)
	return plan
}

// failure returns the error of a query that must not pass analysis.
func failure(t testing.TB, session *catalyst.Session, sql string) *sqlerr.Error {
	t.Helper()
	_, err := analyze(t, session, sql)
	fault, ok := errors.AsType[*sqlerr.Error](err)
	require.True(t, ok, "want a *sqlerr.Error, got %v", err)
	return fault
}

// sessionWith returns a session, not in check mode, that has run a script.
func sessionWith(t testing.TB, script string, opts ...catalyst.Option) *catalyst.Session {
	t.Helper()
	session := catalyst.NewSession(opts...)
	require.NoError(t, session.Exec(t.Context(), script))
	return session
}

func rowsOf(t testing.TB, session *catalyst.Session, plan plans.LogicalPlan) []string {
	t.Helper()
	lines, err := corpus.Lines(session.ExecutePlan(t.Context(), plan))
	require.NoError(t, err)
	return lines
}

func count[N any](plan plans.LogicalPlan) (n int) {
	for range treenode.All[N](plan, queryplan.WithSubqueries[expressions.Expression]()) {
		n++
	}
	return n
}
