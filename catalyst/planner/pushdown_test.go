package planner_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/connector"
	"github.com/treekit/treekit/catalyst/connector/memory"
	"github.com/treekit/treekit/catalyst/types"
)

// plainTable hides that its table is one of files.
type plainTable struct{ connector.Table }

// choosyTable claims to do anything but test a string's ending. It is only ever planned.
type choosyTable struct{ plainTable }

func (*choosyTable) Accepts(scan connector.Scan) bool {
	return !slices.ContainsFunc(scan.Filters, func(f connector.Filter) bool {
		comparison, ok := f.(connector.Comparison)
		return ok && comparison.Operator == connector.StringEndsWith
	})
}

func shop(t *testing.T) *catalyst.Session {
	t.Helper()
	rows, err := memory.NewTable(
		types.Struct(types.StructField{Name: "id", Type: types.Integer}, types.StructField{Name: "name", Type: types.String}),
		types.Row{int32(1), "tea"}, types.Row{int32(2), "cocoa"})
	require.NoError(t, err)
	session := catalyst.NewSession(catalyst.WithChecks())
	require.NoError(t, session.Catalogs().Register("shop", memory.Catalog{"plain": &plainTable{rows}, "choosy": &choosyTable{plainTable{rows}}}))
	return session
}

func TestATableGetsWhatItAcceptsAndTheRestStaysAbove(t *testing.T) {
	session := shop(t)
	for _, c := range []struct{ why, sql, want, not string }{
		{"a column that only a pushed filter reads is not sent", "SELECT name FROM shop.choosy WHERE ID > 1",
			"PushedFilters: [GreaterThan(id,1)], ReadSchema: struct<name:string>", "Filter "},
		{"a declined filter keeps its column", "SELECT id FROM shop.choosy WHERE id > 1 AND name LIKE '%a'",
			"PushedFilters: [GreaterThan(id,1)], ReadSchema: struct<id:int,name:string>", "StringEndsWith"},
		{"an aggregation goes whole", "SELECT name, max(id) + 1, count(*) FROM shop.choosy GROUP BY name",
			"PushedAggregates: [MAX(id), COUNT(*)], PushedFilters: [], PushedGroupByExpressions: [name]", "Exchange"},
		{"but not past a filter that stayed", "SELECT count(*) FROM shop.choosy WHERE name LIKE '%a'", "HashAggregate", "PushedAggregates"},
		{"nor of an expression", "SELECT sum(id + 1) FROM shop.choosy", "HashAggregate", "PushedAggregates"},
		{"nor with FILTER", "SELECT sum(id) FILTER (WHERE id > 1) FROM shop.choosy", "HashAggregate", "PushedAggregates"},
		{"HAVING stays above it", "SELECT name FROM shop.choosy GROUP BY name HAVING max(id) > 1", "PushedFilters: []", "HashAggregate"},
		{"a limit passes a projection", "SELECT id + 1 FROM shop.choosy LIMIT 3 OFFSET 1", "PushedLimit: LIMIT 4", "Exchange"},
		{"but not a filter that stayed", "SELECT id FROM shop.choosy WHERE name LIKE '%a' LIMIT 3", "CollectLimit 3", "PushedLimit"},
		{"nor a sort", "SELECT id FROM shop.choosy ORDER BY id LIMIT 3", "TakeOrderedAndProject", "PushedLimit"},
		{"subqueries are offered too", "SELECT (SELECT min(id) FROM shop.choosy)", "PushedAggregates: [MIN(id)]", "HashAggregate"},
		{"a plain table gets columns alone", "SELECT max(id) FROM shop.plain WHERE id > 1", "PushedFilters: [], ReadSchema: struct<id:int>", "PushedAggregates"},
	} {
		_, plan := explain(t, session, c.sql)
		assert.Contains(t, plan, c.want, c.why)
		assert.NotContains(t, plan, c.not, c.why)
	}
}

func TestScansWithDifferentFiltersAreNotReused(t *testing.T) {
	const join = "SELECT /*+ MERGE(a) */ * FROM (SELECT name FROM shop.choosy WHERE id = 1) a JOIN (SELECT name FROM shop.choosy WHERE id = "
	_, same := explain(t, shop(t), join+"1) b USING (name)")
	_, different := explain(t, shop(t), join+"2) b USING (name)")
	assert.Contains(t, same, "ReusedExchange")
	assert.NotContains(t, different, "ReusedExchange")
}

func TestAPlainTableIsFilteredAboveItsScan(t *testing.T) {
	query, _ := explain(t, shop(t), "SELECT name FROM shop.plain WHERE id > 1")
	assert.Equal(t, []string{"cocoa"}, lines(t, query))
}
