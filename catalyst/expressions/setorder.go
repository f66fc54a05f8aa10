package expressions

import (
	"math"

	"github.com/treekit/treekit/catalyst/internal/murmur3"
	"github.com/treekit/treekit/catalyst/types"
)

// scalaSetOrder returns values in the order in which a Scala hash set lists them, which shows when Spark
// cuts a long InSet short. It knows the hashes of numbers, dates, timestamps and strings; other values
// keep their order.
func scalaSetOrder(values []any) []any { return appendTrie(nil, values, 0) }

// appendTrie lists a node of the set's trie, which branches on five bits of the hash: first the values
// that are alone in their branch, then the fuller branches.
func appendTrie(ordered, values []any, shift int) []any {
	if shift >= 32 {
		return append(ordered, values...)
	}
	var branches [32][]any
	for _, v := range values {
		branch := scalaHash(v) >> shift % 32
		branches[branch] = append(branches[branch], v)
	}
	for _, branch := range branches {
		if len(branch) == 1 {
			ordered = append(ordered, branch[0])
		}
	}
	for _, branch := range branches {
		if len(branch) > 1 {
			ordered = appendTrie(ordered, branch, shift+5)
		}
	}
	return ordered
}

// scalaHash is a value's hash code, scrambled as Scala's collections do it.
func scalaHash(value any) uint32 {
	var h uint32
	switch v := value.(type) {
	case string:
		h = uint32(murmur3.Seed.Bytes([]byte(v)))
	case int8, int16, int32, int64:
		h = integerHash(types.Int64(v))
	case float32, float64, types.Decimal:
		h = fractionHash(types.Float64(v))
	}
	h += ^(h << 9)
	h ^= h >> 14
	h += h << 4
	return h ^ h>>10
}

func integerHash(n int64) uint32 {
	if n == int64(int32(n)) {
		return uint32(n)
	}
	return uint32(n ^ n>>32)
}

// fractionHash hashes a number as the narrowest type that holds it, so that equal numbers hash alike.
func fractionHash(f float64) uint32 {
	switch bits := math.Float64bits(f); {
	case f == math.Trunc(f) && math.Abs(f) < math.MaxInt64:
		return integerHash(int64(f))
	case f == float64(float32(f)):
		return math.Float32bits(float32(f))
	default:
		return uint32(bits ^ bits>>32)
	}
}
