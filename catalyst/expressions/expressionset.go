package expressions

import "slices"

// ExpressionMap maps expressions to values by semantic equality. The zero value is empty and ready.
// A nondeterministic expression equals nothing, so it is never found.
type ExpressionMap[V any] struct {
	keys   []Expression
	values []V
	index  hashIndex
}

// Get returns the value of an expression that is semantically equal to e.
func (m *ExpressionMap[V]) Get(e Expression) (value V, ok bool) {
	if i := m.find(e); i >= 0 {
		return m.values[i], true
	}
	return value, false
}

func (m *ExpressionMap[V]) find(e Expression) int {
	matches := func(key Expression) bool { return SemanticEquals(key, e) }
	if m.index == nil {
		return slices.IndexFunc(m.keys, matches)
	}
	return m.index.find(SemanticHash(e), func(i int) bool { return matches(m.keys[i]) })
}

// Add gives e a value and reports true, unless it has one already.
func (m *ExpressionMap[V]) Add(e Expression, value V) bool {
	if m.find(e) >= 0 {
		return false
	}
	m.insert(e, value)
	return true
}

// insert adds a key that is known to be new.
func (m *ExpressionMap[V]) insert(e Expression, value V) {
	if len(m.keys) == cap(m.keys) {
		m.grow(4)
	}
	m.keys, m.values = append(m.keys, e), append(m.values, value)
	m.index = m.index.added(len(m.keys), cap(m.keys), func(i int) uint64 { return SemanticHash(m.keys[i]) })
}

func (m *ExpressionMap[V]) grow(n int) { m.keys = slices.Grow(m.keys, n) }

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

// Clone returns a set of the same members, to which the caller may add.
func (s *ExpressionSet) Clone() *ExpressionSet { return s.copyWithRoom(0) }

func (s *ExpressionSet) copyWithRoom(n int) *ExpressionSet {
	c := &ExpressionSet{}
	if s != nil {
		m := &s.members
		c.members = ExpressionMap[struct{}]{slices.Clip(m.keys), m.values, slices.Clone(m.index)}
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

// spare is the room that a filtered set has for the few members that callers tend to add.
const spare = 3

// Filter returns the members for which keep is true.
func (s *ExpressionSet) Filter(keep func(Expression) bool) *ExpressionSet {
	kept := &ExpressionSet{}
	for i, e := range s.Slice() {
		if keep(e) {
			if kept.IsEmpty() {
				kept.members.grow(s.Len() - i + spare)
			}
			kept.members.insert(e, struct{}{})
		}
	}
	return kept
}
