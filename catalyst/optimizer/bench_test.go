package optimizer_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/internal/corpus"
	"github.com/treekit/treekit/catalyst/optimizer"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
)

// BenchmarkOptimizeSuite optimizes every query of a suite. Each round has freshly analyzed plans,
// since nodes remember what earlier rules found in them.
func BenchmarkOptimizeSuite(b *testing.B) {
	for _, suite := range corpus.Suites(b) {
		b.Run(suite.Name, func(b *testing.B) {
			session, queries, o := suite.Session(b), suite.Queries(b), optimizer.New()
			b.ReportAllocs()
			for b.Loop() {
				b.StopTimer()
				var analyzed []plans.LogicalPlan
				for _, query := range queries {
					if !strings.HasPrefix(query.Answer, "== Error ==") {
						parsed, err := session.ParsePlan(query.SQL)
						require.NoError(b, err)
						plan, err := session.ExecutePlan(b.Context(), parsed).Analyzed()
						require.NoError(b, err)
						analyzed = append(analyzed, plan)
					}
				}
				if len(analyzed) == 0 {
					b.Skip("the suite has only errors")
				}
				b.StartTimer()
				for _, plan := range analyzed {
					_, err := o.Optimize(rules.NewRun(b.Context()), plan)
					require.NoError(b, err)
				}
			}
		})
	}
}
