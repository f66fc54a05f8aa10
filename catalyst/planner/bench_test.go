package planner_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/internal/corpus"
)

// BenchmarkPlanning takes every query of a suite from a freshly optimized plan to its executed plan.
func BenchmarkPlanning(b *testing.B) {
	for _, suite := range corpus.Suites(b) {
		b.Run(suite.Name, func(b *testing.B) {
			session, queries := suite.Session(b), suite.Queries(b)
			b.ReportAllocs()
			for b.Loop() {
				b.StopTimer()
				var optimized []*catalyst.QueryExecution
				for _, query := range queries {
					if execution, err := session.SQL(b.Context(), query.SQL); err == nil {
						if _, err := execution.OptimizedPlan(); err == nil {
							optimized = append(optimized, execution)
						}
					}
				}
				b.StartTimer()
				for _, execution := range optimized {
					_, err := execution.ExecutedPlan()
					require.NoError(b, err)
				}
			}
		})
	}
}
