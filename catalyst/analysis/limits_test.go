package analysis_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/bigsql"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

func countExpressions[N any](plan plans.LogicalPlan) (n int) {
	for range queryplan.AllExpressions[expressions.Expression, N](plan) {
		n++
	}
	return n
}

func width(plan plans.LogicalPlan) int { return len(plan.Output()) }

// distinctRelations counts the relations that share no column with another.
func distinctRelations(plan plans.LogicalPlan) int {
	var columns []*expressions.AttributeReference
	for relation := range treenode.All[*plans.Relation](plan, queryplan.WithSubqueries[expressions.Expression]()) {
		columns = append(columns, relation.Output()[0])
	}
	return expressions.NewAttributeSet(columns...).Len()
}

// largeQueries read t(a INT, b BIGINT) or wide(c0 INT, c1 INT, ...). In the analyzed plan of one of
// size n, measure finds n.
var largeQueries = []struct {
	name    string
	size    int
	sql     func(n int) string
	measure func(plans.LogicalPlan) int
}{
	{"in", 100_000, func(n int) string { return "SELECT a FROM t WHERE b IN (" + bigsql.Repeat(n, "@", ", ") + ")" },
		func(plan plans.LogicalPlan) int {
			filter, _ := treenode.Find(plan, func(*plans.Filter) bool { return true })
			narrow := func(e expressions.Expression) bool { return e.DataType() != types.Long }
			return len(slices.DeleteFunc(slices.Clone(filter.Condition.(*expressions.In).List), narrow))
		}},
	{"or", 10_000, func(n int) string { return "SELECT a FROM t WHERE " + bigsql.Repeat(n, "b = @", " OR ") },
		countExpressions[*expressions.Cast]},
	{"having", 10_000, func(n int) string {
		return "SELECT a FROM t GROUP BY a HAVING " + bigsql.Repeat(n, "sum(b) = @", " OR ")
	},
		countExpressions[*expressions.Cast]},
	{"union all", 1000, func(n int) string { return bigsql.Repeat(n, "SELECT a, b + @ FROM t", " UNION ALL ") }, distinctRelations},
	{"union", 1000, func(n int) string { return bigsql.Repeat(n/2, "SELECT a FROM t UNION SELECT b FROM t", " UNION ") }, distinctRelations},
	{"subqueries", 1000, func(n int) string {
		return "SELECT " + bigsql.Repeat(n, "(SELECT max(b) FROM t WHERE a = c@)", ", ") + " FROM wide"
	}, width},
	{"ctes", 1000, func(n int) string {
		return "WITH " + bigsql.Repeat(n, "t@ AS (SELECT a FROM t)", ", ") + " " + bigsql.Repeat(n, "SELECT a FROM t@", " UNION ALL ")
	}, distinctRelations},
	{"star", 5000, func(int) string { return "SELECT * FROM (SELECT w.* FROM wide w)" }, width},
	{"columns", 5000, func(n int) string { return "SELECT " + bigsql.Repeat(n, "abs(w.C@) + 1L", ", ") + " FROM wide w" }, width},
	{"lateral aliases", 5000, func(n int) string {
		return "SELECT " + bigsql.Repeat(n/2, "c@ AS x@, x@ + 1", ", ") + " FROM wide"
	}, width},
	{"group by", 5000, func(n int) string {
		return "SELECT " + bigsql.Repeat(n, "c@ + 1 AS k@", ", ") + " FROM wide GROUP BY " + bigsql.Repeat(n, "k@", ", ") +
			" ORDER BY " + bigsql.Repeat(n, "max(c@)", ", ")
	}, width},
	{"order by", 5000, func(n int) string { return "SELECT 1 FROM wide ORDER BY " + bigsql.Repeat(n, "c@", ", ") },
		countExpressions[*expressions.SortOrder]},
	{"windows", 5000, func(n int) string {
		return "SELECT " + bigsql.Repeat(n, "sum(c@ + 1) OVER (ORDER BY c0)", ", ") + " FROM wide"
	}, width},
	{"natural join", 5000, func(int) string { return "SELECT * FROM wide a NATURAL FULL JOIN wide b" }, width},
}

func largeSession(t testing.TB, columns int) *catalyst.Session {
	return sessionWith(t, "CREATE TABLE t (a INT, b BIGINT); CREATE TABLE wide ("+bigsql.Repeat(min(columns, 5000), "c@ INT", ", ")+")")
}

func TestLargeQueries(t *testing.T) {
	t.Parallel()
	session := largeSession(t, 5000)
	for _, query := range largeQueries {
		t.Run(query.name, func(t *testing.T) {
			plan := mustAnalyze(t, session, query.sql(query.size))
			assert.Equal(t, query.size, query.measure(plan))
		})
	}
}

// BenchmarkLargeQueries shows, by ns/item at two sizes, how close to linear analysis is.
func BenchmarkLargeQueries(b *testing.B) {
	for _, query := range largeQueries {
		for _, size := range []int{query.size / 10, query.size} {
			b.Run(fmt.Sprintf("%s/%d", query.name, size), func(b *testing.B) {
				session, sql := largeSession(b, size), query.sql(size)
				for b.Loop() {
					mustAnalyze(b, session, sql)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/item")
			})
		}
	}
}

// Each level runs the analyzer on the next, so trying an unresolved one afresh would never end.
func TestDeepSubqueriesThatFail(t *testing.T) {
	t.Parallel()
	session := largeSession(t, 1)
	for _, level := range []string{
		"SELECT a FROM t WHERE abs(a) IN ($)",
		"SELECT a FROM t GROUP BY a HAVING b > 1 AND max(b) IN ($)",
		"WITH u AS (SELECT a + 1L AS a FROM t) SELECT ($) FROM u ORDER BY a",
	} {
		fault := failure(t, session, bigsql.Nest(40, level, "SELECT unknown FROM t"))
		assert.Equal(t, "UNRESOLVED_COLUMN.WITH_SUGGESTION", fault.Class, level)
	}
}

func TestIterationLimit(t *testing.T) {
	t.Parallel()
	session, sql := largeSession(t, 1), bigsql.Nest(120, "SELECT abs(a) AS a FROM ($)", "SELECT a FROM t")
	assert.Equal(t, "MAX_ITERATIONS_EXCEEDED", failure(t, session, sql).Class)

	require.NoError(t, session.Set("spark.sql.analyzer.maxIterations", "200"))
	assert.Equal(t, 121, count[*plans.Project](mustAnalyze(t, session, sql)))
}

// Spark 4.1.2 too resolves the first of these, and runs out of passes on the second.
func TestAChainOfCTEsTakesAPassForEach(t *testing.T) {
	t.Parallel()
	chain := func(n int) string {
		sql := "WITH c0 AS (SELECT 1 AS a)"
		for i := range n {
			sql += fmt.Sprintf(", c%d AS (SELECT a FROM c%d)", i+1, i)
		}
		return sql + fmt.Sprintf(" SELECT * FROM c%d", n)
	}
	session := largeSession(t, 1)
	assert.Equal(t, 96, count[*plans.CTERelationDef](mustAnalyze(t, session, chain(95))))
	assert.Equal(t, "MAX_ITERATIONS_EXCEEDED", failure(t, session, chain(105)).Class)
}

func TestGroupingLimits(t *testing.T) {
	t.Parallel()
	session := largeSession(t, 65)
	grouped := func(kind string, keys int) string {
		return "SELECT count(*) FROM wide GROUP BY " + kind + "(" + bigsql.Repeat(keys, "c@", ", ") + ")"
	}
	expand, _ := treenode.Find(mustAnalyze(t, session, grouped("ROLLUP", 64)), func(*plans.Expand) bool { return true })
	total := expand.Projections[64]
	assert.Equal(t, "-1", expressions.String(total[len(total)-1]), "all 64 bits of the grouping id are set")

	assert.Equal(t, "GROUPING_SIZE_LIMIT_EXCEEDED", failure(t, session, grouped("ROLLUP", 65)).Class)
	assert.Equal(t, "UNSUPPORTED_FEATURE", failure(t, session, grouped("CUBE", 40)).Class)
}
