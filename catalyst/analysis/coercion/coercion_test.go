package coercion_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/analysis/coercion"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

func ExampleImplicitCast() {
	fmt.Println(coercion.ImplicitCast(types.String, types.Numeric))
	fmt.Println(coercion.ImplicitCast(types.Short, types.AnyDecimal))
	// Output:
	// double true
	// decimal(5,0) true
}

// The file pairs every type with every other under casts and operators, and holds the edges of each range.
func TestConstantsAgreeWithSpark(t *testing.T) {
	recorded, err := os.ReadFile("testdata/constants.tsv")
	require.NoError(t, err)
	session := catalyst.NewSession()
	require.NoError(t, session.Set("spark.sql.session.timeZone", "UTC"))
	for line := range strings.Lines(string(recorded)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		sql, want, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		got, err := describeConstant(t, session, sql)
		if err != nil {
			got = sqlerr.ClassOf(err)
		}
		assert.Equal(t, want, got, sql)
	}
}

// describeConstant returns an expression's analyzed form, type and value.
func describeConstant(t *testing.T, session *catalyst.Session, sql string) (string, error) {
	query, err := session.SQL(t.Context(), "SELECT "+sql)
	if err != nil {
		return "", err
	}
	analyzed, err := query.Analyzed()
	if err != nil {
		return "", err
	}
	e := analyzed.(*plans.Project).ProjectList[0].(*expressions.Alias).Child
	value, err := expressions.Fold(e, expressions.Env{Zone: session.Conf().TimeZone})
	if err != nil {
		return "", err
	}
	return expressions.String(e) + "\t" + e.DataType().String() + "\t" + expressions.String(value), nil
}

func TestWideningAUnionRenamesItsColumnsAbove(t *testing.T) {
	narrow, wide := expressions.NewAttribute("n", types.Integer, true), expressions.NewAttribute("w", types.Long, true)
	relation := func(column *expressions.AttributeReference) plans.LogicalPlan {
		return &plans.LocalRelation{Attributes: []*expressions.AttributeReference{column}}
	}
	union := &plans.Union{Children: []plans.LogicalPlan{relation(narrow), relation(wide)}}

	widened, err := coercion.WidenSetOperationTypes.Apply(nil, &plans.Filter{Condition: expressions.NewIsNull(narrow), Child: union})
	require.NoError(t, err)
	filter := widened.(*plans.Filter)
	column := filter.Child.Output()[0]
	assert.Equal(t, types.Long, column.Type)
	assert.True(t, expressions.SemanticEquals(expressions.NewIsNull(column), filter.Condition))
	assert.Same(t, union.Children[1], filter.Child.(*plans.Union).Children[1], "the side that is wide enough stays")

	again, err := coercion.WidenSetOperationTypes.Apply(nil, widened)
	require.NoError(t, err)
	assert.Same(t, widened, again)
}

func TestStringsBecomeTimestampsInTheSessionsZone(t *testing.T) {
	session := catalyst.NewSession()
	require.NoError(t, session.Exec(t.Context(), `
		SET spark.sql.session.timeZone=+05:45;
		SET spark.sql.optimizer.inSetConversionThreshold=1;
		CREATE TABLE events (at TIMESTAMP);
		INSERT INTO events VALUES (TIMESTAMP '2024-01-01 00:00:00Z')`))
	query, err := session.SQL(t.Context(), "SELECT 1 FROM events WHERE at IN ('2024-01-01 05:45:00', '2024-01-02')")
	require.NoError(t, err)

	optimized, err := query.OptimizedPlan()
	require.NoError(t, err)
	assert.Contains(t, plans.String(optimized), "INSET 2024-01-01 05:45:00, 2024-01-02 00:00:00")
	rows, err := query.Collect()
	require.NoError(t, err)
	assert.Len(t, rows, 1)
}
