package catalog_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/catalog"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/parser"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// resolveCalls looks up each call of an expression. It adds no casts, so the arguments must have the
// types that their functions take.
func resolveCalls(r *catalog.FunctionRegistry, sql string, env expressions.Env) (expressions.Expression, error) {
	parsed, err := parser.ParseExpression(sql, parser.WithTimeZone(func() *time.Location { return env.Zone }))
	if err != nil {
		return nil, err
	}
	resolved, err := treenode.TryTransformUp(parsed, func(call *expressions.UnresolvedFunction) (expressions.Expression, error) {
		return r.Resolve(call, env)
	})
	if err != nil {
		return nil, err
	}
	return resolved, expressions.CheckInputTypes(resolved)
}

// outcome returns the value of an expression as text, or the class of its error in brackets.
func outcome(r *catalog.FunctionRegistry, sql string, zone *time.Location) string {
	env := expressions.Env{Zone: zone}
	var value any
	e, err := resolveCalls(r, sql, env)
	if err == nil {
		value, err = expressions.Eval(e, env)
	}
	switch {
	case err != nil:
		return "[" + sqlerr.ClassOf(err) + "]"
	case value == nil:
		return "NULL"
	}
	return types.Format(value, e.DataType(), zone)
}

func TestBuiltinsAtTheirEdges(t *testing.T) {
	for sql, want := range map[string]string{
		"round(0.285D, 2)":          "0.29",
		"round(-2.5)":               "-3",
		"round(99.95, 1)":           "100.0",
		"round(1.5D, 2000000000)":   "1.5",
		"round(127Y, -1)":           "[ARITHMETIC_OVERFLOW]",
		"floor(-0.005, -12)":        "-1000000000000",
		"ceil(1E30)":                "9223372036854775807",
		"ceil(1.5, 1L)":             "[NON_FOLDABLE_ARGUMENT]",
		"log10(1000D)":              "3.0",
		"ln(0D)":                    "NULL",
		"pow(1D, double('NaN'))":    "NaN",
		"sign(INTERVAL '-3' MONTH)": "-1.0",
		"rand(5)":                   "0.02390696427502892",
		"least(2, int(NULL), 1)":    "1",

		"upper('Straße')":                          "STRASSE",
		"lower('ΑΣ')":                              "ας",
		"substr('日本語', -2, 1)":                     "本",
		"substr('abc', -5, 3)":                     "a",
		"substr('abc', 2, -1)":                     "",
		"right('abc', -1)":                         "",
		"lpad('é', 4, '日本')":                       "日本日é",
		"rpad('abc', 2)":                           "ab",
		"lpad('', 2000000000)":                     "[EXCEED_LIMIT_LENGTH]",
		"instr('抹茶', '茶')":                         "2",
		"replace('abc', '', 'x')":                  "abc",
		"trim('ab', 'abcba')":                      "c",
		"concat_ws('-', 'a', string(NULL), 'b')":   "a-b",
		"like('a', 'a/', '/')":                     "[INVALID_FORMAT.ESC_AT_THE_END]",
		"regexp_replace('hello', 'l+', '[$0]', 4)": "hel[l]o",
		"regexp_extract('hello', 'l')":             "[INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX]",
		"regexp_extract('hello', 'x')":             "",
		"rlike('a', '(')":                          "[INVALID_PARAMETER_VALUE.PATTERN]",

		"add_months(DATE '2024-01-31', 1)":                                "2024-02-29",
		"add_months(DATE '2024-01-31', 2147483647)":                       "[ARITHMETIC_OVERFLOW]",
		"last_day(DATE '1900-02-03')":                                     "1900-02-28",
		"trunc(DATE '1970-01-01', 'week')":                                "1969-12-29",
		"trunc(DATE '1970-01-01', 'day')":                                 "NULL",
		"extract(yearofweek FROM DATE '2021-01-03')":                      "2020",
		"extract(second FROM INTERVAL '-1.5' SECOND)":                     "-1.500000",
		"extract(month FROM INTERVAL '1' YEAR)":                           "[INVALID_EXTRACT_FIELD]",
		"to_date('2024-02-30', 'yyyy-MM-dd')":                             "[CANNOT_PARSE_TIMESTAMP]",
		"date_format(TIMESTAMP '2024-01-01', 'YYYY')":                     "[INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION]",
		"datediff(MONTH, TIMESTAMP '2024-01-31', TIMESTAMP '2024-02-29')": "0",

		"upper()":         "[WRONG_NUM_ARGS.WITHOUT_SUGGESTION]",
		"uper('a')":       "[UNRESOLVED_ROUTINE]",
		"xpath('a', 'b')": "[UNSUPPORTED_FEATURE]",
	} {
		assert.Equal(t, want, outcome(nil, sql, time.UTC), sql)
	}
}

// In 2024, New York skipped from 2:00 to 3:00 on March 10, and had 1:00 to 2:00 twice on November 3.
func TestBuiltinsAcrossDaylightSaving(t *testing.T) {
	newYork, ok := types.ParseZone("America/New_York")
	require.True(t, ok)
	for sql, want := range map[string]string{
		"date_add(DAY, 1L, TIMESTAMP '2024-03-09 12:00:00')":                           "2024-03-10 12:00:00",
		"date_add(DAY, 1L, TIMESTAMP '2024-03-09 02:30:00')":                           "2024-03-10 03:30:00",
		"date_add(HOUR, 2L, TIMESTAMP '2024-03-10 01:00:00')":                          "2024-03-10 04:00:00",
		"datediff(HOUR, TIMESTAMP '2024-03-10', TIMESTAMP '2024-03-11')":               "24",
		"date_format(date_trunc('hour', TIMESTAMP '2024-11-03 06:30:00Z'), 'HH:mm X')": "01:00 -05",
		"date_format(to_timestamp('2024-11-03 01', 'yyyy-MM-dd HH'), 'HH:mm X')":       "01:00 -04",
	} {
		assert.Equal(t, want, outcome(nil, sql, newYork), sql)
	}
}

func TestBuiltinsPrintAsTheyWereCalled(t *testing.T) {
	for sql, want := range map[string][2]string{
		"SUBSTR('a', 2)":       {"substr(a, 2, 2147483647)", "substr(a, 2, 2147483647)"},
		"power(1D, 2D)":        {"POWER(1.0, 2.0)", "POWER(1.0, 2.0)"},
		"random(4)":            {"random(4)", "rand(4)"},
		"ltrim('x', 'a')":      {"ltrim(a, Some(x))", "TRIM(LEADING x FROM a)"},
		"regexp('a', 'b')":     {"RLIKE(a, b)", "REGEXP(a, b)"},
		"to_date('a', 'yyyy')": {"to_date(a, Some(yyyy), Some(UTC), true)", "to_date(a, yyyy)"},
	} {
		e, err := resolveCalls(nil, sql, expressions.Env{Zone: time.UTC})
		require.NoError(t, err)
		assert.Equal(t, want, [2]string{expressions.String(e), expressions.PrettySQL(e)})
	}
}

func TestRandomFunctionsAwaitASeed(t *testing.T) {
	for _, sql := range []string{"rand()", "randn()", "uuid()"} {
		e, err := catalog.NewFunctionRegistry().Resolve(expressions.NewUnresolvedFunction(sql[:len(sql)-2]), expressions.Env{})
		require.NoError(t, err)
		assert.False(t, expressions.Resolved(e), sql)
		assert.True(t, treenode.PatternsOf(e).ContainsPattern(expressions.ExpressionWithRandomSeed), sql)

		seeded := treenode.TransformUp(e, func(*expressions.UnresolvedSeed) expressions.Expression { return expressions.Lit(int64(7)) })
		assert.True(t, expressions.Resolved(seeded), sql)
		assert.Equal(t, sql, expressions.PrettySQL(seeded))
		first, err := expressions.Eval(seeded, expressions.Env{Partition: 0})
		require.NoError(t, err)
		second, err := expressions.Eval(seeded, expressions.Env{Partition: 1})
		require.NoError(t, err)
		assert.NotEqual(t, first, second, "each partition has a sequence of its own")
	}
}

func TestUnknownFunctionSuggestsNames(t *testing.T) {
	err := catalog.NewFunctionRegistry().Check(expressions.NewUnresolvedFunction("substrin"))
	assert.ErrorContains(t, err, "did you mean substring")
}
