package strictmath_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/catalyst/builtin/numbers/internal/strictmath"
)

// The expected values are Spark 4.1.2's.
func TestLastDigits(t *testing.T) {
	assert.Equal(t,
		[]float64{2.7182818284590455, 0.0820849986238988, 1.6487212707001282, 0, math.Inf(1)},
		[]float64{strictmath.Exp(1), strictmath.Exp(-2.5), strictmath.Exp(0.5), strictmath.Exp(-1000), strictmath.Exp(1000)})
	assert.Equal(t,
		[]float64{3, 15, -3, -0.3010299956639812, math.Inf(1)},
		[]float64{strictmath.Log10(1000), strictmath.Log10(1e15), strictmath.Log10(0.001), strictmath.Log10(0.5), strictmath.Log10(math.Inf(1))})
	assert.Equal(t,
		[]float64{13780.61233982238, -16384, 9.999999999999999e-6},
		[]float64{strictmath.Pow(1.1, 100), strictmath.Pow(-0.25, -7), strictmath.Pow(10, -5)})
	assert.Equal(t,
		[]float64{0.8414709848078965, 1.5574077246549023, 1.1071487177940904, 3.626860407847019, 0.9640275800758169},
		[]float64{strictmath.Sin(1), strictmath.Tan(1), strictmath.Atan(2), strictmath.Sinh(2), strictmath.Tanh(2)})
	assert.True(t, math.IsNaN(strictmath.Pow(1, math.Inf(1))))
}
