package optimizer

import "testing"

func TestSubqueryRules(t *testing.T) {
	checkRules(t, []ruleCase{
		{rule: "OptimizeSubqueries", sql: "SELECT a FROM t WHERE a IN (SELECT x FROM u WHERE 1 = 1 ORDER BY y)", want: "Project [x] | u"},
		{rule: "OptimizeSubqueries", sql: "SELECT a FROM t WHERE a IN (1, 2)", idle: true},

		{rule: "OptimizeOneRowRelationSubquery", sql: "SELECT (SELECT n + 1 FROM (SELECT t.a AS n)) AS m FROM t", want: "Project [(a + 1) AS m] | t"},
		{rule: "OptimizeOneRowRelationSubquery", sql: "SELECT (SELECT 1 WHERE rand(1) > 0.5) FROM t", idle: true},

		{rule: "PullupCorrelatedPredicates", alone: true, want: "exists [a && (x = a)] | Project [1 AS 1, x] | u",
			sql: "SELECT b FROM t WHERE EXISTS (SELECT 1 FROM u WHERE x = t.a)"},
		// An inequality cannot rise past an aggregate, so the subquery is joined with the outer values.
		{rule: "PullupCorrelatedPredicates", alone: true, want: "Aggregate [a], [max(x) AS max(x), a] | Filter (x < a) | DomainJoin [a], Inner | u",
			sql: "SELECT (SELECT max(x) FROM u WHERE x < t.a) FROM t"},
		{rule: "PullupCorrelatedPredicates", want: "Filter (rn <= 1) | Window [row_number() windowspecdefinition(x, y ASC NULLS FIRST",
			sql: "SELECT (SELECT y FROM u WHERE x = t.a + 1 ORDER BY y LIMIT 1) FROM t"},
		{rule: "PullupCorrelatedPredicates", want: "Filter (0 = if (isnull(alwaysTrue)) 0 else count(1)) | Join LeftOuter, (x = a)",
			sql: "SELECT b FROM t WHERE 0 IN (SELECT count(*) FROM u WHERE x = t.a)"},
		{rule: "PullupCorrelatedPredicates", want: "Join LeftSemi, (a <=> a)",
			sql: "SELECT b FROM t WHERE EXISTS (SELECT x FROM u WHERE x = t.a UNION ALL SELECT a FROM v)"},
		{rule: "PullupCorrelatedPredicates", sql: "SELECT b FROM t WHERE a IN (SELECT x FROM u WHERE x = u.a)", idle: true},

		{rule: "RewriteCorrelatedScalarSubquery", want: "Project [max(y) AS m] | Join LeftOuter, (x = a)",
			sql: "SELECT (SELECT max(y) FROM u WHERE x = t.a) AS m FROM t"},
		{rule: "RewriteCorrelatedScalarSubquery", want: "Project [if (isnull(alwaysTrue)) 1 else n AS m]",
			sql: "SELECT (SELECT count(*) + 1 AS n FROM u WHERE x = t.a) AS m FROM t"},
		// With GROUP BY the subquery has no row for a missing group, so NULL is right.
		{rule: "RewriteCorrelatedScalarSubquery", want: "Project [n AS m] | Join LeftOuter",
			sql: "SELECT (SELECT count(*) AS n FROM u WHERE x = t.a GROUP BY x) AS m FROM t"},
		{rule: "RewriteCorrelatedScalarSubquery", sql: "SELECT (SELECT y FROM u WHERE x = t.a) FROM t", want: "Join LeftSingle, (x = a)"},
		{rule: "RewriteCorrelatedScalarSubquery", sql: "SELECT (SELECT max(y) FROM u) FROM t", idle: true},

		{rule: "RewritePredicateSubquery", sql: "SELECT b FROM t WHERE b IN (SELECT x FROM u)", want: "Join LeftSemi, (b = x)"},
		{rule: "RewritePredicateSubquery", sql: "SELECT b FROM t WHERE b NOT IN (SELECT x FROM u)", want: "Join LeftAnti, ((b = x) OR isnull((b = x)))"},
		{rule: "RewritePredicateSubquery", want: "Filter ((b = 1) OR exists) | Join ExistenceJoin(exists), (x = b)",
			sql: "SELECT b FROM t WHERE b = 1 OR EXISTS (SELECT * FROM u WHERE x = b)"},
		{rule: "RewritePredicateSubquery", sql: "SELECT b IN (SELECT x FROM u) AS m, count(*) FROM t GROUP BY b", want: "first(exists, false) AS m"},
		{rule: "RewritePredicateSubquery", sql: "SELECT max(b) IN (SELECT x FROM u) FROM t", want: "Join ExistenceJoin(exists), (_aggregateexpression = x)"},
		{rule: "RewritePredicateSubquery", want: "Join LeftOuter, (exists AND (a = a)) | Join ExistenceJoin(exists), (b = x)",
			sql: "SELECT b, z FROM t LEFT JOIN v ON t.a = v.a AND b IN (SELECT x FROM u)"},
		{rule: "RewritePredicateSubquery", sql: "SELECT b FROM t WHERE EXISTS (SELECT * FROM u)", idle: true},

		{rule: "RewriteNonCorrelatedExists", want: "Filter isnotnull(scalar-subquery []) | GlobalLimit 1 | LocalLimit 1 | Project [1 AS col] | u",
			sql: "SELECT b FROM t WHERE EXISTS (SELECT * FROM u)"},
		{rule: "RewriteNonCorrelatedExists", sql: "SELECT b FROM t WHERE EXISTS (SELECT * FROM u WHERE x = b)", idle: true},

		{rule: "MergeScalarSubqueries", want: "Project [named_struct(lo, lo, hi, hi) AS mergedValue] | Aggregate [min(x) AS lo, max(a) AS hi]",
			sql: "SELECT (SELECT min(x) AS lo FROM u WHERE y = 'k'), (SELECT max(a) AS hi FROM u WHERE y = 'k')"},
		{rule: "MergeScalarSubqueries", sql: "SELECT (SELECT min(x) FROM u WHERE a = 1), (SELECT max(x) FROM u WHERE a = 2)", idle: true},
		// The greatest string needs a sort, which the least number is better off without.
		{rule: "MergeScalarSubqueries", sql: "SELECT (SELECT min(x) FROM u), (SELECT max(y) FROM u)", idle: true},
	})
}
