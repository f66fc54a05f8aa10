package interpreter

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"strings"

	"github.com/treekit/treekit/catalyst/types"
)

// murmur3 is the state of the 32-bit MurmurHash3, by which Spark assigns rows to partitions. No
// library serves, since Spark mixes the last bytes of a string in a way of its own.
type murmur3 uint32

const partitionSeed murmur3 = 42

// with returns the hash of a value, seeded with h. NULL leaves h as it is.
func (h murmur3) with(value any, t types.DataType) murmur3 {
	switch v := value.(type) {
	case nil:
		return h
	case bool:
		if v {
			return h.withInt(1)
		}
		return h.withInt(0)
	case int8, int16, int32:
		return h.withInt(uint32(types.Int64(v)))
	case int64:
		return h.withLong(uint64(v))
	case float32:
		return h.withInt(math.Float32bits(types.NormalizeFloat(v)))
	case float64:
		if math.IsNaN(v) {
			return h.withLong(javaNaN)
		}
		return h.withLong(math.Float64bits(types.NormalizeFloat(v)))
	case string:
		return h.withBytes([]byte(v))
	case types.Decimal:
		if unscaled, fits := v.Unscaled(); fits && types.DecimalFor(t).Precision <= maxLongDigits {
			return h.withLong(uint64(unscaled))
		}
		return h.withBytes(unscaledBytes(v))
	}
	return h.withBytes(types.AppendKey(nil, value))
}

const (
	javaNaN       = 0x7ff8000000000000
	maxLongDigits = 18
)

func (h murmur3) withInt(v uint32) murmur3 { return h.mix(v).finish(4) }

func (h murmur3) withLong(v uint64) murmur3 { return h.mix(uint32(v)).mix(uint32(v >> 32)).finish(8) }

func (h murmur3) withBytes(data []byte) murmur3 {
	rest := data
	for ; len(rest) >= 4; rest = rest[4:] {
		h = h.mix(binary.LittleEndian.Uint32(rest))
	}
	for _, b := range rest {
		h = h.mix(uint32(int8(b)))
	}
	return h.finish(len(data))
}

func (h murmur3) mix(word uint32) murmur3 {
	word = bits.RotateLeft32(word*0xcc9e2d51, 15) * 0x1b873593
	return murmur3(bits.RotateLeft32(uint32(h)^word, 13)*5 + 0xe6546b64)
}

func (h murmur3) finish(length int) murmur3 {
	h ^= murmur3(length)
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return h ^ h>>16
}

// partition returns the hash, taken as signed, modulo n.
func (h murmur3) partition(n int) int { return (int(int32(h))%n + n) % n }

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
