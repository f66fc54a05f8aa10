package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const fruitScript = "../../../fixtures/fruit.sql"

func call(t *testing.T, stdin string, args ...string) (status int, stdout, stderr string) {
	var out, errOut strings.Builder
	status = execute(t.Context(), args, strings.NewReader(stdin), &out, &errOut)
	return status, out.String(), errOut.String()
}

func output(t *testing.T, args ...string) string {
	status, stdout, stderr := call(t, "", args...)
	require.Zero(t, status, stderr)
	return stdout
}

func TestRunFruit(t *testing.T) {
	lines := slices.Sorted(strings.Lines(output(t, "run", "--format", "tsv", fruitScript)))
	assert.Equal(t, []string{"apple\t2\n", "pear\t1\n"}, lines)
}

func TestRunFormats(t *testing.T) {
	const query = `SELECT * FROM VALUES ('抹茶', 1.50, double('NaN'), true), ('<a>\n', 10.00, 1e10, NULL) AS t(name, price, x, ok)`
	assert.Equal(t, `+-------+-------+--------+------+
| name  | price |      x | ok   |
+-------+-------+--------+------+
| 抹茶  |  1.50 |    NaN | true |
| <a>\n | 10.00 | 1.0E10 | NULL |
+-------+-------+--------+------+
`, output(t, "run", "-e", query))
	//nolint:testifylint // The output is lines of JSON, and its digits matter.
	assert.Equal(t, `{"name":"抹茶","price":1.50,"x":"NaN","ok":true}
{"name":"<a>\n","price":10.00,"x":1.0E10,"ok":null}
`, output(t, "run", "--format", "json", "-e", query))
}

func TestRunAnswersOnlyQuestions(t *testing.T) {
	assert.Equal(t, "k\tv\ndefault\tfruit\tfalse\n",
		output(t, "run", "--format=tsv", "-i", fruitScript, "-e", "SET k=v; SET k; DROP TABLE orders; SHOW TABLES"))
}

func TestExplain(t *testing.T) {
	plans := output(t, "explain", fruitScript)
	assert.Regexp(t, `(?s)^== Parsed Logical Plan ==.*== Analyzed.*== Optimized.*== Physical.*BroadcastHashJoin`, plans)
	assert.Contains(t, output(t, "explain", "--conf", "spark.sql.autoBroadcastJoinThreshold=-1", fruitScript), "SortMergeJoin")

	status, stdout, _ := call(t, "", "explain", "-e", "SELECT 1 / 0")
	assert.Equal(t, exitFailed, status)
	assert.Contains(t, stdout, "== Analyzed Logical Plan ==")
	assert.NotContains(t, stdout, "== Optimized")
}

func TestErrorsPointAtTheSource(t *testing.T) {
	status, stdout, stderr := call(t, "\ufeffSELECT 1;\r\n\tSELECT '茶\x1b', nope;\r\nSELECT 3", "run", "--format", "tsv", "-")
	assert.Equal(t, exitFailed, status)
	assert.Equal(t, "1\n", stdout)
	message, excerpt, _ := strings.Cut(stderr, "\n")
	assert.True(t, strings.HasPrefix(message, "stdin:2:15: [UNRESOLVED_COLUMN"), message)
	assert.Equal(t, `    SELECT '茶\x1b', nope;`+"\n"+strings.Repeat(" ", 21)+"^\n", excerpt)
}

func TestScriptInUTF16(t *testing.T) {
	path := filepath.Join(t.TempDir(), "query.sql")
	text := "\xff\xfe" + strings.Join(strings.Split("SELECT 7", ""), "\x00") + "\x00"
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	assert.Equal(t, "7\n", output(t, "run", "--format", "tsv", path))
}

func TestWrongCalls(t *testing.T) {
	for _, args := range [][]string{
		{}, {"explian"}, {"run"}, {"run", "--nope"}, {"run", "missing.sql"}, {"run", "-e", "SELECT 1", fruitScript},
		{"run", "--format", "xml", fruitScript}, {"run", "--conf", "nothing", fruitScript}, {"run", "-i", "missing.sql", fruitScript},
		{"run", "--conf", "spark.sql.shuffle.partitions=x", fruitScript},
		{"trace", "--rule", "Nope", fruitScript}, {"trace", "--rule", "JoinSelection", fruitScript}, {"trace", "--phase", "nope", fruitScript},
		{"trace", "--color", "red", fruitScript}, {"trace", "--format", "html"}, {"rules", "Nope"}, {"rules", "a", "b"}, {"shell", "x"},
	} {
		status, stdout, stderr := call(t, "", args...)
		assert.Equal(t, exitWrongCall, status, args)
		assert.Empty(t, stdout, args)
		assert.Contains(t, stderr, "--help", args)
	}
}

func TestFruitFlag(t *testing.T) {
	assert.Equal(t, "3\t3\n", output(t, "run", "--fruit", "--format", "tsv", "-e",
		"SELECT count(*), (SELECT count(*) FROM market.fruit) FROM fruit JOIN orders ON fruit.id = fruit_id"))
}

func TestHelpVersionAndCompletion(t *testing.T) {
	for _, command := range []string{"explain", "run", "trace", "rules", "shell"} {
		assert.Contains(t, output(t, command, "--help"), "Examples:\n  catalyst "+command)
	}
	assert.Regexp(t, `^catalyst version \S+, after Spark 4`, output(t, "--version"))
	assert.Contains(t, output(t, "completion", "bash"), "__complete")
	assert.Contains(t, output(t, "__complete", "rules", "Col"), "ColumnPruning\n")
	assert.Contains(t, output(t, "__complete", "trace", "--format", ""), "html\n")
	assert.Contains(t, output(t, "__complete", "shell", "--conf", ""), excludedRulesKey+"=\n")
}

func TestJSONKeepsTheShapeOfNestedValues(t *testing.T) {
	query := `SELECT array('a"b', NULL) AS a, map(1, named_struct('on', DATE '2024-02-09', 'n', double('nan'))) AS m,
		map(X'FF', array(1.5)) AS k, X'FF00' AS b, struct() AS s`
	assert.JSONEq(t, `{"a": ["a\"b", null], "m": {"1": {"on": "2024-02-09", "n": "NaN"}}, "k": {"/w==": [1.5]}, "b": "/wA=", "s": {}}`,
		output(t, "run", "--format", "json", "-e", query))
}
