package aggregates

import (
	"slices"

	"github.com/treekit/treekit/catalyst/types"
)

// histogram is that of Ben-Haim and Tom-Tov, "A streaming parallel decision tree algorithm". Each new value
// is a bin, and while there are too many the two nearest become one.
type histogram struct {
	limit       int
	bins        []bin
	ties        javaRandom
	interrupted func() error
}

// tieSeed is Spark's, so that ties fall the same way.
const tieSeed = 31183 ^ javaMultiplier

type bin struct{ centre, height float64 }

func byCentre(a, b bin) int { return compareDoubles(a.centre, b.centre) }

func (h *histogram) Bytes() int64 { return int64(32 * len(h.bins)) }

func (h *histogram) add(inputs row) error {
	single := bin{types.Float64(inputs[0]), 1}
	i, found := slices.BinarySearchFunc(h.bins, single, byCentre)
	if found {
		h.bins[i].height++
		return nil
	}
	h.bins = slices.Insert(h.bins, i, single)
	return h.shrink()
}

func (h *histogram) merge(later *histogram) error {
	h.bins = append(h.bins, later.bins...)
	slices.SortStableFunc(h.bins, byCentre)
	return h.shrink()
}

func (h *histogram) shrink() error {
	for len(h.bins) > h.limit {
		if err := h.interrupted(); err != nil {
			return err
		}
		i := h.nearest()
		a, b := h.bins[i], h.bins[i+1]
		height := a.height + b.height
		h.bins = slices.Replace(h.bins, i, i+2, bin{times(a.centre, a.height/height) + times(b.centre/height, b.height), height})
	}
	return nil
}

// nearest returns the bin that is nearest to the next. Of several, each is as likely.
func (h *histogram) nearest() int {
	distance := func(i int) float64 { return h.bins[i+1].centre - h.bins[i].centre }
	best, rivals := 0, 1.0
	for i := 1; i < len(h.bins)-1; i++ {
		if distance(i) < distance(best) {
			best, rivals = i, 1
		} else if distance(i) == distance(best) {
			if rivals++; h.ties.float() <= 1/rivals {
				best = i
			}
		}
	}
	return best
}

// value returns the bins as an array of structs, with centres of type t.
func (h *histogram) value(t types.DataType) (any, error) {
	if len(h.bins) == 0 {
		return nil, nil
	}
	structs := make(row, len(h.bins))
	for i, b := range h.bins {
		centre, err := fromFloat(b.centre, t)
		if err != nil {
			return nil, err
		}
		structs[i] = row{centre, b.height}
	}
	return structs, nil
}

// javaRandom is the 48-bit linear congruential generator that Java specifies.
type javaRandom uint64

const javaMultiplier = 0x5DEECE66D

func (r *javaRandom) next(bits int) uint64 {
	*r = (*r*javaMultiplier + 11) % (1 << 48)
	return uint64(*r) >> (48 - bits)
}

func (r *javaRandom) float() float64 { return float64(r.next(26)<<27+r.next(27)) / (1 << 53) }
