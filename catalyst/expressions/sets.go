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
	index hashIndex
}

// NewAttributeSet returns the set of the given columns.
func NewAttributeSet(attrs ...*AttributeReference) AttributeSet {
	set := AttributeSet{attrs: make([]*AttributeReference, 0, len(attrs))}
	set.add(attrs...)
	return set
}

// add is for a set that is still being built.
func (s *AttributeSet) add(attrs ...*AttributeReference) {
	for _, a := range attrs {
		if s.Contains(a) {
			continue
		}
		s.attrs = append(s.attrs, a)
		s.index = s.index.added(len(s.attrs), cap(s.attrs), func(i int) uint64 { return uint64(s.attrs[i].ID) })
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
	return s.index.find(len(s.attrs), uint64(id), func(i int) bool { return s.attrs[i].ID == id }) >= 0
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
	union := AttributeSet{attrs: slices.Clip(s.attrs), index: slices.Clone(s.index)}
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
	var kept AttributeSet
	for _, a := range s.attrs {
		if keep(a) {
			kept.add(a)
		}
	}
	return kept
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

// ExpressionMap maps expressions to values by semantic equality. The zero value is empty and ready.
// A nondeterministic expression equals nothing, so it is never found.
type ExpressionMap[V any] struct {
	keys   []Expression
	hashes []uint64
	values []V
	index  hashIndex
}

// Get returns the value of an expression that is semantically equal to e.
func (m *ExpressionMap[V]) Get(e Expression) (value V, ok bool) {
	if len(m.keys) == 0 {
		return value, false
	}
	if i := m.find(e, SemanticHash(e)); i >= 0 {
		return m.values[i], true
	}
	return value, false
}

func (m *ExpressionMap[V]) find(e Expression, hash uint64) int {
	return m.index.find(len(m.keys), hash, func(i int) bool { return m.hashes[i] == hash && SemanticEquals(m.keys[i], e) })
}

// Add gives e a value and reports true, unless it has one already.
func (m *ExpressionMap[V]) Add(e Expression, value V) bool {
	hash := SemanticHash(e)
	if m.find(e, hash) >= 0 {
		return false
	}
	if len(m.keys) == cap(m.keys) {
		m.keys, m.hashes = slices.Grow(m.keys, 8), slices.Grow(m.hashes, 8)
	}
	m.keys, m.hashes, m.values = append(m.keys, e), append(m.hashes, hash), append(m.values, value)
	m.index = m.index.added(len(m.keys), cap(m.keys), func(i int) uint64 { return m.hashes[i] })
	return true
}

// ExpressionSet is a set of expressions under semantic equality, so that it holds only one of a + 1
// and 1 + a. It keeps the order of insertion. Add changes the set; the other methods return new ones.
// The zero value is empty and ready, and a nil set can be read.
type ExpressionSet struct{ members ExpressionMap[struct{}] }

// NewExpressionSet returns the set of the given expressions.
func NewExpressionSet[E Expression](list ...E) *ExpressionSet {
	set := &ExpressionSet{}
	for _, e := range list {
		set.Add(e)
	}
	return set
}

// Add inserts e and reports whether it was new. A nondeterministic expression always is.
func (s *ExpressionSet) Add(e Expression) bool { return s.members.Add(e, struct{}{}) }

// Contains reports whether a member is semantically equal to e.
func (s *ExpressionSet) Contains(e Expression) bool {
	if s == nil {
		return false
	}
	_, ok := s.members.Get(e)
	return ok
}

// Slice returns the members in order of insertion. The caller must not change its elements.
func (s *ExpressionSet) Slice() []Expression {
	if s == nil {
		return nil
	}
	return slices.Clip(s.members.keys)
}

// Len returns the number of members.
func (s *ExpressionSet) Len() int { return len(s.Slice()) }

// IsEmpty reports whether there are no members.
func (s *ExpressionSet) IsEmpty() bool { return s.Len() == 0 }

// SubsetOf reports whether every member is also in other.
func (s *ExpressionSet) SubsetOf(other *ExpressionSet) bool { return all(s.Slice(), other.Contains) }

// Union returns the members of s, followed by those of the others.
func (s *ExpressionSet) Union(others ...*ExpressionSet) *ExpressionSet {
	union := &ExpressionSet{}
	if s != nil {
		m := s.members
		union.members = ExpressionMap[struct{}]{slices.Clip(m.keys), slices.Clip(m.hashes), m.values, slices.Clone(m.index)}
	}
	for _, other := range others {
		for _, e := range other.Slice() {
			union.Add(e)
		}
	}
	return union
}

// Minus returns the members that are not in other.
func (s *ExpressionSet) Minus(other *ExpressionSet) *ExpressionSet {
	return s.Filter(func(e Expression) bool { return !other.Contains(e) })
}

// Intersect returns the members that are also in other.
func (s *ExpressionSet) Intersect(other *ExpressionSet) *ExpressionSet {
	return s.Filter(other.Contains)
}

// Filter returns the members for which keep is true.
func (s *ExpressionSet) Filter(keep func(Expression) bool) *ExpressionSet {
	kept := &ExpressionSet{}
	for _, e := range s.Slice() {
		if keep(e) {
			kept.Add(e)
		}
	}
	return kept
}
