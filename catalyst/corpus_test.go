package catalyst_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/internal/corpus"
	"github.com/treekit/treekit/treenode"
)

const knownDifferences = "testdata/known_differences.txt"

// TestCorpus holds every recorded query to Spark's plans, rules, rows and errors.
// One query runs alone with -run TestCorpus/basics/join_left.
func TestCorpus(t *testing.T) {
	listed, err := os.ReadFile(knownDifferences)
	require.NoError(t, err)
	known := map[string]bool{}
	for line := range strings.Lines(string(listed)) {
		known[strings.TrimSpace(line)] = true
	}
	for _, suite := range corpus.Suites(t) {
		t.Run(suite.Name, func(t *testing.T) {
			t.Parallel()
			session := suite.Session(t, catalyst.WithChecks())
			for _, query := range suite.Queries(t) {
				t.Run(query.Name, func(t *testing.T) {
					t.Parallel()
					for _, check := range corpus.Compare(t.Context(), session, query) {
						if entry := suite.Name + "/" + query.Name + " " + check.Part; known[entry] {
							assert.NotEmpty(t, check.Diff, "%s agrees with Spark now; remove it from %s", entry, knownDifferences)
						} else if check.Diff != "" {
							t.Errorf("%s differs from Spark:\n%s", entry, check.Diff)
						}
					}
				})
			}
		})
	}
}

// BenchmarkPlanSuite takes every query of a suite from its text to one stage's plan.
func BenchmarkPlanSuite(b *testing.B) {
	stages := []struct {
		name  string
		reach func(*catalyst.QueryExecution) (any, error)
	}{
		{"parsed", func(q *catalyst.QueryExecution) (any, error) { return q.Logical(), nil }},
		{"analyzed", func(q *catalyst.QueryExecution) (any, error) { return q.Analyzed() }},
		{"optimized", func(q *catalyst.QueryExecution) (any, error) { return q.OptimizedPlan() }},
		{"physical", func(q *catalyst.QueryExecution) (any, error) { return q.ExecutedPlan() }},
	}
	for _, suite := range corpus.Suites(b) {
		var texts []string
		for _, query := range suite.Queries(b) {
			if !strings.HasPrefix(query.Answer, "== Error ==") {
				texts = append(texts, query.SQL)
			}
		}
		if len(texts) == 0 {
			continue
		}
		session := suite.Session(b)
		for _, stage := range stages {
			b.Run(suite.Name+"/"+stage.name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					for _, text := range texts {
						plan, err := session.ParsePlan(text)
						require.NoError(b, err)
						_, err = stage.reach(session.ExecutePlan(b.Context(), plan))
						require.NoError(b, err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(texts)), "µs/query")
			})
		}
	}
}

func TestPlansExport(t *testing.T) {
	for _, suite := range corpus.Suites(t) {
		session := suite.Session(t)
		for _, query := range suite.Queries(t) {
			plan, err := session.ParsePlan(query.SQL)
			if err != nil {
				continue
			}
			q := session.ExecutePlan(t.Context(), plan)
			analyzed, _ := q.Analyzed()
			executed, _ := q.ExecutedPlan()
			for _, tree := range []any{plan, analyzed, executed} {
				_, err := treenode.ToJSON(tree)
				require.NoError(t, err, query.Name)
			}
		}
	}
}
