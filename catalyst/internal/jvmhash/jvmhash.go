// Package jvmhash gives the hash codes that values have inside Spark. They decide the order of its hash
// tables, which shows in a few plans and results.
package jvmhash

import (
	"math"

	"github.com/treekit/treekit/catalyst/internal/murmur3"
	"github.com/treekit/treekit/catalyst/types"
)

// Java returns a value's hashCode, or 0 for one that has no simple hash.
func Java(value any) uint32 {
	switch v := value.(type) {
	case bool:
		if v {
			return 1231
		}
		return 1237
	case int8, int16, int32:
		return uint32(types.Int64(v))
	case int64:
		return uint32(v ^ v>>32)
	case float32:
		return math.Float32bits(v)
	case float64:
		return Java(int64(math.Float64bits(v)))
	case types.Decimal:
		return Scala(v.Float64())
	case string:
		return uint32(murmur3.Seed.Bytes([]byte(v)))
	}
	return 0
}

// Scala is Java for a number in the narrowest type that holds it, so that equal numbers hash alike.
func Scala(value any) uint32 {
	switch v := value.(type) {
	case int64:
		if v == int64(int32(v)) {
			return uint32(v)
		}
	case float32, float64:
		if f := types.Float64(v); f == math.Trunc(f) && math.Abs(f) < math.MaxInt64 {
			return Scala(int64(f))
		} else if f == float64(float32(f)) {
			return Java(float32(f))
		}
	}
	return Java(value)
}
