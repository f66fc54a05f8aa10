package optimizer

import (
	"testing"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/treenode/treetest"
)

// No SQL that the parser reads has a struct's field, so this rule is tested on plans.
func TestSimplifyExtractValueOps(t *testing.T) {
	filter := func(condition expression) logicalPlan {
		return &plans.Filter{Condition: condition, Child: &plans.OneRowRelation{}}
	}
	pair := &expressions.CreateNamedStruct{Names: []string{"x", "y"}, Values: []expression{expressions.Lit(1), expressions.Lit(true)}}
	treetest.Equal(t, filter(expressions.Lit(true)), treetest.Fires(t, SimplifyExtractValueOps, filter(expressions.NewGetStructField(pair, 1))))

	either := expressions.NewIf(expressions.Lit(true), pair, pair)
	treetest.DoesNotFire(t, SimplifyExtractValueOps, filter(expressions.NewGetStructField(either, 1)))
}

func TestExpressionRules(t *testing.T) {
	checkRules(t, []ruleCase{
		{rule: "ReplaceExpressions", sql: "SELECT nvl(a, 0), left(c, 2) FROM t", want: "coalesce(a, 0) AS nvl(a, 0), substring(c, 1, 2) AS left(c, 2)"},
		{rule: "ReplaceExpressions", sql: "SELECT date_part('year', to_date(c)) FROM t", want: "[year(cast(c as date)) AS"},
		{rule: "ReplaceExpressions", sql: "SELECT coalesce(a, 0) FROM t", idle: true},

		{rule: "ComputeCurrentTime", sql: "SELECT now() = current_timestamp() AS same FROM t", want: "[true AS same]"},
		{rule: "ComputeCurrentTime", sql: "SELECT to_date(c) FROM t", idle: true},

		{rule: "SpecialDatetimeValues", sql: "SELECT CAST(' Epoch' AS DATE) AS day FROM t", want: "[1970-01-01 AS day]"},
		{rule: "SpecialDatetimeValues", sql: "SELECT CAST('2024-01-01' AS DATE), CAST(c AS DATE) FROM t", idle: true},

		{rule: "RewriteWithExpression", sql: "SELECT a BETWEEN 1 AND 5 AS x FROM t", want: "[((a >= 1) AND (a <= 5)) AS x]"},
		{rule: "RewriteWithExpression", sql: "SELECT nullif(a * b, 1) FROM t", want: "[(a * b) AS _common_expr_"},
		{rule: "RewriteWithExpression", sql: "SELECT if(a = 0, 0, nullif(1 / a, 1)) FROM t", want: "else if (((1.0 / cast(a as double)) = 1.0)) null else (1.0 / cast(a as double))"},
		{rule: "RewriteWithExpression", sql: "SELECT nullif(sum(a), 0) FROM t", want: "Aggregate [sum(a) AS _aggregateexpression"},
		{rule: "RewriteWithExpression", sql: "SELECT a >= 1 AND a <= 5 FROM t", idle: true},

		{rule: "ConstantFolding", sql: "SELECT a FROM t WHERE a > 1 + 2", want: "(a > 3)"},
		{rule: "ConstantFolding", sql: "SELECT if(a > 0, 1L div 0L, 1L + 1) FROM t", want: "if ((a > 0)) (1 div 0) else 2"},
		{rule: "ConstantFolding", sql: "SELECT size(array(a, b)) AS m, size(map(1, a)) AS n FROM t", want: "[2 AS m, 1 AS n]"},
		{rule: "ConstantFolding", sql: "SELECT size(array(a + b)) FROM t", idle: true},
		{rule: "ConstantFolding", sql: "SELECT a + b, rand(1) FROM t", idle: true},

		{rule: "ConstantPropagation", sql: "SELECT a FROM t WHERE a = 5 AND b > a + 3", want: "(b > 8)"},
		{rule: "ConstantPropagation", sql: "SELECT a FROM t WHERE NOT (a = 5 AND b > a) OR b = 1 OR a > b", idle: true},

		{rule: "FoldablePropagation", sql: "SELECT k + 1 AS x FROM u JOIN (SELECT b, 5 AS k FROM t) ON b = x", want: "6 AS x"},
		{rule: "FoldablePropagation", sql: "SELECT k + 1 FROM t LEFT JOIN (SELECT x, 5 AS k FROM u) ON b = x", idle: true},

		{rule: "ReorderAssociativeOperator", sql: "SELECT (1 + a) + (b + 2) AS x FROM t", want: "[((a + b) + 3) AS x]"},
		{rule: "ReorderAssociativeOperator", sql: "SELECT a * 1 AS x, a * 0 AS y FROM t", want: "[a AS x, (a * 0) AS y]"},
		{rule: "ReorderAssociativeOperator", sql: "SELECT (1D + d) + 2D, a + b FROM t", idle: true},

		{rule: "NullPropagation", sql: "SELECT a + NULL AS x, coalesce(NULL, b, 0, a) AS y FROM t", want: "[null AS x, coalesce(b, 0) AS y]"},
		{rule: "NullPropagation", sql: "SELECT count(id) AS x, count(NULL) AS y FROM range(3)", want: "[count(1) AS x, 0 AS y]"},
		{rule: "NullPropagation", sql: "SELECT count(a), coalesce(max(a), max(b)) FROM t", idle: true},

		{rule: "NullDownPropagation", sql: "SELECT (a > b) IS NULL FROM t", want: "(isnull(a) OR isnull(b))"},
		{rule: "NullDownPropagation", sql: "SELECT (a = b) IS NULL FROM t", idle: true},

		{rule: "ReplaceNullWithFalseInPredicate", sql: "SELECT a FROM t WHERE a NOT IN (1, NULL)", want: "LocalRelation <empty>"},
		{rule: "ReplaceNullWithFalseInPredicate", sql: "SELECT a > 1 AND NULL FROM t", idle: true},

		{rule: "BooleanSimplification", sql: "SELECT (a = 1 AND b = 1) OR (a = 1 AND NOT b > 5) AS x FROM t", want: "[((a = 1) AND ((b = 1) OR (b <= 5))) AS x]"},
		{rule: "BooleanSimplification", sql: "SELECT a = 1 AND b = 2 AND b > 0 AND a = 1 AS x FROM t", want: "[(((a = 1) AND (b = 2)) AND (b > 0)) AS x]"},
		{rule: "BooleanSimplification", sql: "SELECT a > 1 OR a <= 1 AS x FROM t", want: "[(isnotnull(a) OR null) AS x]"},
		{rule: "BooleanSimplification", sql: "SELECT a > 1 AND (a <= 1 OR b = 1), rand(1) < 0.5D AND rand(1) < 0.5D FROM t", idle: true},

		{rule: "SimplifyBinaryComparison", sql: "SELECT a <=> a AS x, (b > 1) = false AS y FROM t", want: "[true AS x, (b <= 1) AS y]"},
		{rule: "SimplifyBinaryComparison", sql: "SELECT a = a, (b > 1) <=> true FROM t", idle: true},

		{rule: "OptimizeIn", sql: "SELECT a IN (1, 1) AS x, b IN (1, 2, 2) AS y FROM t", want: "[(a = 1) AS x, b IN (1,2) AS y]"},
		{rule: "OptimizeIn", sql: "SELECT a IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11) FROM t", want: "a INSET 1,"},
		{rule: "OptimizeIn", sql: "SELECT a IN (1, 2), a IN (b, b) FROM t", idle: true},

		{rule: "OptimizeRand", sql: "SELECT rand(1) < 1 AS x, 0 > rand(1) AS y FROM t", want: "[true AS x, false AS y]"},
		{rule: "OptimizeRand", sql: "SELECT rand(1) > 0, rand(1) < 0.5, randn(1) < 1 FROM t", idle: true},

		{rule: "SimplifyCasts", sql: "SELECT CAST(a AS INT) AS x, CAST(CAST(a AS BIGINT) AS DOUBLE) AS y FROM t", want: "[a AS x, cast(a as double) AS y]"},
		{rule: "SimplifyCasts", sql: "SELECT CAST(CAST(d AS INT) AS DOUBLE) FROM t", idle: true},

		{rule: "UnwrapCastInBinaryComparison", sql: "SELECT a >= 2.5D AS x, 3L = a AS y FROM t", want: "[(a > 2) AS x, (3 = a) AS y]"},
		{rule: "UnwrapCastInBinaryComparison", sql: "SELECT a < 5000000000 AS x, a IN (1, 2, 5000000000) AS y FROM t", want: "[(isnotnull(a) OR null) AS x, a IN (1,2) AS y]"},
		{rule: "UnwrapCastInBinaryComparison", sql: "SELECT to_date(CAST(c AS TIMESTAMP)) > DATE '2024-01-31' FROM t", want: "(cast(c as timestamp) >= 2024-02-01 00:00:00)"},
		{rule: "UnwrapCastInBinaryComparison", sql: "SELECT z > 2.5D, CAST(z AS INT) = 1 FROM v", idle: true},

		{rule: "SimplifyConditionals", sql: "SELECT if(true, a, b) AS x, CASE WHEN false THEN 1 WHEN a > 0 THEN 2 ELSE NULL END AS y FROM t", want: "[a AS x, CASE WHEN (a > 0) THEN 2 END AS y]"},
		{rule: "SimplifyConditionals", sql: "SELECT if(a > 0, true, false) AS x FROM t", want: "[((a > 0) <=> true) AS x]"},
		{rule: "SimplifyConditionals", sql: "SELECT if(rand(1) > 0.5, a, a), if(a > 0, true, NULL) FROM t", idle: true},

		{rule: "PushFoldableIntoBranches", sql: "SELECT 10 - if(a > 0, 1, b) AS x FROM t", want: "[if ((a > 0)) 9 else (10 - b) AS x]"},
		{rule: "PushFoldableIntoBranches", sql: "SELECT if(a > 0, a, b) + 1, if(a > 0, 1, 2) + b FROM t", idle: true},

		{rule: "LikeSimplification", sql: "SELECT c LIKE 'ab%' OR c LIKE '%%ab%' FROM t", want: "(StartsWith(c, ab) OR Contains(c, ab))"},
		{rule: "LikeSimplification", sql: "SELECT c LIKE 'é%é' FROM t", want: "((length(c) >= 2) AND (StartsWith(c, é) AND EndsWith(c, é)))"},
		{rule: "LikeSimplification", sql: "SELECT c LIKE 'a_%', c LIKE 'a/%' ESCAPE '/', c LIKE '%', c LIKE c FROM t", idle: true},

		{rule: "SimplifyCaseConversionExpressions", sql: "SELECT upper(lower(c)) AS x FROM t", want: "[upper(c) AS x]"},
		{rule: "SimplifyCaseConversionExpressions", sql: "SELECT upper(trim(lower(c))) FROM t", idle: true},

		{rule: "CombineConcats", sql: "SELECT concat(concat(c, '-'), c) AS x FROM t", want: "[concat(c, -, c) AS x]"},
		{rule: "CombineConcats", sql: "SELECT concat(upper(concat(c, '-')), c) FROM t", idle: true},

		{rule: "SimplifyDateTimeConversions", sql: "SELECT to_timestamp(date_format(to_timestamp(c, 'yyyy'), 'yyyy'), 'yyyy') FROM t", want: "[gettimestamp(c, yyyy,"},
		{rule: "SimplifyDateTimeConversions", sql: "SELECT to_timestamp(date_format(to_timestamp(c, 'yyyy-MM'), 'yyyy'), 'yyyy') FROM t", idle: true},
	})
}
