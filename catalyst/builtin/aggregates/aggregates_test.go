package aggregates_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

func run(ctx context.Context, session *catalyst.Session, sql string) ([]types.Row, error) {
	query, err := session.SQL(ctx, sql)
	if err != nil {
		return nil, err
	}
	return query.Collect()
}

func rowsOf(t require.TestingT, format string, args ...any) []types.Row {
	rows, err := run(context.Background(), catalyst.NewSession(catalyst.WithChecks()), fmt.Sprintf(format, args...))
	require.NoError(t, err)
	return rows
}

// calls read the columns a and b. Adding 0 after rounding turns -0.0 into 0.0.
var calls = []string{
	"count_if(a < b)", "bool_or(a < b)", "min_by(a, b)", "max_by(a, b)", "first(a)", "first(a, true)", "last(a)", "any_value(a, true)",
	"bit_and(a)", "bit_or(a)", "bit_xor(a)", "bitmap_construct_agg(abs(a))", "try_sum(a)", "try_avg(a)",
	"collect_list(a)", "collect_set(a)", "listagg(a, '/')", "mode(a)", "mode(a, true)", "percentile(a, 0.3, abs(b))",
	"percentile_approx(a, 0.4)", "approx_count_distinct(a, 0.3)", "regr_count(a, b)",
	"round(var_samp(a), 6) + 0", "round(skewness(a), 6) + 0", "round(kurtosis(a), 6) + 0", "round(covar_pop(a, b), 6) + 0",
	"round(regr_intercept(a, b), 6) + 0", "round(regr_r2(a, b), 6) + 0", "round(regr_sxx(a, b), 6) + 0",
}

// drawTable returns a query of the columns id, a and b, with a verb for its number of partitions.
func drawTable(t *rapid.T) (table string, size int) {
	size = rapid.IntRange(1, 9).Draw(t, "size")
	column := func(name string) string {
		cells := rapid.SliceOfN(rapid.SampledFrom([]string{"-2", "0", "1", "4", "int(NULL)"}), size, size).Draw(t, name)
		return fmt.Sprintf("array(%s)[id] AS %s", strings.Join(cells, ", "), name)
	}
	return fmt.Sprintf("(SELECT id, %s, %s FROM range(0, %d, 1, %%d))", column("a"), column("b"), size), size
}

func TestResultsDoNotDependOnHowRowsAreSplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		table, _ := drawTable(t)
		some := rapid.Permutation(calls).Draw(t, "calls")[:5]
		query := "SELECT " + strings.Join(some, ", ") + " FROM " + table
		assert.Equal(t, rowsOf(t, query, 1), rowsOf(t, query, rapid.IntRange(2, 5).Draw(t, "partitions")))
	})
}

func TestAFrameGivesWhatItsRowsGiveAsAGroup(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		table, size := drawTable(t)
		call := rapid.SampledFrom(calls).Filter(func(call string) bool { return !strings.HasPrefix(call, "round") }).Draw(t, "call")
		last := rapid.IntRange(0, size-1).Draw(t, "last")
		framed := rowsOf(t, "SELECT %s OVER (ORDER BY id ROWS 2 PRECEDING) FROM "+table, call, 1)
		assert.Equal(t, rowsOf(t, "SELECT %s FROM "+table+" WHERE id BETWEEN %d AND %d", call, 1, last-2, last)[0], framed[last])
	})
}

func TestEstimatesKeepTheirBounds(t *testing.T) {
	// The sizes reach each way of estimating, and more than one batch of a summary.
	for _, size := range []float64{50, 1000, 2000, 60000} {
		got := rowsOf(t, "SELECT approx_count_distinct(id), percentile_approx(id, 0.3, 100) FROM range(0, %.0f, 1, 3)", size)[0]
		assert.InEpsilon(t, size, got[0], 3*0.05)
		assert.InDelta(t, 0.3*size, got[1], size/100+1)
	}
}

func TestStatesCountAgainstTheMemoryLimit(t *testing.T) {
	session := catalyst.NewSession()
	require.NoError(t, session.Set("spark.driver.memory", "1m"))
	for sql, class := range map[string]string{
		"collect_list(id) FROM range(1000000)":                            "UNABLE_TO_ACQUIRE_MEMORY",
		"collect_set(id) FROM range(1000000)":                             "UNABLE_TO_ACQUIRE_MEMORY",
		"median(id) FROM range(1000000) GROUP BY id % 100":                "UNABLE_TO_ACQUIRE_MEMORY",
		"max(repeat('x', 100000)) FROM range(100) GROUP BY id":            "UNABLE_TO_ACQUIRE_MEMORY",
		"length(listagg(id, repeat('x', 100000))) FROM range(100)":        "EXCEED_LIMIT_LENGTH",
		"size(collect_list(id) OVER (ORDER BY id)) FROM range(2000)":      "EXCEED_LIMIT_LENGTH",
		"size(collect_list(repeat('x', 100000)) OVER ()) FROM range(100)": "EXCEED_LIMIT_LENGTH",
		"approx_count_distinct(id, 0.0) FROM range(1)":                    "UNSUPPORTED_FEATURE",
		"approx_count_distinct(id, 0.5) FROM range(1)":                    "FAILED_FUNCTION_CALL",
	} {
		_, err := run(t.Context(), session, "SELECT "+sql)
		assert.Equal(t, class, sqlerr.ClassOf(err), sql)
	}
}

func TestSlowAggregatesStopWhenCancelled(t *testing.T) {
	for _, sql := range []string{
		"SELECT percentile(id, 0.5) OVER (ORDER BY id) FROM range(50000)",
		"SELECT histogram_numeric(id, 50000) FROM range(0, 100000, 1, 2)",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		_, err := run(ctx, catalyst.NewSession(), sql)
		cancel()
		assert.ErrorIs(t, err, context.DeadlineExceeded, sql)
	}
}
