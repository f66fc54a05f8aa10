package aggregates

import (
	"fmt"
	"math"
	mathbits "math/bits"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/valuehash"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// HyperLogLog counts distinct values by their hashes. The first bits of a hash choose a register, which keeps
// the longest run of zeros that it has seen in the other bits. As in Spark, the buffer is a row of bigints
// with ten registers in each.
const (
	registerBits     = 6
	registersPerWord = 10
	// The bounds of the precision, which is the number of bits that choose a register.
	minPrecision = 4
	maxPrecision = 22
)

func precisionFor(deviation expression) float64 {
	return math.Ceil(2 * math.Log(1.106/constant(deviation).(float64)) / math.Ln2)
}

// settleDeviation makes the second argument a double.
func settleDeviation(call *expressions.UnresolvedFunction, args function.Args) (function.Args, error) {
	deviation := expressions.Lit(0.05)
	if len(args) > 1 {
		given, ok := args[1].(*expressions.Literal)
		if !ok || given.Value == nil || given.Type != types.Double && !types.IsDecimal(given.Type) {
			return nil, sqlerr.New("_LEGACY_ERROR_TEMP_1104", "the deviation must be a literal such as 0.05")
		}
		deviation = expressions.Lit(types.Float64(given.Value))
	}
	switch precision := precisionFor(deviation); {
	case precision > maxPrecision:
		return nil, sqlerr.Unsupported(call, "a deviation below 0.00055")
	case precision >= minPrecision:
		return function.Args{args[0], deviation}, nil
	}
	return nil, sqlerr.New("FAILED_FUNCTION_CALL", "the deviation must lie between 0 and 0.39")
}

func registersBuffer(args function.Args) []types.StructField {
	words := make([]types.StructField, 1<<int(precisionFor(args[1]))/registersPerWord+1)
	for i := range words {
		words[i] = field(fmt.Sprintf("MS[%d]", i), types.Long)
	}
	return words
}

type registers row

func (r registers) get(i int) int64 {
	return r[i/registersPerWord].(int64) >> (i % registersPerWord * registerBits) % (1 << registerBits)
}

func (r registers) raise(i int, to int64) {
	if by := to - r.get(i); by > 0 {
		r[i/registersPerWord] = r[i/registersPerWord].(int64) + by<<(i%registersPerWord*registerBits)
	}
}

func hyperLogLog(c *compiler, args function.Args) expressions.Aggregator {
	value, precision := c.Compile(args[0]), int(precisionFor(args[1]))
	hashOf := valuehash.XXHash64([]types.DataType{args[0].DataType()})
	return expressions.Aggregator{
		Init: func(buffer row) {
			for i := range buffer {
				buffer[i] = int64(0)
			}
		},
		Update: func(buffer, input row) error {
			v, err := value(input)
			if v != nil {
				hash := uint64(hashOf(row{v}))
				zeros := min(mathbits.LeadingZeros64(hash<<precision), 64-precision)
				registers(buffer).raise(int(hash>>(64-precision)), int64(zeros+1))
			}
			return err
		},
		Merge: func(buffer, later row) error {
			for i := range 1 << precision {
				registers(buffer).raise(i, registers(later).get(i))
			}
			return nil
		},
		Result: func(buffer row) (any, error) {
			return int64(math.Round(registers(buffer).estimate(1 << precision))), nil
		},
	}
}

// estimate follows Flajolet and others, "HyperLogLog: the analysis of a near-optimal cardinality estimation
// algorithm". From 2.5 to 5 values for each register that runs high. Spark corrects it from measured tables,
// and this by Ertl's series, so there the two differ slightly.
func (r registers) estimate(count int) float64 {
	var empty, harmonic float64
	for i := range count {
		if r.get(i) == 0 {
			empty++
		}
		harmonic += math.Ldexp(1, -int(r.get(i)))
	}
	m := float64(count)
	alpha, isSmall := map[int]float64{16: 0.673, 32: 0.697, 64: 0.709}[count]
	if !isSmall {
		alpha = 0.7213 / (1 + 1.079/m)
	}
	switch raw := alpha * m * m / harmonic; {
	case empty > 0 && raw <= 2.5*m:
		return m * math.Log(m/empty)
	case raw < 5*m:
		for share, weight := empty/m*empty/m, m; share > 0; share, weight = share*share, 2*weight {
			harmonic += times(share, weight)
		}
	}
	return alpha * m * m / harmonic
}
