package expressions

import "slices"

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
	m.insert(e, hash, value)
	return true
}

// insert adds a key that is known to be new.
func (m *ExpressionMap[V]) insert(e Expression, hash uint64, value V) {
	if len(m.keys) == cap(m.keys) {
		m.grow(4)
	}
	m.keys, m.hashes, m.values = append(m.keys, e), append(m.hashes, hash), append(m.values, value)
	m.index = m.index.added(len(m.keys), cap(m.keys), func(i int) uint64 { return m.hashes[i] })
}

func (m *ExpressionMap[V]) grow(n int) {
	m.keys, m.hashes = slices.Grow(m.keys, n), slices.Grow(m.hashes, n)
}

// ExpressionSet is a set of expressions under semantic equality, so that it holds only one of a + 1
// and 1 + a. It keeps the order of insertion. Add changes the set; the other methods leave it as it is.
// The zero value is empty and ready, and a nil set can be read.
type ExpressionSet struct{ members ExpressionMap[struct{}] }

// NewExpressionSet returns the set of the given expressions.
func NewExpressionSet[E Expression](list ...E) *ExpressionSet {
	set := &ExpressionSet{}
	set.members.grow(len(list))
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

// With returns the members of s, followed by those expressions of the list that are new. If none is, that
// is s itself.
func (s *ExpressionSet) With(list ...Expression) *ExpressionSet {
	first := slices.IndexFunc(list, func(e Expression) bool { return !s.Contains(e) })
	if first < 0 {
		return s
	}
	extended := s.copyWithRoom(len(list) - first)
	for _, e := range list[first:] {
		extended.Add(e)
	}
	return extended
}

// Union returns the members of s, followed by those of the others.
func (s *ExpressionSet) Union(others ...*ExpressionSet) *ExpressionSet {
	room := 0
	for _, other := range others {
		room += other.Len()
	}
	union := s.copyWithRoom(room)
	for _, other := range others {
		for _, e := range other.Slice() {
			union.Add(e)
		}
	}
	return union
}

func (s *ExpressionSet) copyWithRoom(n int) *ExpressionSet {
	c := &ExpressionSet{}
	if s != nil {
		m := &s.members
		c.members = ExpressionMap[struct{}]{slices.Clip(m.keys), slices.Clip(m.hashes), m.values, slices.Clone(m.index)}
	}
	c.members.grow(n)
	return c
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
	for i, e := range s.Slice() {
		if keep(e) {
			if kept.IsEmpty() {
				kept.members.grow(s.Len() - i)
			}
			kept.members.insert(e, s.members.hashes[i], struct{}{})
		}
	}
	return kept
}
