package treetest

import (
	"cmp"
	"math"
	"math/bits"
	"reflect"

	"github.com/treekit/treekit/product"
)

// A measure identifies a piece of a tree and says how simple it is.
type measure struct {
	hash         uint64
	nodes, parts int
	payload      float64
}

func (m measure) compare(other measure) int {
	return cmp.Or(cmp.Compare(m.nodes, other.nodes), cmp.Compare(m.parts, other.parts), cmp.Compare(m.payload, other.payload))
}

// plus stops counting before the sizes of a tree with shared subtrees overflow.
func (m measure) plus(other measure) measure {
	const most = math.MaxInt / 2
	return measure{
		hash:    (bits.RotateLeft64(m.hash, 23) ^ other.hash + 1) * 0x9E3779B97F4A7C15,
		nodes:   min(m.nodes+other.nodes, most),
		parts:   min(m.parts+other.parts, most),
		payload: m.payload + other.payload,
	}
}

func measurePayload(v reflect.Value) measure {
	return measure{hash: product.Hash(v.Interface()), payload: intricacy(v, 0)}
}

// intricacy orders payload: 0 before 1 before -1 before 2, and "a" before "b" before "aa".
func intricacy(v reflect.Value, depth int) (sum float64) {
	switch kind := v.Kind(); {
	case !v.IsValid() || depth == maxPayloadDepth:
	case kind == reflect.Bool && v.Bool():
		return 1
	case v.CanInt():
		return numberIntricacy(float64(v.Int()))
	case v.CanUint():
		return numberIntricacy(float64(v.Uint()))
	case v.CanFloat():
		return numberIntricacy(v.Float())
	case kind == reflect.String:
		return stringIntricacy(v.String())
	case kind == reflect.Pointer || kind == reflect.Interface:
		return intricacy(v.Elem(), depth+1)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			sum += intricacy(v.Field(i), depth+1)
		}
	case kind == reflect.Map:
		return float64(v.Len())
	case kind == reflect.Slice || kind == reflect.Array:
		for i := range min(v.Len(), 8) {
			sum += intricacy(v.Index(i), depth+1)
		}
		sum += float64(v.Len())
	}
	return sum
}

func numberIntricacy(x float64) float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return 2048
	}
	size := math.Abs(x)
	if math.Signbit(x) {
		size += 0.5
	}
	if x != math.Trunc(x) {
		return 8 + math.Log2(1+size)
	}
	return math.Log2(1 + size)
}

// stringIntricacy puts "" after the single letters, since a blank name reads badly in a tree.
func stringIntricacy(s string) (sum float64) {
	if s == "" {
		return 2
	}
	for _, r := range s {
		if 'a' <= r && r <= 'z' {
			sum += 1 + float64(r-'a')/32
		} else {
			sum += 2 + math.Log2(float64(r)+1)/32
		}
	}
	return sum
}
