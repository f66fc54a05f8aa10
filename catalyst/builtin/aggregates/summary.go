package aggregates

import (
	"math"
	"slices"

	"github.com/treekit/treekit/catalyst/types"
)

// summary is that of Greenwald and Khanna, "Space-efficient online computation of quantile summaries": a
// sorted sample of the values, in which the rank of each is known to within tolerance × count.
type summary struct {
	tolerance float64
	samples   []sample
	count     int64
	// pending holds the values that are not in samples and count yet. They go in a batch at a time.
	pending []float64
}

// The least rank that a sample can have is the sum of the gaps up to its own. It may be higher by its doubt.
type sample struct {
	value      float64
	gap, doubt int64
}

const batchSize = 50000

// compareDoubles puts NaN last, as SQL does.
var compareDoubles = func() func(a, b float64) int {
	compare := types.Ordering(types.Double)
	return func(a, b float64) int { return compare(a, b) }
}()

func (s *summary) Bytes() int64 { return int64(24*len(s.samples) + 16*len(s.pending)) }

func (s *summary) add(inputs row) error {
	if s.pending = append(s.pending, types.Float64(inputs[0])); len(s.pending) == batchSize {
		*s = s.settled()
	}
	return nil
}

// slack is the most that a sample's gap and doubt may come to.
func (s *summary) slack() float64 { return 2 * s.tolerance * float64(s.count) }

// settled returns the summary with nothing pending. It never changes samples in place, so copies can share them.
func (s *summary) settled() summary {
	next := summary{tolerance: s.tolerance, samples: s.samples, count: s.count}
	if len(s.pending) == 0 {
		return next
	}
	old, all := s.samples, make([]sample, 0, len(s.samples)+len(s.pending))
	for i, value := range slices.SortedFunc(slices.Values(s.pending), compareDoubles) {
		for len(old) > 0 && compareDoubles(old[0].value, value) <= 0 {
			all, old = append(all, old[0]), old[1:]
		}
		next.count++
		doubt := int64(next.slack())
		if isExtreme := len(all) == 0 || len(old) == 0 && i == len(s.pending)-1; isExtreme {
			doubt = 0
		}
		all = append(all, sample{value, 1, doubt})
	}
	next.thin(append(all, old...))
	return next
}

// merge interleaves the samples. One that comes after a sample of the other side takes on that side's slack.
func (s *summary) merge(later *summary) error {
	sides := [2]summary{s.settled(), later.settled()}
	if sides[0].count == 0 {
		*s = sides[1]
		return nil
	}
	if *s = sides[0]; sides[1].count == 0 {
		return nil
	}
	var all []sample
	var taken [2]int
	for taken[0] < len(sides[0].samples) && taken[1] < len(sides[1].samples) {
		side := 1
		if compareDoubles(sides[0].samples[taken[0]].value, sides[1].samples[taken[1]].value) < 0 {
			side = 0
		}
		next := sides[side].samples[taken[side]]
		if taken[side]++; taken[1-side] > 0 {
			next.doubt += int64(sides[1-side].slack())
		}
		all = append(all, next)
	}
	s.count += sides[1].count
	s.thin(slices.Concat(all, sides[0].samples[taken[0]:], sides[1].samples[taken[1]:]))
	return nil
}

// thin keeps the first and the last of the samples, and of the others those that the next one kept cannot
// stand for.
func (s *summary) thin(all []sample) {
	var kept []sample
	for i, candidate := range slices.Backward(all) {
		if last := len(kept) - 1; last >= 0 && i > 0 && float64(candidate.gap+kept[last].gap+kept[last].doubt) < s.slack() {
			kept[last].gap += candidate.gap
		} else {
			kept = append(kept, candidate)
		}
	}
	slices.Reverse(kept)
	s.samples = kept
}

// quantile returns the first sample whose rank is surely near enough to the one wanted.
func (s *summary) quantile(fraction float64) float64 {
	if fraction <= s.tolerance {
		return s.samples[0].value
	}
	var widest, least int64
	for _, sample := range s.samples {
		widest = max(widest, sample.gap+sample.doubt)
	}
	wanted, margin := int64(math.Ceil(fraction*float64(s.count))), widest/2
	for _, sample := range s.samples {
		if least += sample.gap; fraction < 1-s.tolerance && least+sample.doubt-margin <= wanted && wanted <= least+margin {
			return sample.value
		}
	}
	return s.samples[len(s.samples)-1].value
}
