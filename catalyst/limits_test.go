package catalyst_test

import (
	"context"
	"go/build"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/connector"
	"github.com/treekit/treekit/catalyst/connector/memory"
	"github.com/treekit/treekit/catalyst/internal/bigsql"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

func heapMetric(name string) int64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

func liveBytes() int64 {
	runtime.GC()
	return heapMetric("/gc/heap/live:bytes")
}

// Each query holds 2,000 short strings that were cut from 40 MB of long ones.
func TestOperatorsKeepOnlyTheMemoryThatTheyCount(t *testing.T) {
	const rows, allowed = 2000, 8 << 20
	csv := filepath.Join(t.TempDir(), "wide.csv")
	require.NoError(t, os.WriteFile(csv, []byte(bigsql.Repeat(rows, "k@,"+strings.Repeat("x", 20_000), "\n")), 0o644))
	session := catalyst.NewSession()
	require.NoError(t, session.Exec(t.Context(), `
		CREATE TABLE wide (k STRING, rest STRING) USING csv LOCATION '`+csv+`';
		CREATE TEMP VIEW cut AS SELECT id, substr(lpad(string(id), 20000, 'x'), 19990) AS s FROM range(2000)`))
	for name, query := range map[string]string{
		"an exchange":        "SELECT s FROM cut DISTRIBUTE BY s",
		"a sort":             "SELECT s FROM cut SORT BY s DESC",
		"a key of a sort":    "SELECT id FROM range(2000) ORDER BY substr(lpad(string(id), 20000, 'x'), 19990)",
		"the top rows":       "SELECT s FROM cut ORDER BY s LIMIT 1999",
		"a key of a group":   "SELECT s, count(*) FROM cut GROUP BY s",
		"a buffer":           "SELECT id, max(substr(lpad(string(id), 20000, 'x'), 19990)) FROM range(2000) GROUP BY id",
		"a gathered list":    "SELECT explode(collect_list(substr(lpad(string(id), 20000, 'x'), 19990))) FROM range(2000)",
		"a join":             "SELECT /*+ SHUFFLE_REPLICATE_NL(cut) */ s FROM range(3), cut",
		"a window":           "SELECT s, count(*) OVER (PARTITION BY id) FROM cut",
		"a window's results": "SELECT collect_list(id) OVER (ORDER BY id) FROM range(2000)",
		"a nested value":     "SELECT array(struct(s)) FROM cut SORT BY id DESC",
		"a column of a CSV":  "SELECT k FROM wide ORDER BY k",
	} {
		before := liveBytes()
		for _, err := range execution(t.Context(), t, session, query).Rows() {
			require.NoError(t, err, name)
			assert.Less(t, liveBytes()-before, int64(allowed), name)
			break
		}
	}
	before := liveBytes()
	all, err := execution(t.Context(), t, session, "SELECT s FROM cut").Collect()
	require.NoError(t, err)
	assert.Less(t, liveBytes()-before, int64(allowed), "Collect")
	assert.Len(t, all, rows)
}

func TestAResultPastTheMemoryLimitIsAnError(t *testing.T) {
	for _, query := range []string{
		"SELECT length(replace(lpad('a', 60000, 'a'), 'a', lpad('b', 60000, 'b')))",
		"SELECT size(collect_list(id)) FROM range(1000000000000)",
	} {
		_, err := answer(t, catalyst.NewSession(), "SET spark.driver.memory = 1m;"+query)
		assert.ErrorContains(t, err, "spark.driver.memory", query)
	}
}

func TestNestsOfFunctionsThatRepeatAnArgument(t *testing.T) {
	for level, want := range map[string]string{
		"if($ BETWEEN 0 AND 9, 1, 2)": "1; 1",
		"nullif($, 1)":                "0; NULL",
		"nullifzero(zeroifnull($))":   "NULL; 1",
	} {
		got, err := answer(t, catalyst.NewSession(), "SELECT "+bigsql.Nest(45, level, "id")+" FROM range(2) ORDER BY id")
		require.NoError(t, err, level)
		assert.Equal(t, want, got, level)
	}
	query := bigsql.Nest(45, "SELECT n + n - n AS n FROM ($)", "SELECT 1 AS n FROM range(1)")
	got, err := answer(t, catalyst.NewSession(), query)
	require.NoError(t, err)
	assert.Equal(t, "1", got)
}

// A watchedContext notes the most that was allocated between two calls of Err. That stands for the time
// that a cancelled statement would run on, and unlike the time it does not depend on the machine's load.
type watchedContext struct {
	context.Context
	last, longest int64
}

func (c *watchedContext) Err() error {
	now := heapMetric("/gc/heap/allocs:objects")
	if c.last > 0 {
		c.longest = max(c.longest, now-c.last)
	}
	c.last = now
	return c.Context.Err()
}

func TestALargeStatementKeepsAskingItsContext(t *testing.T) {
	const allowed = 200_000 // objects, which take some tens of milliseconds to make
	for name, query := range map[string]string{
		"joins on one key":    "SELECT * FROM t t0 " + bigsql.Repeat(500, "JOIN t t^ ON t0.a = t^.a", " "),
		"distinct aggregates": "SELECT " + bigsql.Repeat(500, "count(DISTINCT CASE WHEN a = @ THEN b END)", ", ") + " FROM t",
		"windows":             "SELECT " + bigsql.Repeat(300, "sum(a) OVER (ORDER BY a + @)", ", ") + " FROM t",
	} {
		session := catalyst.NewSession()
		require.NoError(t, session.Exec(t.Context(), prelude))
		ctx := &watchedContext{Context: t.Context()}
		_, err := execution(ctx, t, session, query).Collect()
		require.NoError(t, err, name)
		assert.Less(t, ctx.longest, int64(allowed), name)
	}
}

// A reusingTable gives the rows (0, [0]), (1, [1]) and (2, [2]), all in the same slices.
type reusingTable struct{}

func (*reusingTable) Schema() *types.StructType {
	return types.Struct(types.StructField{Name: "n", Type: types.Long}, types.StructField{Name: "list", Type: types.ArrayType{Element: types.Long}})
}

func (*reusingTable) SizeInBytes() int64 { return connector.UnknownSize }

func (*reusingTable) Scan(_ context.Context, scan connector.Scan) iter.Seq2[types.Row, error] {
	return func(yield func(types.Row, error) bool) {
		row, list := make(types.Row, len(scan.Columns)), make(types.Row, 1)
		for n := range int64(3) {
			list[0] = n
			for i, column := range scan.Columns {
				row[i] = types.Row{n, list}[column]
			}
			if !yield(row, nil) {
				return
			}
		}
	}
}

func TestATableMayReuseItsRow(t *testing.T) {
	session := catalyst.NewSession()
	require.NoError(t, session.Catalogs().Register("mine", memory.Catalog{"t": &reusingTable{}}))
	for query, want := range map[string]string{
		"SELECT n FROM mine.t ORDER BY n":       "0; 1; 2",
		"SELECT n FROM mine.t":                  "0; 1; 2",
		"SELECT list FROM mine.t ORDER BY list": "[0]; [1]; [2]",
		"SELECT min(list) FROM mine.t":          "[0]",
	} {
		got, err := answer(t, session, query)
		require.NoError(t, err)
		assert.Equal(t, want, got, query)
	}
}

// Every other package imports types, so no program that uses one depends on the machine's zone files.
func TestZonesAreBuiltIn(t *testing.T) {
	imported, err := build.ImportDir("types", 0)
	require.NoError(t, err)
	assert.Contains(t, imported.Imports, "time/tzdata")
}

func TestNoValueOutgrowsTheMemoryLimit(t *testing.T) {
	doubled := func(first, step string) string {
		return "FROM range(1) |> SELECT " + first + " AS x" + strings.Repeat(" |> SELECT "+step+" AS x", 22)
	}
	const text, long = "repeat('a', 10000 + int(id))", "repeat('a', 10000)"
	session := catalyst.NewSession()
	require.NoError(t, session.Set("spark.driver.memory", "1m"))
	for _, query := range []string{
		doubled("array(id)", "array(x, x)"),
		doubled("id", "map(1, x, 2, x)"),
		doubled("id", "array_append(array(x), x)"),
		doubled("id", "concat(array(x), array(x))"),
		doubled("string(id)", "string(array(x, x))"),
		doubled("string(id)", "array_join(array(x, x), '')"),
		doubled("string(id)", "to_json(array(x))"),
		doubled("string(id)", "to_csv(struct(x AS a, x AS b))"),
		"SELECT arrays_zip(" + bigsql.Repeat(200, "x", ", ") + ") FROM (SELECT array(" + text + ") AS x FROM range(1))",
		"SELECT to_json(array_repeat(named_struct(" + long + ", id), 1000)) FROM range(1)",
		"SELECT to_csv(struct(array_repeat(timestamp(id), 1000)), map('timestampFormat', repeat('-', 2000))) FROM range(1)",
		"SELECT from_json('[' || repeat('{},', 10000 + int(id)) || '{}]', 'array<struct<" + bigsql.Repeat(50, "f@: int", ", ") + ">>') FROM range(1)",
		"SELECT schema_of_csv(repeat(',', 500000))",
	} {
		_, failure := execution(t.Context(), t, session, query).Collect()
		assert.Equal(t, "EXCEED_LIMIT_LENGTH", sqlerr.ClassOf(failure), "%.100s: %v", query, failure)
	}
}

// Each call would take seconds or minutes on its one row.
func TestOneLongCallHeedsCancellation(t *testing.T) {
	session := catalyst.NewSession()
	for _, call := range []string{
		"repeat('a', 500000) LIKE '%' || repeat('a_', 100000) || 'b%'",
		"repeat('a', 500000) LIKE ANY ('%" + strings.Repeat("a_", 10_000) + "b%')",
		"size(sort_array(shuffle(sequence(1, 1000000))))",
		"levenshtein(repeat('a', 300000), repeat('b', 300000))",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		query, err := session.SQL(ctx, "SELECT "+call)
		if err == nil {
			_, err = query.Collect()
		}
		cancel()
		assert.ErrorIs(t, err, context.DeadlineExceeded, "%.60s", call)
	}
}
