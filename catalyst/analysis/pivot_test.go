package analysis_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

func pivotRows(t *testing.T, clause string) ([]types.Row, error) {
	t.Helper()
	query, err := catalyst.NewSession().SQL(t.Context(), "FROM VALUES (1, 'ash'), (2, 'elm') AS trees(id, name) PIVOT ("+clause+")")
	if err != nil {
		return nil, err
	}
	return query.Collect()
}

// Spark fails on the first, and gives NULL for a value of the second that has a row.
func TestPivotWhereSparkIsWrong(t *testing.T) {
	for clause, want := range map[string]types.Row{
		"max(length(name)) FOR id IN (1, 1 AS again)": {int32(3), int32(3)},
		"any_value(name) FOR id IN (1, 2)":            {"ash", "elm"},
	} {
		rows, err := pivotRows(t, clause)
		require.NoError(t, err, clause)
		assert.Equal(t, []types.Row{want}, rows, clause)
	}
}

func TestPivotRefusesToMultiplyColumnsWithoutBound(t *testing.T) {
	_, err := pivotRows(t, strings.Repeat("count(*), ", 400)+"count(*) FOR id IN ("+strings.Repeat("1, ", 400)+"1)")
	assert.Equal(t, "UNSUPPORTED_FEATURE", sqlerr.ClassOf(err))
}
