// Package valuehash computes the two hashes that Spark takes of SQL values. Each function that it returns
// takes one value for each of the types, and serves one goroutine.
package valuehash

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/internal/murmur3"
	"github.com/treekit/treekit/catalyst/types"
)

// Murmur3 returns the hash behind hash(), partitions and buckets.
func Murmur3(of []types.DataType) func(types.Row) int32 {
	feeds, h := lists.Map(of, types.Hashing), new(murmur)
	return func(values types.Row) int32 {
		h.sum = murmur3.Seed
		for i, feed := range feeds {
			feed(h, values[i])
		}
		return int32(h.sum)
	}
}

// Partition returns the partition or the bucket, of n, for a Murmur3 hash.
func Partition(hash int32, n int) int { return (int(hash)%n + n) % n }

type murmur struct{ sum murmur3.Hash }

func (h *murmur) Int(v uint32)      { h.sum = h.sum.Int(v) }
func (h *murmur) Long(v uint64)     { h.sum = h.sum.Long(v) }
func (h *murmur) Bytes(data []byte) { h.sum = h.sum.Bytes(data) }

// XXHash64 returns the hash behind xxhash64() and Bloom filters.
func XXHash64(of []types.DataType) func(types.Row) int64 {
	feeds, h := lists.Map(of, types.Hashing), new(xx)
	return func(values types.Row) int64 {
		h.sum = uint64(murmur3.Seed)
		for i, feed := range feeds {
			feed(h, values[i])
		}
		return int64(h.sum)
	}
}

type xx struct {
	sum    uint64
	digest xxhash.Digest
	word   [8]byte
}

func (h *xx) Int(v uint32)  { h.Bytes(binary.LittleEndian.AppendUint32(h.word[:0], v)) }
func (h *xx) Long(v uint64) { h.Bytes(binary.LittleEndian.AppendUint64(h.word[:0], v)) }

func (h *xx) Bytes(data []byte) {
	h.digest.ResetWithSeed(h.sum)
	_, _ = h.digest.Write(data) // It never fails.
	h.sum = h.digest.Sum64()
}
