package optimizer

import "testing"

func TestFilterRules(t *testing.T) {
	checkRules(t, []ruleCase{
		{rule: "InferFiltersFromConstraints", sql: "SELECT * FROM t JOIN u ON t.a = x WHERE t.a > 1", want: "Filter ((x > 1) AND isnotnull(x)) | u"},
		{rule: "InferFiltersFromConstraints", sql: "SELECT * FROM t LEFT JOIN u ON t.a = x", want: "Join LeftOuter, (a = x) | t | Filter isnotnull(x) | u"},
		{rule: "InferFiltersFromConstraints", sql: "SELECT * FROM t FULL JOIN u ON t.a = x", idle: true},
		{rule: "InferFiltersFromConstraints", sql: "SELECT * FROM t WHERE a > 1 OR b > 1", idle: true},

		{rule: "PruneFilters", sql: "SELECT * FROM t WHERE false", want: "LocalRelation <empty>"},
		{rule: "PruneFilters", sql: "SELECT * FROM (SELECT * FROM t WHERE a > 1 LIMIT 5) WHERE a > 1", want: "GlobalLimit 5 | LocalLimit 5 | Filter"},
		{rule: "PruneFilters", sql: "SELECT * FROM (SELECT * FROM t WHERE a > 1 LIMIT 5) WHERE a > 2", idle: true},

		{rule: "PushDownPredicates", sql: "SELECT * FROM (SELECT b + 1 AS k FROM t) WHERE k > 2", want: "Filter (isnotnull(b) AND ((b + 1) > 2)) | t"},
		{rule: "PushDownPredicates", sql: "SELECT a, count(*) n FROM t GROUP BY a HAVING a > 1 AND n > 2", want: "Filter (n > 2) | Aggregate [a], [a, count(1) AS n] | Project [a] | Filter"},
		{rule: "PushDownPredicates", sql: "SELECT * FROM (SELECT a FROM t UNION ALL SELECT x FROM u) WHERE a = 1", want: "Filter (isnotnull(x) AND (x = 1)) | u"},
		{rule: "PushDownPredicates", sql: "SELECT * FROM (SELECT a, sum(b) OVER (PARTITION BY a) s FROM t) WHERE a = 1", want: "Filter (isnotnull(a) AND (a = 1)) | t"},
		{rule: "PushDownPredicates", sql: "SELECT * FROM t RIGHT JOIN u ON t.a = x AND b > 1 AND y = 'k'", want: "Join RightOuter, ((y = k) AND (a = x))"},
		{rule: "PushDownPredicates", sql: "SELECT * FROM (SELECT a, rand(1) r FROM t) WHERE a > 1", idle: true},
		{rule: "PushDownPredicates", sql: "SELECT * FROM (SELECT * FROM t LIMIT 3) WHERE a > 1", idle: true},
		{rule: "PushDownPredicates", sql: "SELECT * FROM (SELECT count(*) n FROM t) WHERE rand(1) > 0.5", idle: true},
		{rule: "PushDownPredicates", sql: "SELECT * FROM (SELECT *, sum(b) OVER (PARTITION BY a) s FROM t) WHERE b = 1", want: "Filter (isnotnull(b) AND (b = 1)) | Window"},

		{rule: "PushPredicateThroughNonJoin", alone: true, sql: "SELECT * FROM (SELECT * FROM t ORDER BY b) WHERE a > 1", want: "Filter (a > 1) | t"},
		{rule: "PushPredicateThroughNonJoin", alone: true, sql: "SELECT * FROM t JOIN u WHERE b > 1", idle: true},
		{rule: "PushPredicateThroughJoin", alone: true, sql: "SELECT * FROM t LEFT JOIN u ON t.a = x WHERE b > 1 AND y IS NULL", want: "Filter isnull(y) | Join LeftOuter, (a = x) | Filter (b > 1) | t | u"},
		{rule: "PushPredicateThroughJoin", alone: true, sql: "SELECT * FROM t FULL JOIN u ON b > 1 WHERE x IS NULL", idle: true},

		{rule: "PushExtraPredicateThroughJoin", sql: "SELECT * FROM t JOIN u ON b = 1 AND x = 2 OR b = 3 AND x = 4", want: "Filter ((b = 1) OR (b = 3)) | t | Filter ((x = 2) OR (x = 4)) | u"},
		{rule: "PushExtraPredicateThroughJoin", sql: "SELECT * FROM t JOIN u ON b = 1 OR x = 4", idle: true},
	})
}

func TestProjectionRules(t *testing.T) {
	checkRules(t, []ruleCase{
		{rule: "ColumnPruning", sql: "SELECT b FROM t CROSS JOIN u", want: "Join Cross | Project [b] | t | Project | u"},
		{rule: "ColumnPruning", sql: "SELECT a FROM (SELECT a, max(b) FROM t GROUP BY a)", want: "Aggregate [a], [a] | Project [a] | t"},
		{rule: "ColumnPruning", sql: "SELECT a FROM (SELECT a, rank() OVER (ORDER BY b) FROM t)", want: "Project [a] | t"},
		{rule: "ColumnPruning", sql: "SELECT b FROM t WHERE a > 1", idle: true},
		{rule: "ColumnPruning", sql: "SELECT a FROM (SELECT DISTINCT * FROM v)", alone: true, idle: true},

		{rule: "CollapseProject", sql: "SELECT k * 2 AS n FROM (SELECT a + 1 AS k FROM t)", want: "Project [((a + 1) * 2) AS n] | t"},
		{rule: "CollapseProject", sql: "SELECT n + 1 AS k FROM (SELECT count(*) n FROM t)", want: "Aggregate [(count(1) + 1) AS k]"},
		{rule: "CollapseProject", sql: "SELECT max(k) FROM (SELECT abs(a) AS k FROM t) s GROUP BY k % 2", want: "Project [abs(a) AS k, (abs(a) % 2) AS _groupingexpression] | t"},
		{rule: "CollapseProject", sql: "SELECT k * k FROM (SELECT a + 1 AS k FROM t)", idle: true},
		{rule: "CollapseProject", sql: "SELECT r + 1 FROM (SELECT rand(1) AS r FROM t)", idle: true},

		{rule: "RemoveNoopOperators", sql: "SELECT * FROM (SELECT a + 1 AS k FROM t)", want: "Project [(a + 1) AS k] | t"},
		{rule: "RemoveNoopOperators", sql: "SELECT K FROM (SELECT a + 1 AS k FROM t)", want: "Project [(a + 1) AS K] | t"},
		{rule: "RemoveNoopOperators", sql: "SELECT z, a FROM v", idle: true},
		{rule: "RemoveNoopOperators", sql: "SELECT A, z FROM v", idle: true},

		{rule: "RemoveRedundantAliases", sql: "SELECT a AS a FROM t ORDER BY a", want: "Project [a] | t"},
		{rule: "RemoveRedundantAliases", sql: "SELECT a AS k FROM t", idle: true},
		{rule: "RemoveRedundantAliases", sql: "SELECT a AS a FROM t UNION ALL SELECT x FROM u", idle: true},
	})
}

func TestJoinRules(t *testing.T) {
	checkRules(t, []ruleCase{
		{rule: "ReorderJoin", sql: "SELECT 1 FROM t, u, v WHERE b = v.a AND x = v.a", want: "Join Inner, (x = a) | Project [a] | Join Inner, (b = a)"},
		{rule: "ReorderJoin", sql: "SELECT 1 FROM t JOIN u ON b = x JOIN v ON x = v.a", idle: true},
		{rule: "ReorderJoin", sql: "SELECT /*+ MERGE(u) */ 1 FROM t, u, v WHERE b = v.a AND x = v.a", idle: true},

		{rule: "EliminateOuterJoin", sql: "SELECT * FROM t LEFT JOIN u ON b = x WHERE y = 'k'", want: "Join Inner"},
		{rule: "EliminateOuterJoin", sql: "SELECT * FROM t FULL JOIN u ON b = x WHERE c = 'k'", want: "Join LeftOuter"},
		{rule: "EliminateOuterJoin", sql: "SELECT DISTINCT b FROM t LEFT JOIN u ON b = x", want: "Aggregate [b], [b] | Project [b] | t"},
		{rule: "EliminateOuterJoin", sql: "SELECT c FROM t LEFT JOIN (SELECT DISTINCT x FROM u) ON b = x", want: "Project [c] | t"},
		{rule: "EliminateOuterJoin", sql: "SELECT * FROM t LEFT JOIN u ON b = x WHERE y IS NULL", idle: true},
		{rule: "EliminateOuterJoin", sql: "SELECT count(b) FROM t LEFT JOIN u ON b = x", idle: true},

		{rule: "OptimizeJoinCondition", sql: "SELECT * FROM t JOIN u ON b = x OR x IS NULL AND b IS NULL", want: "Join Inner, (b <=> x)"},
		{rule: "OptimizeJoinCondition", sql: "SELECT * FROM t JOIN u ON b = x OR x IS NULL AND c IS NULL", idle: true},
		{rule: "OptimizeJoinCondition", sql: "SELECT * FROM t JOIN u ON NOT (b = x OR x IS NULL AND b IS NULL)", idle: true},

		{rule: "NormalizeFloatingNumbers", sql: "SELECT * FROM t JOIN t s ON t.d = s.d", want: "(knownfloatingpointnormalized(normalizenanandzero(d)) = knownfloatingpointnormalized("},
		{rule: "NormalizeFloatingNumbers", sql: "SELECT sum(a) OVER (PARTITION BY d) FROM t", want: "[knownfloatingpointnormalized(normalizenanandzero(d))]"},
		{rule: "NormalizeFloatingNumbers", sql: "SELECT * FROM t JOIN t s ON t.d < s.d AND t.a = s.a", idle: true},

		{rule: "PushDownLeftSemiAntiJoin", sql: "SELECT * FROM (SELECT b FROM t UNION ALL SELECT z FROM v) ANTI JOIN u ON b = x", want: "Union false, false | Join LeftAnti"},
		{rule: "PushDownLeftSemiAntiJoin", sql: "SELECT * FROM (SELECT b, count(*) FROM t GROUP BY b) SEMI JOIN u ON b = x", want: "count(1) AS count(1)] | Join LeftSemi"},
		{rule: "PushDownLeftSemiAntiJoin", sql: "SELECT * FROM (SELECT count(*) n FROM t GROUP BY b) SEMI JOIN u ON n = x", idle: true},
		{rule: "PushDownLeftSemiAntiJoin", sql: "SELECT * FROM (SELECT b, count(*) n FROM t GROUP BY b) ANTI JOIN u ON b = x AND n > 1", idle: true},

		{rule: "PushLeftSemiLeftAntiThroughJoin", sql: "SELECT * FROM t CROSS JOIN u SEMI JOIN v ON x = v.a", want: "Join Cross | t | Join LeftSemi"},
		{rule: "PushLeftSemiLeftAntiThroughJoin", sql: "SELECT * FROM t LEFT JOIN u ON b = x ANTI JOIN v ON x = v.a", idle: true},

		{rule: "EliminateResolvedHint", sql: "SELECT /*+ BROADCAST(u) */ * FROM t JOIN u ON b = x", want: "rightHint=(strategy=broadcast)"},
		{rule: "EliminateResolvedHint", sql: "SELECT * FROM t JOIN u ON b = x", idle: true},
	})
}

func TestSetOperationRules(t *testing.T) {
	checkRules(t, []ruleCase{
		{rule: "CombineUnions", sql: "SELECT b FROM t UNION SELECT x FROM u UNION SELECT a FROM v", want: "Union false, false | Project [b] | t | Project [x] | u | Project [a] | v"},
		{rule: "CombineUnions", sql: "SELECT b FROM t UNION SELECT x FROM u UNION ALL SELECT a FROM v", idle: true},
		{rule: "RemoveNoopUnion", sql: "SELECT b FROM t UNION SELECT b FROM t", want: "Aggregate [b], [b] | Project [b] | t"},
		{rule: "RemoveNoopUnion", sql: "SELECT b FROM t UNION ALL SELECT b FROM t", idle: true},
		{rule: "PushProjectionThroughUnion", sql: "SELECT b + 1 AS k FROM (SELECT b FROM t UNION ALL SELECT x FROM u)", want: "Project [(x + 1) AS k] | u"},
		{rule: "PushProjectionThroughUnion", sql: "SELECT b + rand(1) FROM (SELECT b FROM t UNION ALL SELECT x FROM u)", idle: true},

		{rule: "ReplaceDistinctWithAggregate", sql: "SELECT DISTINCT * FROM v", want: "Aggregate [a, z], [a, z] | v"},
		{rule: "ReplaceDistinctWithAggregate", sql: "SELECT count(DISTINCT a) FROM v", idle: true},
		{rule: "ReplaceIntersectWithSemiJoin", sql: "SELECT b FROM t INTERSECT SELECT x FROM u", want: "Join LeftSemi, (b <=> x)"},
		{rule: "ReplaceIntersectWithSemiJoin", sql: "SELECT b FROM t INTERSECT ALL SELECT x FROM u", idle: true},
		{rule: "ReplaceExceptWithAntiJoin", sql: "SELECT b FROM t EXCEPT SELECT x FROM u", want: "Join LeftAnti, (b <=> x)"},
		{rule: "ReplaceExceptWithAntiJoin", sql: "SELECT b FROM t EXCEPT ALL SELECT x FROM u", idle: true},
		{rule: "ReplaceExceptWithFilter", sql: "SELECT b FROM t EXCEPT SELECT b FROM t WHERE b > 1", want: "Filter NOT coalesce((b > 1), false) | t"},
		{rule: "ReplaceExceptWithFilter", sql: "SELECT b FROM t EXCEPT SELECT b FROM t WHERE a > 1", idle: true},
		{rule: "ReplaceExceptWithFilter", sql: "SELECT b AS a FROM t EXCEPT SELECT b AS a FROM t WHERE a > 1", idle: true},
		{rule: "RewriteExceptAll", sql: "SELECT b FROM t EXCEPT ALL SELECT x FROM u", want: "Generate replicaterows(sum, b), [1], false, [b]"},
		{rule: "RewriteExceptAll", sql: "SELECT b FROM t EXCEPT SELECT x FROM u", idle: true},
		{rule: "RewriteIntersectAll", sql: "SELECT b FROM t INTERSECT ALL SELECT x FROM u", want: "Filter ((vcol1_count >= 1) AND (vcol2_count >= 1))"},
		{rule: "RewriteIntersectAll", sql: "SELECT b FROM t INTERSECT SELECT x FROM u", idle: true},
	})
}

func TestLimitAndSortRules(t *testing.T) {
	checkRules(t, []ruleCase{
		{rule: "PushProjectionThroughLimitAndOffset", sql: "SELECT b FROM (SELECT * FROM t LIMIT 3)", want: "LocalLimit 3 | Project [b] | t"},
		{rule: "PushProjectionThroughLimitAndOffset", sql: "SELECT *, rand(1) FROM (SELECT * FROM t LIMIT 3)", idle: true},
		{rule: "LimitPushDown", sql: "SELECT * FROM t LEFT JOIN u ON b = x LIMIT 3", want: "Join LeftOuter, (b = x) | LocalLimit 3 | t"},
		{rule: "LimitPushDown", sql: "SELECT * FROM v UNION ALL SELECT * FROM v LIMIT 3", want: "Union false, false | LocalLimit 3 | v | LocalLimit 3 | v"},
		{rule: "LimitPushDown", sql: "SELECT * FROM t LIMIT 3 OFFSET 2", want: "Offset 2 | LocalLimit 5 | t"},
		{rule: "LimitPushDown", sql: "SELECT DISTINCT * FROM v LIMIT 1", want: "GlobalLimit 1 | LocalLimit 1 | v"},
		{rule: "LimitPushDown", sql: "SELECT * FROM t JOIN u ON b = x LIMIT 3", idle: true},
		{rule: "EliminateLimits", sql: "SELECT * FROM (SELECT * FROM t LIMIT 9) LIMIT 3", want: "GlobalLimit 3 | LocalLimit 3 | t"},
		{rule: "EliminateLimits", sql: "SELECT * FROM t LIMIT 0", want: "LocalRelation <empty>"},
		{rule: "EliminateLimits", sql: "SELECT * FROM range(4) LIMIT 3", idle: true},
		{rule: "EliminateOffsets", sql: "SELECT * FROM range(4) OFFSET 4", want: "LocalRelation <empty>"},
		{rule: "EliminateOffsets", sql: "SELECT * FROM (SELECT * FROM t OFFSET 2) OFFSET 3", want: "Offset 5 | t"},
		{rule: "EliminateOffsets", sql: "SELECT * FROM range(4) OFFSET 3", idle: true},

		{rule: "EliminateSorts", sql: "SELECT sum(z) s FROM (SELECT * FROM v ORDER BY a)", want: "Aggregate [sum(z) AS s] | Project [z] | v"},
		{rule: "EliminateSorts", sql: "SELECT * FROM t ORDER BY 'k', a", want: "Sort [a ASC NULLS FIRST], true"},
		{rule: "EliminateSorts", sql: "SELECT sum(d) FROM (SELECT * FROM t ORDER BY a)", idle: true},
		{rule: "EliminateSorts", sql: "SELECT * FROM (SELECT * FROM t ORDER BY a LIMIT 3) ORDER BY b", idle: true},
		{rule: "RemoveRedundantSorts", sql: "SELECT id AS k FROM range(9) SORT BY k", want: "Project [id AS k] | Range"},
		{rule: "RemoveRedundantSorts", sql: "SELECT * FROM (SELECT * FROM t ORDER BY a) SORT BY b", want: "RepartitionByExpression [a ASC NULLS FIRST] | t"},
		{rule: "RemoveRedundantSorts", sql: "SELECT * FROM range(9) SORT BY id DESC", idle: true},
		{rule: "CollapseRepartition", sql: "SELECT * FROM (SELECT * FROM t DISTRIBUTE BY a) DISTRIBUTE BY b", want: "RepartitionByExpression [b] | t"},
		{rule: "CollapseRepartition", sql: "SELECT * FROM (SELECT * FROM t SORT BY a) DISTRIBUTE BY b", idle: true},
		{rule: "OptimizeRepartition", sql: "SELECT * FROM t DISTRIBUTE BY 'k'", want: "RepartitionByExpression [k], 1"},
		{rule: "OptimizeRepartition", sql: "SELECT * FROM t DISTRIBUTE BY 'k', a", idle: true},
	})
}

func TestAggregateRules(t *testing.T) {
	checkRules(t, []ruleCase{
		{rule: "PullOutGroupingExpressions", sql: "SELECT a + 1 AS k FROM t GROUP BY a + 1", want: "[_groupingexpression AS k] | Project [(a + 1) AS _groupingexpression]"},
		{rule: "PullOutGroupingExpressions", sql: "SELECT a + 1 FROM t GROUP BY a", idle: true},
		{rule: "RemoveLiteralFromGroupExpressions", sql: "SELECT count(*) FROM t GROUP BY 'k'", want: "Aggregate [0], "},
		{rule: "RemoveLiteralFromGroupExpressions", sql: "SELECT count(*) FROM t", idle: true},
		{rule: "RemoveRepetitionFromGroupExpressions", sql: "SELECT count(*) FROM t GROUP BY a, b, a", want: "Aggregate [a, b], "},
		{rule: "RemoveRepetitionFromGroupExpressions", sql: "SELECT count(*) FROM t GROUP BY a, b", idle: true},
		{rule: "RemoveRedundantAggregates", sql: "SELECT max(z) k FROM (SELECT DISTINCT * FROM v)", want: "Aggregate [max(z) AS k] | Project [z] | v"},
		{rule: "RemoveRedundantAggregates", sql: "SELECT DISTINCT a, count(*) FROM t GROUP BY a", want: "count(1)] | Project [a] | t"},
		{rule: "RemoveRedundantAggregates", sql: "SELECT count(z) FROM (SELECT DISTINCT * FROM v)", idle: true},
		{rule: "EliminateDistinct", sql: "SELECT max(DISTINCT a) k FROM t", want: "[max(a) AS k]"},
		{rule: "EliminateDistinct", sql: "SELECT sum(DISTINCT a) k FROM (SELECT DISTINCT a FROM t)", want: "[sum(a) AS k]"},
		{rule: "EliminateDistinct", sql: "SELECT sum(DISTINCT a) FROM (SELECT DISTINCT a, b FROM t)", idle: true},
		{rule: "EliminateAggregateFilter", sql: "SELECT sum(a) FILTER (WHERE true) s, count(a) FILTER (WHERE false) n FROM t", want: "[sum(a) AS s, 0 AS n]"},
		{rule: "EliminateAggregateFilter", sql: "SELECT sum(a) FILTER (WHERE b > 1) FROM t", idle: true},
		{rule: "DecimalAggregates", sql: "SELECT sum(m) FROM t", want: "MakeDecimal(sum(UnscaledValue(m)),17,2)"},
		{rule: "DecimalAggregates", sql: "SELECT avg(m) OVER () FROM t", want: "/ 100.0) as decimal(11,6))"},
		{rule: "DecimalAggregates", sql: "SELECT sum(m * m) FROM t", idle: true},
		{rule: "RewriteDistinctAggregates", sql: "SELECT count(DISTINCT a), sum(DISTINCT b), count(c) FROM t", want: "Expand [[null, null, 0, c], [a, null, 1, null], [null, b, 2, null]]"},
		{rule: "RewriteDistinctAggregates", sql: "SELECT count(DISTINCT a) FILTER (WHERE b > 1) FROM t", want: "Expand [[a, 1, (b > 1)]]"},
		{rule: "RewriteDistinctAggregates", sql: "SELECT count(DISTINCT a), sum(DISTINCT a), count(c) FROM t", idle: true},
	})
}

func TestWindowRules(t *testing.T) {
	const ranked = "SELECT * FROM (SELECT *, rank() OVER (PARTITION BY a ORDER BY z) r FROM v) WHERE "
	checkRules(t, []ruleCase{
		{rule: "CollapseWindow", sql: "SELECT *, min(z) OVER (PARTITION BY a) FROM (SELECT *, max(z) OVER (PARTITION BY a) hi FROM v)", want: "AS hi, min(z) windowspecdefinition"},
		{rule: "CollapseWindow", sql: "SELECT *, min(hi) OVER (PARTITION BY a) FROM (SELECT *, max(z) OVER (PARTITION BY a) hi FROM v)", idle: true},
		{rule: "TransposeWindow", sql: "SELECT max(z) OVER (PARTITION BY a, z), min(z) OVER (PARTITION BY a) FROM v", want: "[a, z] | Window [min(z)"},
		{rule: "TransposeWindow", sql: "SELECT max(z) OVER (PARTITION BY a), min(z) OVER (PARTITION BY a, z) FROM v", idle: true},
		{rule: "EliminateWindowPartitions", sql: "SELECT max(z) OVER (PARTITION BY 'k', a) FROM v", want: "windowspecdefinition(a, specifiedwindowframe"},
		{rule: "EliminateWindowPartitions", sql: "SELECT max(z) OVER (PARTITION BY a) FROM v", idle: true},
		{rule: "OptimizeWindowFunctions", sql: "SELECT first(z) OVER (ORDER BY a ROWS UNBOUNDED PRECEDING) FROM v", want: "nth_value(z, 1, false)"},
		{rule: "OptimizeWindowFunctions", sql: "SELECT first(z) OVER (ORDER BY a ROWS 1 PRECEDING) FROM v", idle: true},
		{rule: "LimitPushDownThroughWindow", sql: "SELECT rank() OVER (ORDER BY a) FROM v LIMIT 3", want: "GlobalLimit 3 | LocalLimit 3 | Sort [a ASC NULLS FIRST], true"},
		{rule: "LimitPushDownThroughWindow", sql: "SELECT percent_rank() OVER (ORDER BY a) FROM v LIMIT 3", idle: true},
		{rule: "InferWindowGroupLimit", sql: ranked + "4 > r", want: "WindowGroupLimit [a], [z ASC NULLS FIRST], rank(z), 3"},
		{rule: "InferWindowGroupLimit", sql: ranked + "r < 1", want: "LocalRelation <empty>"},
		{rule: "InferWindowGroupLimit", sql: ranked + "r > 3", idle: true},
		{rule: "InferWindowGroupLimit", sql: ranked + "r < 5000", idle: true},
	})
}

func TestSmallRelationRules(t *testing.T) {
	const nothing = "(SELECT * FROM u WHERE false)"
	checkRules(t, []ruleCase{
		{rule: "ConvertToLocalRelation", sql: "SELECT k + 1 AS n FROM VALUES (1), (2) s(k) WHERE k > 2", want: "LocalRelation <empty>, [n]"},
		{rule: "ConvertToLocalRelation", sql: "SELECT (SELECT max(a) FROM t) FROM VALUES (1), (2)", idle: true},
		{rule: "PropagateEmptyRelation", sql: "SELECT b FROM t JOIN " + nothing + " ON b = x", want: "LocalRelation <empty>, [b]"},
		{rule: "PropagateEmptyRelation", sql: "SELECT b, y FROM t LEFT JOIN " + nothing + " ON b = x", want: "Project [b, null AS y] | t"},
		{rule: "PropagateEmptyRelation", sql: "SELECT x FROM " + nothing + " UNION ALL SELECT b FROM t", want: "Project [b AS x] | t"},
		{rule: "PropagateEmptyRelation", sql: "SELECT explode(array(x)) AS e FROM " + nothing, want: "LocalRelation <empty>, [e]"},
		{rule: "PropagateEmptyRelation", sql: "SELECT * FROM t FULL JOIN u ON false", idle: true},
		{rule: "OptimizeOneRowPlan", sql: "SELECT sum(DISTINCT a) s FROM (SELECT a, b FROM t LIMIT 1 OFFSET 1) WHERE b > 1 ORDER BY s", want: "Aggregate [sum(a) AS s]"},
		{rule: "OptimizeOneRowPlan", sql: "SELECT * FROM (SELECT * FROM t LIMIT 2) ORDER BY a", idle: true},
		{rule: "EliminateSubqueryAliases", sql: "SELECT b FROM t x", want: "Project [b] | t"},
		{rule: "EliminateSubqueryAliases", sql: "SELECT 1", idle: true},
		{rule: "EliminateView", sql: "SELECT * FROM names", want: "| t"},
		{rule: "EliminateView", sql: "SELECT * FROM t", idle: true},
	})
}
