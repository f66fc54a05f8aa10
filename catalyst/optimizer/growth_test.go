package optimizer_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/internal/bigsql"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/types"
)

// largeQueries read t(a INT, b INT, s STRING).
var largeQueries = []struct {
	name string
	size int
	sql  func(n int) string
}{
	{"sum", 1000, func(n int) string { return "SELECT " + bigsql.Repeat(n, "a + @", " + ") + " AS r FROM t" }},
	{"difference", 1000, func(n int) string {
		return "SELECT " + bigsql.Repeat(n, "sum(a + @)", " - ") + " AS r FROM t GROUP BY " + bigsql.Repeat(n, "b", " - ")
	}},
	{"or", 2000, func(n int) string { return "SELECT a FROM t WHERE " + bigsql.Repeat(n, "(a = @ AND b = ^)", " OR ") }},
	{"not or", 2000, func(n int) string { return "SELECT a FROM t WHERE NOT (" + bigsql.Repeat(n, "a = @", " OR ") + ")" }},
	{"and", 2000, func(n int) string { return "SELECT a FROM t WHERE " + bigsql.Repeat(n, "a <> @", " AND ") }},
	{"in", 10_000, func(n int) string { return "SELECT a FROM t WHERE a IN (" + bigsql.Repeat(n, "@", ", ") + ")" }},
	{"case", 2000, func(n int) string {
		return "SELECT a FROM t WHERE CASE " + bigsql.Repeat(n, "WHEN a = @ THEN ^", " ") + " END = 3"
	}},
	{"columns", 2000, func(n int) string {
		return "SELECT * FROM (SELECT " + bigsql.Repeat(n, "a + @ AS c@", ", ") + " FROM t) WHERE c1 > 0 ORDER BY c2"
	}},
	{"unions", 300, func(n int) string { return bigsql.Repeat(n, "SELECT a FROM t WHERE b = @", " UNION ") }},
	{"joins", 100, func(n int) string {
		return "SELECT t0.a FROM t t0, " + bigsql.Repeat(n, "t t^", ", ") + " WHERE " + bigsql.Repeat(n, "t@.b = t^.a", " AND ")
	}},
	{"scalar subqueries", 200, func(n int) string { return "SELECT " + bigsql.Repeat(n, "(SELECT max(a) FROM t WHERE b = @)", ", ") }},
}

func sessionWithTable(t testing.TB) *catalyst.Session {
	session := catalyst.NewSession()
	require.NoError(t, session.Exec(t.Context(), "CREATE TABLE t (a INT, b INT, s STRING); INSERT INTO t VALUES (3, 4, 'naïve')"))
	return session
}

func analyzedExecution(t testing.TB, session *catalyst.Session, sql string, opts ...rules.RunOption) *catalyst.QueryExecution {
	parsed, err := session.ParsePlan(sql)
	require.NoError(t, err)
	q := session.ExecutePlan(t.Context(), parsed, opts...)
	require.NoError(t, q.Start())
	return q
}

// Allocation stands in for time, since a busy machine does not change it. Quadratic work would take a
// hundred times as much.
func TestTenTimesTheQueryTakesAboutTenTimesTheWork(t *testing.T) {
	session := sessionWithTable(t)
	for _, query := range largeQueries {
		for name, opts := range map[string][]rules.RunOption{"pruned": nil, "unpruned": {rules.WithoutPruning()}} {
			t.Run(query.name+"/"+name, func(t *testing.T) {
				allocated := func(size int) uint64 {
					q := analyzedExecution(t, session, query.sql(size), opts...)
					var before, after runtime.MemStats
					runtime.ReadMemStats(&before)
					_, err := q.OptimizedPlan()
					runtime.ReadMemStats(&after)
					require.NoError(t, err)
					return after.TotalAlloc - before.TotalAlloc
				}
				assert.Less(t, allocated(query.size), 35*allocated(query.size/10))
			})
		}
	}
}

// The definition of each of these writes its argument twice, which doubles the plan at each level.
func TestNestedDefinitionsStaySmall(t *testing.T) {
	session := sessionWithTable(t)
	nested := func(text, core string) string { return bigsql.Nest(60, text, core) }
	for sql, want := range map[string]types.Row{
		nested("right($, b)", "s"):                         {"aïve"},
		"right(" + nested("right($, 9)", "s") + ", a - b)": {""},
		nested("length(right(s, $))", "a"):                 {int32(3)},
		nested("right($, b)", "nullif(s, s)"):              {nil},
		nested("if($ BETWEEN 1 AND 3, b, a)", "a"):         {int32(3)},
		nested("if(a = 0, 0, nullif($ + 1, 0))", "a"):      {int32(63)},
	} {
		rows, err := analyzedExecution(t, session, "SELECT "+sql+" AS r FROM t").Collect()
		require.NoError(t, err, sql)
		assert.Equal(t, []types.Row{want}, rows, sql)
	}
}

// BenchmarkLargeQueries shows, by ns/item at two sizes, how close to linear optimization is.
func BenchmarkLargeQueries(b *testing.B) {
	session := sessionWithTable(b)
	for _, query := range largeQueries {
		for _, size := range []int{query.size / 2, 5 * query.size} {
			b.Run(fmt.Sprintf("%s/%d", query.name, size), func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					q := analyzedExecution(b, session, query.sql(size))
					b.StartTimer()
					_, err := q.OptimizedPlan()
					require.NoError(b, err)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/item")
			})
		}
	}
}
