package interpreter

import (
	"math"
	"math/big"
	"strings"

	"github.com/treekit/treekit/catalyst/internal/murmur3"
	"github.com/treekit/treekit/catalyst/types"
)

// hashValue returns Spark's hash of a value, seeded with h. NULL leaves h as it is.
func hashValue(h murmur3.Hash, value any, t types.DataType) murmur3.Hash {
	const (
		javaNaN       = 0x7ff8000000000000
		maxLongDigits = 18
	)
	switch v := value.(type) {
	case nil:
		return h
	case bool:
		if v {
			return h.Int(1)
		}
		return h.Int(0)
	case int8, int16, int32:
		return h.Int(uint32(types.Int64(v)))
	case int64:
		return h.Long(uint64(v))
	case float32:
		return h.Int(math.Float32bits(types.NormalizeFloat(v)))
	case float64:
		if math.IsNaN(v) {
			return h.Long(javaNaN)
		}
		return h.Long(math.Float64bits(types.NormalizeFloat(v)))
	case string:
		return h.Bytes([]byte(v))
	case types.Decimal:
		if unscaled, fits := v.Unscaled(); fits && types.DecimalFor(t).Precision <= maxLongDigits {
			return h.Long(uint64(unscaled))
		}
		return h.Bytes(unscaledBytes(v))
	}
	return h.Bytes(types.AppendKey(nil, value))
}

// partitionOf returns the hash, taken as signed, modulo n.
func partitionOf(h murmur3.Hash, n int) int { return (int(int32(h))%n + n) % n }

// unscaledBytes returns the digits of d as the shortest big-endian two's complement.
func unscaledBytes(d types.Decimal) []byte {
	n, _ := new(big.Int).SetString(strings.Replace(d.String(), ".", "", 1), 10)
	negative := n.Sign() < 0
	if negative {
		n.Not(n)
	}
	data := n.FillBytes(make([]byte, n.BitLen()/8+1))
	if negative {
		for i := range data {
			data[i] = ^data[i]
		}
	}
	return data
}
