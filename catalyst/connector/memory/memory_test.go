package memory_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/connector"
	"github.com/treekit/treekit/catalyst/connector/memory"
	"github.com/treekit/treekit/catalyst/types"
)

var schema = types.Struct(
	types.StructField{Name: "day", Type: types.Date},
	types.StructField{Name: "note", Type: types.String, Nullable: true},
	types.StructField{Name: "cost", Type: types.DecimalType{Precision: 3, Scale: 1}, Nullable: true},
)

func TestAScanSeesTheRowsOfItsStart(t *testing.T) {
	table, err := memory.NewTable(schema, types.Row{int32(1), "one", nil}, types.Row{int32(2), "two", types.NewDecimal(25, 1)})
	require.NoError(t, err)
	assert.EqualValues(t, 2*(4+3+8), table.SizeInBytes())

	var rows []types.Row
	for row, err := range table.Scan(t.Context(), connector.Scan{Columns: []int{1, 0}}) {
		require.NoError(t, err)
		require.NoError(t, table.Append(t.Context(), []types.Row{{int32(3), nil, nil}}))
		rows = append(rows, row)
	}
	assert.Equal(t, []types.Row{{"one", int32(1)}, {"two", int32(2)}}, rows)
}

func TestABadRowAddsNothing(t *testing.T) {
	table, err := memory.NewTable(schema)
	require.NoError(t, err)
	for want, row := range map[string]types.Row{
		"row 2: it has 1 values for 3 columns":          {int32(1)},
		"the DATE column `day` cannot hold the int 1":   {1, nil, nil},
		"the column `day` is not Nullable":              {nil, nil, nil},
		"`cost` cannot hold the types.Decimal 2.50":     {int32(1), nil, types.NewDecimal(250, 2)},
		"`cost` cannot hold the types.Decimal 100000.0": {int32(1), nil, types.NewDecimal(1000000, 1)},
	} {
		require.ErrorContains(t, table.Append(t.Context(), []types.Row{{int32(1), nil, nil}, row}), want)
	}
	assert.Zero(t, table.SizeInBytes())
}
