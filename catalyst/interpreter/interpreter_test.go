package interpreter_test

import (
	"context"
	"iter"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/connector"
	"github.com/treekit/treekit/catalyst/connector/memory"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

const endless = "range(1000000000000)"

func query(ctx context.Context, t *testing.T, session *catalyst.Session, sql string) ([]row, error) {
	t.Helper()
	execution, err := session.SQL(ctx, sql)
	require.NoError(t, err)
	return execution.Collect()
}

func TestALimitStopsItsInput(t *testing.T) {
	for _, sql := range []string{
		"SELECT id FROM " + endless + " WHERE id % 2 = 1 LIMIT 1",
		"SELECT count(*) FROM (SELECT id FROM " + endless + " LIMIT 1)",
		"SELECT 1L WHERE EXISTS (SELECT * FROM " + endless + " WHERE id > 9)",
	} {
		rows, err := query(t.Context(), t, catalyst.NewSession(), sql)
		require.NoError(t, err, sql)
		assert.Equal(t, []row{{int64(1)}}, rows, sql)
	}
}

func TestTheCallerMayStopEarly(t *testing.T) {
	execution, err := catalyst.NewSession().SQL(t.Context(), "SELECT * FROM "+endless)
	require.NoError(t, err)
	for first, err := range execution.Rows() {
		require.NoError(t, err)
		assert.Equal(t, row{int64(0)}, first)
		break
	}
}

func TestCancellationStopsAQueryThatGivesNoRows(t *testing.T) {
	for _, sql := range []string{
		"SELECT count(*) FROM " + endless,
		"SELECT (SELECT max(id) FROM " + endless + ")",
		"SELECT * FROM range(30000) a JOIN range(30000) b ON a.id + b.id < 0",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		_, err := query(ctx, t, catalyst.NewSession(), sql)
		cancel()
		assert.ErrorIs(t, err, context.DeadlineExceeded, sql)
	}
}

func smallSession(t *testing.T) *catalyst.Session {
	t.Helper()
	session := catalyst.NewSession()
	require.NoError(t, session.Set("spark.driver.memory", "1m"))
	return session
}

func TestEachOperatorThatHoldsRowsIsRefusedAtTheLimit(t *testing.T) {
	for purpose, sql := range map[string]string{
		"a sort":       "SELECT * FROM " + endless + " ORDER BY -id",
		"an exchange":  "SELECT * FROM " + endless + " DISTRIBUTE BY id",
		"an aggregate": "SELECT DISTINCT id FROM " + endless,
		"a join":       "SELECT * FROM " + endless + " a JOIN " + endless + " b ON a.id < b.id",
		"a window":     "SELECT count(*) OVER () FROM " + endless,
	} {
		_, err := query(t.Context(), t, smallSession(t), sql)
		assert.Equal(t, "UNABLE_TO_ACQUIRE_MEMORY", sqlerr.ClassOf(err), sql)
		assert.ErrorContains(t, err, "holding rows for "+purpose)
	}
}

func TestStreamingOperatorsPassMoreRowsThanTheLimitHolds(t *testing.T) {
	for sql, want := range map[string]int64{
		"SELECT id FROM range(50000) ORDER BY -id LIMIT 1":                                             49999,
		"SELECT count(*) FROM range(50000) a JOIN range(5) b ON a.id % 10 = b.id":                      25000,
		"SELECT sum(n) FROM (SELECT count(*) OVER (PARTITION BY id) n FROM range(50000))":              50000,
		"SELECT sum(n) FROM (SELECT count(*) n FROM range(0, 50000, 1, 100) GROUP BY id)":              50000,
		"SELECT sum(length(s)) FROM (SELECT max(concat('', id % 10)) s FROM range(50000) GROUP BY id)": 50000,
	} {
		rows, err := query(t.Context(), t, smallSession(t), sql)
		require.NoError(t, err, sql)
		assert.Equal(t, []row{{want}}, rows, sql)
	}
}

// spy counts its scans, and gives the same row whatever columns are asked for.
type spy struct {
	row   row
	scans int
}

func (*spy) Schema() *types.StructType {
	return types.Struct(types.StructField{Name: "id", Type: types.Integer})
}
func (*spy) SizeInBytes() int64 { return connector.UnknownSize }

func (s *spy) Scan(context.Context, connector.Scan) iter.Seq2[row, error] {
	s.scans++
	return func(yield func(row, error) bool) { yield(s.row, nil) }
}

func over(t *testing.T, table *spy) *catalyst.Session {
	t.Helper()
	session := catalyst.NewSession()
	require.NoError(t, session.Catalogs().Register("my", memory.Catalog{"t": table}))
	return session
}

func TestWhatIsReusedRunsOnce(t *testing.T) {
	for _, sql := range []string{
		"SELECT a.id, b.id FROM my.t a JOIN my.t b ON a.id = b.id",
		"SELECT (SELECT id FROM my.t), (SELECT id FROM my.t)",
	} {
		table := &spy{row: row{int32(7)}}
		rows, err := query(t.Context(), t, over(t, table), sql)
		require.NoError(t, err, sql)
		assert.Equal(t, []row{{int32(7), int32(7)}}, rows, sql)
		assert.Equal(t, 1, table.scans, sql)
	}
}

func TestATableThatGivesTheWrongColumnsIsNamed(t *testing.T) {
	_, err := query(t.Context(), t, over(t, &spy{}), "SELECT id + 1 FROM my.t")
	assert.ErrorContains(t, err, "*interpreter_test.spy gave a row that does not fit the scan of [id]: it has 0 values for 1 columns")
}

func TestRandStartsAfreshInEachPartition(t *testing.T) {
	session := catalyst.NewSession()
	split, err := query(t.Context(), t, session, "SELECT rand(5) FROM range(0, 2, 1, 2)")
	require.NoError(t, err)
	seeds, err := query(t.Context(), t, session, "SELECT rand(5), rand(6)")
	require.NoError(t, err)
	assert.Equal(t, []row{{seeds[0][0]}, {seeds[0][1]}}, split)
}

func TestARangeReachesTheEndsOfBigint(t *testing.T) {
	rows, err := query(t.Context(), t, catalyst.NewSession(), "SELECT * FROM range(-9223372036854775808, 9223372036854775807, 9223372036854775807, 2)")
	require.NoError(t, err)
	assert.Equal(t, []row{{int64(-1 << 63)}, {int64(-1)}, {int64(1<<63 - 2)}}, rows)
}
