// Package murmur3 is the 32-bit MurmurHash3 as Spark computes it. No library serves, since Spark mixes
// the last bytes of a string in a way of its own.
package murmur3

import (
	"encoding/binary"
	"math/bits"
)

// Hash is a hash, which also serves as the seed of the next.
type Hash uint32

// Seed is the one that Spark uses for partitions and for strings.
const Seed Hash = 42

// Int returns the hash of four little-endian bytes.
func (h Hash) Int(v uint32) Hash { return h.mix(v).finish(4) }

// Long returns the hash of eight little-endian bytes.
func (h Hash) Long(v uint64) Hash { return h.mix(uint32(v)).mix(uint32(v >> 32)).finish(8) }

// Bytes returns the hash of any number of bytes.
func (h Hash) Bytes(data []byte) Hash {
	rest := data
	for ; len(rest) >= 4; rest = rest[4:] {
		h = h.mix(binary.LittleEndian.Uint32(rest))
	}
	for _, b := range rest {
		h = h.mix(uint32(int8(b)))
	}
	return h.finish(len(data))
}

func (h Hash) mix(word uint32) Hash {
	word = bits.RotateLeft32(word*0xcc9e2d51, 15) * 0x1b873593
	return Hash(bits.RotateLeft32(uint32(h)^word, 13)*5 + 0xe6546b64)
}

func (h Hash) finish(length int) Hash {
	h ^= Hash(length)
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return h ^ h>>16
}
