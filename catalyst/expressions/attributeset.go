package expressions

import (
	"cmp"
	"slices"
	"strings"
)

// AttributeSet is an immutable set of columns, told apart by id alone, that keeps the order of
// insertion. The zero value is empty.
type AttributeSet struct {
	attrs []*AttributeReference
	ids   idBits // nil for a set so small that a scan of attrs is faster
}

const fewAttributes = 6

// NewAttributeSet returns the set of the given columns. It may keep the slice, which the caller must
// then leave as it is.
func NewAttributeSet(attrs ...*AttributeReference) AttributeSet {
	var set AttributeSet
	if len(attrs) > fewAttributes {
		set.ids = newIDBits()
	}
	// The set shares the slice up to the first repeated column.
	for i, a := range attrs {
		if set.ids == nil && set.Contains(a) || set.ids != nil && !set.ids.add(a.ID) {
			set.add(attrs[i:]...)
			break
		}
		set.attrs = attrs[: i+1 : i+1]
	}
	return set
}

// add is for a set that is still being built.
func (s *AttributeSet) add(attrs ...*AttributeReference) {
	for _, a := range attrs {
		if s.ids == nil && len(s.attrs) == fewAttributes {
			s.ids = newIDBits()
			for _, known := range s.attrs {
				s.ids.add(known.ID)
			}
		}
		if s.ids == nil && !s.Contains(a) || s.ids != nil && s.ids.add(a.ID) {
			s.attrs = append(s.attrs, a)
		}
	}
}

// Len returns the number of columns.
func (s AttributeSet) Len() int { return len(s.attrs) }

// IsEmpty reports whether there are no columns.
func (s AttributeSet) IsEmpty() bool { return len(s.attrs) == 0 }

// Contains reports whether a column with the id of a is in the set.
func (s AttributeSet) Contains(a *AttributeReference) bool { return s.ContainsID(a.ID) }

// ContainsID reports whether a column with that id is in the set.
func (s AttributeSet) ContainsID(id ExprID) bool {
	if s.ids != nil {
		return s.ids.has(id)
	}
	for _, a := range s.attrs {
		if a.ID == id {
			return true
		}
	}
	return false
}

// Slice returns the columns in order of insertion. The caller must not change its elements.
func (s AttributeSet) Slice() []*AttributeReference { return slices.Clip(s.attrs) }

// Sorted returns the columns by name and then id, as Spark's AttributeSet.toSeq does.
func (s AttributeSet) Sorted() []*AttributeReference {
	return slices.SortedFunc(slices.Values(s.attrs), func(a, b *AttributeReference) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
}

// SubsetOf reports whether every column is also in other.
func (s AttributeSet) SubsetOf(other AttributeSet) bool {
	return !slices.ContainsFunc(s.attrs, func(a *AttributeReference) bool { return !other.Contains(a) })
}

// Intersects reports whether some column is also in other.
func (s AttributeSet) Intersects(other AttributeSet) bool {
	return slices.ContainsFunc(s.attrs, other.Contains)
}

// SameAs reports whether both sets hold the same columns, in any order.
func (s AttributeSet) SameAs(other AttributeSet) bool {
	return s.Len() == other.Len() && s.SubsetOf(other)
}

// Union returns the columns of s, followed by those of the others.
func (s AttributeSet) Union(others ...AttributeSet) AttributeSet {
	union := AttributeSet{attrs: slices.Clip(s.attrs), ids: slices.Clone(s.ids)}
	for _, other := range others {
		union.add(other.attrs...)
	}
	return union
}

// Minus returns the columns that are not in other.
func (s AttributeSet) Minus(other AttributeSet) AttributeSet {
	return s.Filter(func(a *AttributeReference) bool { return !other.Contains(a) })
}

// Intersect returns the columns that are also in other.
func (s AttributeSet) Intersect(other AttributeSet) AttributeSet { return s.Filter(other.Contains) }

// Filter returns the columns for which keep is true.
func (s AttributeSet) Filter(keep func(*AttributeReference) bool) AttributeSet {
	var kept []*AttributeReference
	for _, a := range s.attrs {
		if keep(a) {
			kept = append(kept, a)
		}
	}
	return NewAttributeSet(kept...)
}

// idBits is a sparse set of bits, as words in the order of their places. The ids of one query lie close
// together, so that a hundred columns take a few words.
type idBits []idWord

type idWord struct {
	place ExprID // of its ids, the part above the lowest six bits
	bits  uint64
}

func newIDBits() idBits { return make(idBits, 0, 3) }

// search returns the position of the first word that is not before the id's.
func (b idBits) search(id ExprID) int {
	low, high := 0, len(b)
	for low < high {
		if middle := int(uint(low+high) / 2); b[middle].place < id>>6 {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

func (b idBits) has(id ExprID) bool {
	i := b.search(id)
	return i < len(b) && b[i].place == id>>6 && b[i].bits&(1<<(id&63)) != 0
}

// add reports whether the id is new.
func (b *idBits) add(id ExprID) bool {
	i := b.search(id)
	if i == len(*b) || (*b)[i].place != id>>6 {
		*b = slices.Insert(*b, i, idWord{place: id >> 6})
	}
	word, bit := &(*b)[i], uint64(1)<<(id&63)
	isNew := word.bits&bit == 0
	word.bits |= bit
	return isNew
}

// AttributeMap maps columns to values by id: m[attr.ID].
type AttributeMap[V any] map[ExprID]V

// ZipAttributes maps each key to the value at the same position.
func ZipAttributes[V any](keys []*AttributeReference, values []V) AttributeMap[V] {
	m := make(AttributeMap[V], len(keys))
	for i, key := range keys[:min(len(keys), len(values))] {
		m[key.ID] = values[i]
	}
	return m
}
