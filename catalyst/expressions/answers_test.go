package expressions_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/internal/corpus"
	"github.com/treekit/treekit/catalyst/sqlerr"
)

// answer is what Spark 4.1.2 gives for SELECT sql: its column, and its sorted values or its error's class.
type answer struct{ sql, column, values string }

func checkAnswers(t *testing.T, answers []answer) {
	t.Helper()
	session := catalyst.NewSession(catalyst.WithChecks())
	_, err := session.SQL(t.Context(), "SET TIME ZONE 'UTC'")
	require.NoError(t, err)
	for _, want := range answers {
		got, err := answerOf(t, session, want.sql)
		if err != nil {
			got = answer{want.sql, "", sqlerr.ClassOf(err)}
		}
		assert.Equal(t, want, got, err)
	}
}

func answerOf(t *testing.T, session *catalyst.Session, sql string) (answer, error) {
	t.Helper()
	query, err := session.SQL(t.Context(), "SELECT "+sql)
	if err != nil {
		return answer{}, err
	}
	schema, err := query.Schema()
	if err != nil {
		return answer{}, err
	}
	values, err := corpus.Lines(query)
	column := schema.Fields[0]
	slices.Sort(values)
	return answer{sql, column.Name + ": " + column.Type.String(), strings.Join(values, " ")}, err
}

func TestCastsAnswerAsInSpark(t *testing.T) {
	checkAnswers(t, []answer{
		{"CAST(' 12 ' AS INT)", "CAST( 12  AS INT): int", "12"},
		{"CAST('1.5' AS INT)", "", "CAST_INVALID_INPUT"},
		{"CAST(300 AS TINYINT)", "", "CAST_OVERFLOW"},
		{"TRY_CAST(300 AS TINYINT)", "TRY_CAST(300 AS TINYINT): tinyint", "NULL"},
		{"CAST(-1.9 AS INT)", "CAST(-1.9 AS INT): int", "-1"},
		{"CAST(1.25D AS DECIMAL(2,1))", "CAST(1.25 AS DECIMAL(2,1)): decimal(2,1)", "1.3"},
		{"CAST(100 AS DECIMAL(2,0))", "", "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION"},
		{"CAST(1e19 AS BIGINT)", "", "CAST_OVERFLOW"},
		{"CAST(16777217L AS FLOAT)", "CAST(16777217 AS FLOAT): float", "1.6777216E7"},
		{"CAST(true AS DOUBLE)", "CAST(true AS DOUBLE): double", "1.0"},
		{"CAST(0.0 AS BOOLEAN)", "CAST(0.0 AS BOOLEAN): boolean", "false"},
		{"CAST(DATE '2024-02-09' AS TIMESTAMP)", "CAST(DATE '2024-02-09' AS TIMESTAMP): timestamp", "2024-02-09 00:00:00"},
		{"CAST(TIMESTAMP '2024-02-09 23:00:00' AS DATE)", "CAST(TIMESTAMP '2024-02-09 23:00:00' AS DATE): date", "2024-02-09"},
		{"CAST(TIMESTAMP '1970-01-01 00:00:01.5' AS DOUBLE)", "CAST(TIMESTAMP '1970-01-01 00:00:01.5' AS DOUBLE): double", "1.5"},
		{"CAST(TIMESTAMP '1969-12-31 23:59:59.5' AS BIGINT)", "CAST(TIMESTAMP '1969-12-31 23:59:59.5' AS BIGINT): bigint", "-1"},
		{"CAST(TIMESTAMP_NTZ '2024-02-09 01:00:00' AS TIMESTAMP)", "CAST(TIMESTAMP_NTZ '2024-02-09 01:00:00' AS TIMESTAMP): timestamp", "2024-02-09 01:00:00"},
		{"CAST(1.5 AS TIMESTAMP)", "CAST(1.5 AS TIMESTAMP): timestamp", "1970-01-01 00:00:01.5"},
		{"CAST(1.5D AS TIMESTAMP)", "CAST(1.5 AS TIMESTAMP): timestamp", "1970-01-01 00:00:01.5"},
		{"CAST(60 AS TIMESTAMP)", "CAST(60 AS TIMESTAMP): timestamp", "1970-01-01 00:01:00"},
		{"CAST(double('NaN') AS TIMESTAMP)", "", "CAST_INVALID_INPUT"},
		{"CAST(INTERVAL '1 02' DAY TO HOUR AS INT)", "CAST(INTERVAL '1 02' DAY TO HOUR AS INT): int", "26"},
		{"CAST(INTERVAL '1.5' SECOND AS DECIMAL(3,2))", "CAST(INTERVAL '01.5' SECOND AS DECIMAL(3,2)): decimal(3,2)", "1.50"},
		{"CAST(14 AS INTERVAL YEAR TO MONTH)", "CAST(14 AS INTERVAL YEAR TO MONTH): interval year to month", "1-2"},
		{"CAST(INTERVAL '25' HOUR AS INTERVAL DAY)", "CAST(INTERVAL '25' HOUR AS INTERVAL DAY): interval day", "1 00:00:00.000000000"},
		{"CAST(array('1', NULL) AS ARRAY<INT>)", "array(1, NULL): array<int>", "[1,null]"},
		{"CAST(map(1, 2.5) AS MAP<STRING, INT>)", "map(1, 2.5): map<string,int>", `{"1":2}`},
		{"CAST(struct(1, 'x') AS STRUCT<a: STRING, b: BINARY>)", "struct(1, x): struct<a:string,b:binary>", `{"a":"1","b":x}`},
		{"TRY_CAST(array('1', 'x') AS ARRAY<INT>)", "array(1, x): array<int>", "[1,null]"},
		{"CAST(struct(1, NULL) AS STRING)", "CAST(struct(1, NULL) AS STRING): string", "{1, null}"},
		{"CAST(DATE '2024-02-09' AS INT)", "", "DATATYPE_MISMATCH.CAST_WITH_FUNC_SUGGESTION"},
		{"CAST(array(1) AS INT)", "", "DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION"},
		{"CAST(true AS TIMESTAMP)", "", "DATATYPE_MISMATCH.CAST_WITH_CONF_SUGGESTION"},
	})
}

func TestArithmeticAnswerAsInSpark(t *testing.T) {
	checkAnswers(t, []answer{
		{"7 / 2", "(7 / 2): double", "3.5"},
		{"7.0 / 3", "(7.0 / 3): decimal(7,6)", "2.333333"},
		{"1 / 0", "", "DIVIDE_BY_ZERO"},
		{"-7 div 2", "(-7 div 2): bigint", "-3"},
		{"7.5 div 2", "(7.5 div 2): bigint", "3"},
		{"-9223372036854775808L div -1", "", "ARITHMETIC_OVERFLOW"},
		{"INTERVAL '7' DAY div INTERVAL '2' DAY", "(INTERVAL '7' DAY div INTERVAL '2' DAY): bigint", "3"},
		{"-7 % 3", "(-7 % 3): int", "-1"},
		{"7.5 % 2", "(7.5 % 2): decimal(2,1)", "1.5"},
		{"7.5D % -2", "(7.5 % -2): double", "1.5"},
		{"1 % 0", "", "REMAINDER_BY_ZERO"},
		{"pmod(-7, 3)", "pmod(-7, 3): int", "2"},
		{"pmod(-7.5, 2)", "pmod(-7.5, 2): decimal(2,1)", "0.5"},
		{"pmod(-7.5D, 2)", "pmod(-7.5, 2): double", "0.5"},
		{"1.5 * 2.25", "(1.5 * 2.25): decimal(6,3)", "3.375"},
		{"1.5F - 2", "(1.5 - 2): double", "-0.5"},
		{"127Y + 1Y", "", "BINARY_ARITHMETIC_OVERFLOW"},
		{"-(-2147483648)", "", "ARITHMETIC_OVERFLOW"},
		{"+1.50", "(+ 1.50): decimal(3,2)", "1.50"},
		{"6 & 3", "(6 & 3): int", "2"},
		{"6 | 3", "(6 | 3): int", "7"},
		{"6 ^ 3L", "(6 ^ 3): bigint", "5"},
	})
}

func TestChoicesAnswerAsInSpark(t *testing.T) {
	checkAnswers(t, []answer{
		{"CASE WHEN NULL THEN 1 WHEN 2 > 1 THEN 2.5 ELSE 1 / 0 END", "", "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE"},
		{"CASE 3 WHEN 1 THEN 'a' END", "CASE WHEN (3 = 1) THEN a END: string", "NULL"},
		{"if(NULL, 1, 2L)", "(IF(NULL, 1, 2)): bigint", "2"},
		{"if(1, 2, 3)", "", "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE"},
		{"CASE WHEN 1 THEN 2 END", "", "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE"},
		{"CASE WHEN true THEN 1 ELSE array() END", "", "DATATYPE_MISMATCH.DATA_DIFF_TYPES"},
		{"coalesce(NULL, 2, 1 / 0)", "coalesce(NULL, 2, (1 / 0)): double", "2.0"},
		{"greatest(1, NULL, 2.5)", "greatest(1, NULL, 2.5): decimal(11,1)", "2.5"},
		{"least('b', 'a')", "least(b, a): string", "a"},
		{"greatest(map(), map())", "", "DATATYPE_MISMATCH.INVALID_ORDERING_TYPE"},
		{"nullif(1, 1)", "nullif(1, 1): int", "NULL"},
		{"2 BETWEEN 1 AND NULL", "between(2, 1, NULL): boolean", "NULL"},
	})
}

func TestPredicatesAnswerAsInSpark(t *testing.T) {
	checkAnswers(t, []answer{
		{"NULL AND false", "(NULL AND false): boolean", "false"},
		{"NULL OR true", "(NULL OR true): boolean", "true"},
		{"NOT NULL", "(NOT NULL): boolean", "NULL"},
		{"1 <=> NULL", "(1 <=> NULL): boolean", "false"},
		{"NULL IS NOT NULL", "(NULL IS NOT NULL): boolean", "false"},
		{"double('NaN') > 1e308", "(NaN > 1.0E308): boolean", "true"},
		{"-0.0D = 0.0D", "(-0.0 = 0.0): boolean", "true"},
		{"array(1, NULL) < array(1, 0)", "(array(1, NULL) < array(1, 0)): boolean", "true"},
		{"(1, 'b') >= (1, 'a')", "(named_struct(col1, 1, col2, b) >= named_struct(col1, 1, col2, a)): boolean", "true"},
		{"X'01' <= X'FF'", "(X'01' <= X'FF'): boolean", "true"},
		{"1 IN (2, NULL)", "(1 IN (2, NULL)): boolean", "NULL"},
		{"1 IN (1.0, NULL)", "(1 IN (1.0, NULL)): boolean", "true"},
		{"'a' NOT IN ('b', 'c')", "(NOT (a IN (b, c))): boolean", "true"},
		{"1 IN (array())", "", "DATATYPE_MISMATCH.DATA_DIFF_TYPES"},
		{"map() = map()", "", "DATATYPE_MISMATCH.INVALID_ORDERING_TYPE"},
	})
}

func TestLiteralsAnswerAsInSpark(t *testing.T) {
	checkAnswers(t, []answer{
		{`'it\'s'`, "it's: string", "it's"},
		{"1.5F", "1.5: float", "1.5"},
		{"1E-8BD", "1E-8: decimal(8,8)", "0.00000001"},
		{"2S", "2: smallint", "2"},
		{"X'41'", "X'41': binary", "A"},
		{"TIMESTAMP_NTZ '2024-02-09 01:02:03'", "TIMESTAMP_NTZ '2024-02-09 01:02:03': timestamp_ntz", "2024-02-09 01:02:03"},
		{"INTERVAL '1-2' YEAR TO MONTH", "INTERVAL '1-2' YEAR TO MONTH: interval year to month", "1-2"},
	})
}

func TestFieldsAnswerAsInSpark(t *testing.T) {
	checkAnswers(t, []answer{
		{"named_struct('a', 1, 'b', 'x').b", "named_struct(a, 1, b, x).b: string", "x"},
		{"array(named_struct('a', 1), NULL).a", "array(named_struct(a, 1), NULL).a: array<int>", "[1,null]"},
		{"array(4, 5)[1]", "array(4, 5)[1]: int", "5"},
		{"array(4, 5)[2]", "", "INVALID_ARRAY_INDEX"},
		{"map('a', 1)['a']", "map(a, 1)[a]: int", "1"},
		{"map('a', 1)['b']", "map(a, 1)[b]: int", "NULL"},
		{"array(4)['x']", "", "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE"},
		{"struct(1).nosuch", "", "FIELD_NOT_FOUND"},
		{"transform(array(1, 2), x -> aggregate(array(x, 3), 0, (a, b) -> a + b * x))", "transform(array(1, 2), lambdafunction(aggregate(array(namedlambdavariable(), 3), 0, lambdafunction((namedlambdavariable() + (namedlambdavariable() * namedlambdavariable())), namedlambdavariable(), namedlambdavariable()), lambdafunction(namedlambdavariable(), namedlambdavariable())), namedlambdavariable())): array<int>", "[4,10]"},
	})
}

func TestColumnsAnswerAsInSpark(t *testing.T) {
	checkAnswers(t, []answer{
		{"id IN (0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20) FROM range(3)", "(id IN (0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20)): boolean", "false true true"},
		{"if(id BETWEEN 1 AND 1, nullif(id * 2, 4), -id) FROM range(3)", "(IF(between(id, 1, 1), nullif((id * 2), 4), (- id))): bigint", "-2 0 2"},
		{"sum(CAST(id AS DECIMAL(5, 1))) FROM range(3)", "sum(CAST(id AS DECIMAL(5,1))): decimal(15,1)", "3.0"},
		{"avg(CAST(id AS DECIMAL(5, 1))) FROM range(3)", "avg(CAST(id AS DECIMAL(5,1))): decimal(9,5)", "1.00000"},
		{"count(DISTINCT id % 2) FILTER (WHERE id > 0) FROM range(3)", "count(DISTINCT (id % 2)) FILTER (WHERE (id > 0)): bigint", "2"},
		{"grouping(id) + grouping_id() FROM range(1) GROUP BY ROLLUP (id)", "(grouping(id) + grouping_id()): bigint", "0 2"},
		{"count(*) FROM range(3) GROUP BY id * -0.0D", "count(1): bigint", "3"},
	})
}

func TestWindowsAnswerAsInSpark(t *testing.T) {
	checkAnswers(t, []answer{
		{"rank() OVER (ORDER BY id div 2 DESC) FROM range(3)", "RANK() OVER (ORDER BY (id div 2) DESC NULLS LAST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int", "1 2 2"},
		{"dense_rank() OVER (ORDER BY id div 2) FROM range(3)", "DENSE_RANK() OVER (ORDER BY (id div 2) ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int", "1 1 2"},
		{"percent_rank() OVER (ORDER BY id) FROM range(3)", "PERCENT_RANK() OVER (ORDER BY id ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): double", "0.0 0.5 1.0"},
		{"row_number() OVER (PARTITION BY id % 2 ORDER BY id) FROM range(3)", "row_number() OVER (PARTITION BY (id % 2) ORDER BY id ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int", "1 1 2"},
		{"sum(id) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) FROM range(3)", "sum(id) OVER (ORDER BY id ASC NULLS FIRST ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING): bigint", "1 3 3"},
		{"max(id) OVER (ORDER BY id DESC RANGE BETWEEN CURRENT ROW AND 1 FOLLOWING) FROM range(3)", "max(id) OVER (ORDER BY id DESC NULLS LAST RANGE BETWEEN CURRENT ROW AND 1 FOLLOWING): bigint", "0 1 2"},
		{"count(*) OVER (ORDER BY timestamp(id) RANGE INTERVAL '1' SECOND PRECEDING) FROM range(3)", "count(1) OVER (ORDER BY id ASC NULLS FIRST RANGE BETWEEN INTERVAL '01' SECOND PRECEDING AND CURRENT ROW): bigint", "1 2 2"},
		{"min(id) OVER () FROM range(2)", "min(id) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING): bigint", "0 0"},
		{"sum(id) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 1 PRECEDING) FROM range(3)", "", "DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON"},
		{"sum(id) OVER (ORDER BY id, -id RANGE 1 PRECEDING) FROM range(3)", "", "DATATYPE_MISMATCH.RANGE_FRAME_MULTI_ORDER"},
		{"sum(id) OVER (RANGE 1 PRECEDING) FROM range(3)", "", "DATATYPE_MISMATCH.RANGE_FRAME_WITHOUT_ORDER"},
		{"sum(id) OVER (ORDER BY string(id) RANGE 1 PRECEDING) FROM range(3)", "", "DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE"},
	})
}
