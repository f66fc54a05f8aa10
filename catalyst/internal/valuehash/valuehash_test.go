package valuehash_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/catalyst/internal/valuehash"
	"github.com/treekit/treekit/catalyst/types"
)

// The expected values are those of hash() in Spark 4.1.2.
func TestValuesHashAsInSpark(t *testing.T) {
	wide, _ := types.ParseDecimal("123456789012345678901.28")
	for _, c := range []struct {
		value any
		t     types.DataType
		want  int32
	}{
		{true, types.Boolean, -559580957},
		{int8(-3), types.Byte, -1573329414},
		{int64(-7), types.Long, 222034016},
		{float32(1.5), types.Float, -221251528},
		{math.Copysign(0, -1), types.Double, -1670924195},
		{math.NaN(), types.Double, -1281358385},
		{"Zürich", types.String, -761243618},
		{types.NewDecimal(1234, 2), types.DecimalType{Precision: 4, Scale: 2}, -1028144669},
		{types.NewDecimal(-128, 0), types.DecimalType{Precision: 30}, 775851899},
		{types.Period{Months: 12, Days: 2, Micros: 3e6}, types.CalendarInterval, 2101256703},
		{wide, types.DecimalType{Precision: 30, Scale: 2}, 134008517},
	} {
		assert.Equal(t, c.want, valuehash.Murmur3([]types.DataType{c.t})(types.Row{c.value}), c.value)
	}
}

func TestSeveralValuesHashInTurn(t *testing.T) {
	of, values := []types.DataType{types.Integer, types.Null, types.String}, types.Row{int32(1), nil, "a"}
	assert.Equal(t, int32(-936062819), valuehash.Murmur3(of)(values))
	assert.Equal(t, int64(8205864924878002737), valuehash.XXHash64(of)(values))
	assert.Equal(t, 181, valuehash.Partition(-936062819, 200))
}

func TestNestedValuesHashAsTheirParts(t *testing.T) {
	pair := types.Struct(types.StructField{Type: types.String}, types.StructField{Type: types.Double})
	of := []types.DataType{types.Long, types.DecimalType{Precision: 2, Scale: 1}, types.ArrayType{Element: types.Integer}, pair}
	values := types.Row{int64(2), types.NewDecimal(15, 1), types.Row{int32(1), int32(2)}, types.Row{"k", 1.0}}
	assert.Equal(t, int32(-411021295), valuehash.Murmur3(of)(values))
	assert.Equal(t, int64(-7854780968437309195), valuehash.XXHash64(of)(values))
}
