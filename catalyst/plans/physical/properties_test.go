package physical_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/interpreter"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

const tables = `
SET spark.sql.shuffle.partitions = 3;
CREATE TABLE l USING parquet AS SELECT int(nullif(id * 7 % 11, 0)) AS a, int(id % 4) AS b, string(id % 3) AS s FROM range(30);
CREATE TABLE r USING csv AS SELECT int(id * 5 % 13) AS x, int(nullif(id % 5, 0)) AS y FROM range(20)`

func executedPlan(t *testing.T, query string) physical.SparkPlan {
	session := catalyst.NewSession()
	require.NoError(t, session.Exec(t.Context(), tables))
	q, err := session.SQL(t.Context(), query)
	require.NoError(t, err, query)
	plan, err := q.ExecutedPlan()
	require.NoError(t, err, query)
	return plan
}

// A spy notes the rows of each partition of its child.
type spy struct {
	physical.Node
	Child      physical.SparkPlan
	partitions [][]types.Row
}

func (*spy) Output() columns { return nil }

func (s *spy) Execute(x *interpreter.Execution) (interpreter.Dataset, error) {
	input, err := x.Execute(s.Child)
	s.partitions = make([][]types.Row, input.NumPartitions)
	for i := 0; i < input.NumPartitions && err == nil; i++ {
		err = input.Read(i, func(row types.Row) error {
			s.partitions[i] = append(s.partitions[i], row)
			return nil
		})
	}
	return interpreter.Dataset{}, err
}

// valuesOf returns the values of the expressions in each row of each partition of a plan.
func valuesOf(t *testing.T, plan physical.SparkPlan, list []expressions.Expression) [][]types.Row {
	s := &spy{Child: plan}
	for _, err := range interpreter.Run(nil, s) {
		require.NoError(t, err)
	}
	compiler := expressions.NewCompiler(plan.Output(), expressions.Env{})
	evals := compiler.CompileAll(list)
	require.NoError(t, compiler.Err(), physical.String(plan))
	return lists.Map(s.partitions, func(rows []types.Row) []types.Row {
		return lists.Map(rows, func(row types.Row) types.Row {
			values, err := expressions.EvalAll(evals, row)
			require.NoError(t, err)
			return values
		})
	})
}

// Each operator of each query is run alone, and its rows are held against all that it says of them.
func TestOperatorsTellTheTruthAboutTheirRows(t *testing.T) {
	queries := []string{
		"SELECT a AS k, b, max(s), count(DISTINCT s) FROM l GROUP BY a, b ORDER BY k DESC, b",
		"SELECT a, b, sum(b) FROM l GROUP BY CUBE (a, b)",
		"SELECT * FROM (SELECT a, rank() OVER (PARTITION BY b ORDER BY a) n FROM l) WHERE n < 3",
		"SELECT b AS c, a FROM l ORDER BY b, s LIMIT 9 OFFSET 2",
		"SELECT a + 1 FROM (SELECT a FROM l LIMIT 7) GROUP BY a LIMIT 3",
		"SELECT explode(array(id, id)), id FROM (FROM range(9, 0, -1, 2)) TABLESAMPLE (80 PERCENT) REPEATABLE (1)",
		"SELECT a FROM l GROUP BY a UNION ALL SELECT x FROM r GROUP BY x",
		"SELECT /*+ MERGE(m) */ * FROM l JOIN l m ON l.a = m.a",
		"SELECT /*+ BROADCAST(r) */ * FROM (SELECT * FROM l CLUSTER BY a, b) JOIN r ON a = x AND b = y",
	}
	for _, hint := range []string{"BROADCAST(l)", "BROADCAST(r)", "SHUFFLE_HASH(l)", "SHUFFLE_HASH(r)", "MERGE(l)", "SHUFFLE_REPLICATE_NL(l)"} {
		for _, join := range []string{"INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"} {
			for _, condition := range []string{"a = x", "a < y"} {
				queries = append(queries, fmt.Sprintf(
					"SELECT /*+ %s */ * FROM (FROM l CLUSTER BY a) l %s JOIN (FROM r CLUSTER BY x) r ON %s", hint, join, condition))
			}
		}
	}
	for _, query := range queries {
		for operator := range treenode.All[physical.SparkPlan](executedPlan(t, query)) {
			assert.True(t, plans.MissingInput(operator).IsEmpty(), physical.String(operator))
			checkRequirements(t, operator)
			checkOrdering(t, operator)
			checkPartitioning(t, operator)
		}
	}
}

func checkRequirements(t *testing.T, operator physical.SparkPlan) {
	for i, need := range physical.Requirements(operator) {
		child := treenode.Children(operator)[i]
		assert.True(t, need.Distribution == nil || physical.OutputPartitioning(child).Satisfies(need.Distribution), physical.String(operator))
		assert.True(t, expressions.OrderingSatisfies(physical.OutputOrdering(child), need.Ordering), physical.String(operator))
	}
}

func checkOrdering(t *testing.T, operator physical.SparkPlan) {
	order := physical.OutputOrdering(operator)
	for _, keys := range valuesOf(t, operator, expressions.SortKeys(order)) {
		assert.True(t, slices.IsSortedFunc(keys, expressions.KeyOrdering(order)), physical.String(operator))
	}
}

func checkPartitioning(t *testing.T, operator physical.SparkPlan) {
	for _, partitioning := range physical.Alternatives(physical.OutputPartitioning(operator)) {
		switch p := partitioning.(type) {
		case *physical.SinglePartition:
			assert.Len(t, valuesOf(t, operator, nil), 1, physical.String(operator))
		case *physical.RangePartitioning:
			var last types.Row
			for _, keys := range valuesOf(t, operator, expressions.SortKeys(p.Ordering)) {
				if compare := expressions.KeyOrdering(p.Ordering); len(keys) > 0 {
					assert.True(t, last == nil || compare(last, slices.MinFunc(keys, compare)) < 0, physical.String(operator))
					last = slices.MaxFunc(keys, compare)
				}
			}
		case *physical.HashPartitioning:
			home := map[string]int{}
			for partition, keys := range valuesOf(t, operator, p.Keys) {
				for _, key := range keys {
					first, seen := home[fmt.Sprint(key)]
					assert.True(t, !seen || first == partition, "the key %v of %s", key, physical.String(operator))
					home[fmt.Sprint(key)] = partition
				}
			}
		}
	}
}

// The lines are those that Spark prints, without the ids.
func TestLines(t *testing.T) {
	ids := regexp.MustCompile(`#\d+L?|(plan_id=)\d+|Location: \S+ `)
	for query, want := range map[string][]string{
		"SELECT s FROM l WHERE a > 1 LIMIT 2": {
			"CollectLimit 2", "*(1) Project [s]", "*(1) Filter (isnotnull(a) AND (a > 1))", "*(1) ColumnarToRow",
			"FileScan parquet spark_catalog.default.l[a,s] Batched: true, DataFilters: [isnotnull(a), (a > 1)], Format: Parquet, " +
				"PartitionFilters: [], PushedFilters: [IsNotNull(a), GreaterThan(a,1)], ReadSchema: struct<a:int,s:string>",
		},
		"SELECT y FROM r ORDER BY x DESC LIMIT 3 OFFSET 1": {"TakeOrderedAndProject(limit=4, offset=1, orderBy=[x DESC NULLS LAST], output=[y])"},
		"SELECT y, count(*) n FROM r GROUP BY y": {
			"*(2) HashAggregate(keys=[y], functions=[count(1)], output=[y, n])", "Exchange hashpartitioning(y, 3), ENSURE_REQUIREMENTS, [plan_id=]",
		},
		"SELECT /*+ BROADCAST(p, q) */ 1 n FROM l JOIN r p ON a = p.x JOIN r q ON b = q.x": {
			"*(3) BroadcastHashJoin [a], [x], Inner, BuildRight, false",
			"ReusedExchange [x], BroadcastExchange HashedRelationBroadcastMode(List(cast(input[0, int, false] as bigint)),false), [plan_id=]",
		},
		"SELECT (SELECT max(id) FROM range(0, 8, 2, 2)) m": {
			"*(1) Project [Subquery scalar-subquery, [id=] AS m]", "*(1) Scan OneRowRelation[]", "*(1) Range (0, 8, step=2, splits=2)",
		},
		"SELECT x FROM r WHERE false": {"LocalTableScan <empty>, [x]"},
	} {
		lines := strings.Split(ids.ReplaceAllString(physical.String(executedPlan(t, query)), "$1"), "\n")
		assert.Subset(t, lists.Map(lines, func(line string) string { return strings.TrimLeft(line, " :+-") }), want, query)
	}
}

func TestAFilterTriesANullTestJustBeforeItsColumnIsRead(t *testing.T) {
	a, b, c := column("a"), column("b"), column("c")
	notNull := func(e expressions.Expression) expressions.Expression { return expressions.NewIsNotNull(e) }
	positive := func(e expressions.Expression) expressions.Expression {
		return expressions.NewGreaterThan(e, expressions.Lit(0))
	}
	filter := &physical.Filter{
		Condition: expressions.AndAll([]expressions.Expression{notNull(a), notNull(b), positive(c), positive(b)}),
		Child:     &physical.LocalTableScan{Attributes: columns{a, b, c}},
	}
	assert.Equal(t,
		lists.Map([]expressions.Expression{positive(c), notNull(b), positive(b), notNull(a)}, expressions.String),
		lists.Map(filter.Tests(), expressions.String))
	assert.Equal(t, []bool{false, false, true}, lists.Map(filter.Output(), func(a *expressions.AttributeReference) bool { return a.IsNullable }))
}
