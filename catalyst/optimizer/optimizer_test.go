package optimizer

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/conf"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/bigsql"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/treenode"
)

func optimizeWith(t *testing.T, key, value, sql string) string {
	t.Helper()
	settings, err := testSettings().With(key, value)
	require.NoError(t, err)
	plan, _ := execute(t, New().Executor(settings), settings, sql)
	return outline(plan)
}

func TestExcludedRules(t *testing.T) {
	const key, prefix = "spark.sql.optimizer.excludedRules", "org.apache.spark.sql.catalyst.optimizer."
	assert.Equal(t, "Filter (a > (1 + 2)) | v",
		optimizeWith(t, key, prefix+"ConstantFolding, InferFiltersFromConstraints", "SELECT * FROM v WHERE a > 1 + 2"))
	assert.Equal(t, "Aggregate [a, z], [a, z] | v",
		optimizeWith(t, key, prefix+"ReplaceDistinctWithAggregate,EliminateSubqueryAliases", "SELECT DISTINCT * FROM v"),
		"rules that the planner needs run all the same")
}

func TestConstraintPropagationOff(t *testing.T) {
	const key = "spark.sql.constraintPropagation.enabled"
	assert.Equal(t, "Filter (a > 1) | GlobalLimit 5 | LocalLimit 5 | Filter (a > 1) | v",
		optimizeWith(t, key, "false", "SELECT * FROM (SELECT * FROM v WHERE a > 1 LIMIT 5) WHERE a > 1"))
	assert.Equal(t, "LocalRelation <empty>, [a, z]", optimizeWith(t, key, "false", "SELECT * FROM v WHERE false"))
}

func TestARuleThatWasIdleUnderOneSettingRunsUnderAnother(t *testing.T) {
	plan := analyzed(t, "SELECT * FROM t LEFT JOIN u ON b = x WHERE b + x > 1")
	under := func(propagation bool) string {
		settings := testSettings()
		settings.ConstraintPropagation = propagation
		return outline(must(EliminateOuterJoin.Apply(conf.Key.With(rules.NewRun(t.Context()), settings), plan)))
	}
	assert.Contains(t, under(false), "Join LeftOuter")
	assert.Contains(t, under(true), "Join Inner")
}

func TestUserRulesRunInSubqueriesToo(t *testing.T) {
	leastForGreatest := rules.Up[logicalPlan]("MinForMax", "", func(m *expressions.Max) expression { return expressions.NewMin(m.Child) })
	plan, fired := execute(t, New(leastForGreatest).Executor(testSettings()), testSettings(), "SELECT max(a) + (SELECT max(z) FROM v) AS k FROM t")
	assert.Contains(t, fired, "MinForMax")
	assert.Contains(t, outline(plan), "[min(z) AS max(z)]")
	assert.Contains(t, outline(plan), "cast(min(a) as bigint)")
}

func TestEveryRuleIsDocumentedAndRequiredRulesExist(t *testing.T) {
	for _, batch := range New().Batches() {
		for _, rule := range batch.Rules {
			assert.True(t, strings.HasSuffix(rule.Doc, "."), "%s has no sentence for its Doc", rule.Name)
		}
	}
	for _, name := range requiredRules {
		assert.False(t, Excludable(ruleNamed(t, name).Name))
	}
}

func TestOptimizeHonoursCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := New().Optimize(rules.NewRun(ctx), analyzed(t, "SELECT a FROM t"))
	assert.ErrorIs(t, err, context.Canceled)
}

func TestUpdateAttributeNullability(t *testing.T) {
	const join = "SELECT r.id FROM range(3) l LEFT JOIN range(2) r ON l.id = r.id"
	checkRules(t, []ruleCase{
		{rule: "UpdateAttributeNullability", sql: join + " WHERE r.id > 0", want: "Join Inner"},
		{rule: "UpdateAttributeNullability", sql: "SELECT a FROM t", idle: true},
	})
	inner, _ := execute(t, New().Executor(testSettings()), testSettings(), join+" WHERE r.id > 0")
	assert.False(t, inner.Output()[0].IsNullable)
}

func TestConstraints(t *testing.T) {
	for sql, want := range map[string][]string{
		"SELECT * FROM t":                                     nil,
		"SELECT * FROM range(3)":                              {"isnotnull(id)"},
		"SELECT * FROM t WHERE a = b AND a > 1":               {"(a = b)", "(a > 1)", "(b > 1)", "isnotnull(a)", "isnotnull(b)"},
		"SELECT * FROM t WHERE a > rand(1)":                   {"isnotnull(a)"},
		"SELECT * FROM t WHERE NOT (a + 1 IS NOT NULL)":       {"NOT isnotnull((a + 1))"},
		"SELECT a AS k FROM t WHERE a > 1":                    {"(k > 1)", "isnotnull(k)"},
		"SELECT 5 AS k FROM t":                                {"(k <=> 5)", "isnotnull(k)"},
		"SELECT max(a) AS k FROM t WHERE a > 1":               nil,
		"SELECT b, x FROM t JOIN u ON b = x":                  {"(b = x)", "isnotnull(b)", "isnotnull(x)"},
		"SELECT b, x FROM t LEFT JOIN u ON b = x":             nil,
		"SELECT a FROM t WHERE a > 1 GROUP BY ROLLUP (a)":     nil,
		"SELECT b FROM t EXCEPT SELECT x FROM u WHERE x > 1":  nil,
		"SELECT b FROM t INTERSECT SELECT x FROM u WHERE x>1": {"(b > 1)", "isnotnull(b)"},

		"SELECT b FROM t WHERE b < 0 UNION ALL SELECT x FROM u WHERE x > 9": {"isnotnull(b)", "((b < 0) OR (b > 9))"},
	} {
		got := lists.Map(Constraints(analyzed(t, sql)).Slice(), func(e expression) string {
			return idText.ReplaceAllString(expressions.String(e), "")
		})
		assert.ElementsMatch(t, want, got, sql)
	}
}

// largeJoins grow with n, each in a way that a careless rule would take quadratic time or more for.
func largeJoins(n int) map[string]string {
	wide := "(SELECT " + bigsql.Repeat(n, "a + @ AS c@", ", ") + " FROM t LIMIT 9)"
	return map[string]string{
		"columns": "SELECT " + bigsql.Repeat(n, "c@ AS k@", ", ") + " FROM " + wide + " JOIN u ON c1 = x WHERE c0 > 1 ORDER BY k2",
		"unions":  "SELECT * FROM (" + bigsql.Repeat(n/5, "SELECT a, b FROM t WHERE a = @", " UNION ALL ") + ") JOIN u ON b = x",
		"ors":     "SELECT * FROM t JOIN u ON b = x WHERE " + bigsql.Repeat(n, "b = @ AND u.a > @", " OR "),
		"ands":    "SELECT * FROM t JOIN u ON b = x WHERE " + bigsql.Repeat(n, "b <> @", " AND "),
		"in":      "SELECT * FROM t JOIN u ON b = x WHERE b IN (" + bigsql.Repeat(10*n, "@", ", ") + ")",
		"joins":   "SELECT 1 FROM t, " + bigsql.Repeat(n/100, "v v@", ", ") + " WHERE " + bigsql.Repeat(n/100, "b = v@.a", " AND "),
		"renames": "SELECT * FROM (SELECT " + bigsql.Repeat(40, "c@ AS k@", ", ") + " FROM " + wide + " WHERE " + bigsql.Repeat(40, "c@", " + ") + " > 0 LIMIT 3) JOIN u ON k0 = x",
	}
}

func TestLargeJoinsKeepTheirKeys(t *testing.T) {
	for name, sql := range largeJoins(500) {
		t.Run(name, func(t *testing.T) {
			before := analyzed(t, sql)
			after, err := New().Optimize(rules.NewRun(t.Context()), before)
			require.NoError(t, err)
			require.NoError(t, validateRewrite(before, after))
			assert.False(t, treenode.Exists(after, func(j *plans.Join) bool { return j.Condition == nil }), "each join has its keys")
		})
	}
}
