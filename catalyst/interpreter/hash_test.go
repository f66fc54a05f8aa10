package interpreter

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/catalyst/internal/murmur3"
	"github.com/treekit/treekit/catalyst/types"
)

// The expected values are those of hash() in Spark 4.1.2.
func TestValuesHashAsInSpark(t *testing.T) {
	wide, _ := types.ParseDecimal("123456789012345678901.28")
	for _, c := range []struct {
		values Row
		t      types.DataType
		want   int32
	}{
		{Row{true}, types.Boolean, -559580957},
		{Row{int8(-3)}, types.Byte, -1573329414},
		{Row{int64(-7)}, types.Long, 222034016},
		{Row{float32(1.5)}, types.Float, -221251528},
		{Row{math.Copysign(0, -1)}, types.Double, -1670924195},
		{Row{math.NaN()}, types.Double, -1281358385},
		{Row{"Zürich"}, types.String, -761243618},
		{Row{types.NewDecimal(1234, 2)}, types.DecimalType{Precision: 4, Scale: 2}, -1028144669},
		{Row{types.NewDecimal(-128, 0)}, types.DecimalType{Precision: 30}, 775851899},
		{Row{wide}, types.DecimalType{Precision: 30, Scale: 2}, 134008517},
		{Row{int32(1), nil, "a"}, nil, -936062819},
	} {
		hash := murmur3.Seed
		for _, value := range c.values {
			hash = hashValue(hash, value, c.t)
		}
		assert.Equal(t, c.want, int32(hash), c.values)
	}
}
