package match

import (
	"math/bits"
	"reflect"
	"slices"
	"sync"

	"github.com/treekit/treekit/product/layout"
	"github.com/treekit/treekit/treenode"
)

// Set is a list of laws on the family T. Any number of goroutines may use it.
type Set[T any] struct {
	laws         []*law[T]
	constructors []any
	prototypes   []any
	equal        func(a, b any) bool

	learnt func() []candidate[T]
	byType layout.Table[[]group[T]]
}

// A candidate is one way in which a law can match.
type candidate[T any] struct {
	pattern *pattern
	law     *law[T]
	stated  *pattern // as the law builds it, with no operands exchanged
}

// A group is up to 64 of the candidates for one type of node.
type group[T any] struct {
	sieves     layout.Sieves
	candidates []candidate[T]
}

// Laws returns the set of the given laws and plain rules, which are tried in order. It panics with a
// [*LawError] for a func that is neither. What is wrong with a pattern shows in the same way at first use.
func Laws[T any](laws ...any) *Set[T] {
	s := new(Set[T])
	for i, l := range laws {
		s.laws = append(s.laws, newLaw[T](l, i))
	}
	return s.clone()
}

func (s *Set[T]) clone() *Set[T] {
	c := &Set[T]{laws: s.laws, constructors: s.constructors, prototypes: s.prototypes, equal: s.equal}
	c.learnt = sync.OnceValue(c.learn)
	return c
}

// Commutative returns a set whose patterns also match with the two operands of some operators
// exchanged. Each operator is given by its constructor, such as Plus.
func (s *Set[T]) Commutative(constructors ...any) *Set[T] {
	for _, f := range constructors {
		if t := reflect.TypeOf(f); t == nil || t.Kind() != reflect.Func || t.NumIn() != 2 || t.NumOut() != 1 || !isVariable(t.In(0)) || t.In(0) != t.In(1) {
			refuse("Commutative", "was given a %T: pass a func that makes a node of two operands", f)
		}
	}
	c := s.clone()
	c.constructors = slices.Concat(c.constructors, constructors)
	return c
}

// EqualBy returns a set in which a repeated variable matches nodes for which equal is true. SQL needs
// that for rand() - rand(), which is not 0. Nodes of another family must be equal, and so must, by
// equal, each of the nearest Ts within them.
func (s *Set[T]) EqualBy(equal func(a, b T) bool) *Set[T] {
	c := s.clone()
	c.equal = func(a, b any) bool {
		if x, ok := a.(T); ok {
			y, ok := b.(T)
			return ok && equal(x, y)
		}
		return layout.Equal(a, b) && !treenode.Exists(a, func(n T) bool { return !equal(n, n) }, treenode.Nearest())
	}
	return c
}

// Prototypes returns a set that makes its placeholders of the given nodes' types. A set needs them
// for a parameter of an interface that no node in its laws implements, and where constructors refuse nil.
func (s *Set[T]) Prototypes(nodes ...any) *Set[T] {
	c := s.clone()
	c.prototypes = slices.Concat(c.prototypes, nodes)
	return c
}

// Rewrite returns what the first law that applies makes of n, or else n. It does not look below n:
// pass it to a traversal.
func (s *Set[T]) Rewrite(n T) T {
	result, _ := s.Apply(n)
	return result
}

// Apply is [Set.Rewrite], and also returns the name of the law that applied, or "".
func (s *Set[T]) Apply(n T) (result T, law string) {
	node := any(n)
	if layout.IsNil(node) {
		return n, ""
	}
	groups := s.byType.Get(node)
	if groups == nil {
		groups = s.byType.Add(node, s.groupsFor(node))
	}
	for i := range *groups {
		g := &(*groups)[i]
		for passed := g.sieves.Passed(layout.IdentityOf(node)); passed != 0; passed &= passed - 1 {
			c := &g.candidates[bits.TrailingZeros64(passed)]
			if result, ok := c.apply(node, s.equal); ok {
				return result, c.law.name
			}
		}
	}
	return n, ""
}

func (s *Set[T]) groupsFor(node any) (groups []group[T]) {
	admitting := slices.DeleteFunc(slices.Clone(s.learnt()), func(c candidate[T]) bool { return !c.pattern.admits(node) })
	for candidates := range slices.Chunk(admitting, 64) {
		g := group[T]{candidates: candidates}
		for i, c := range candidates {
			g.sieves.Add(i, c.pattern.sieve())
		}
		groups = append(groups, g)
	}
	return groups
}

func (c *candidate[T]) apply(node any, equal func(a, b any) bool) (result T, ok bool) {
	m := matcher{equal: equal}
	for more := true; more; more = m.backtrack() {
		if m.match(c.pattern, node) {
			if result, ok = c.law.fire(&m, c.stated); ok {
				break
			}
		}
	}
	return result, ok
}

// Option returns the option that skips the subtrees in which no law finds all of its pattern's types.
func (s *Set[T]) Option() treenode.TransformOption {
	condition := sync.OnceValue(s.condition)
	return treenode.WithPruning(func(b treenode.PatternBits) bool { return condition()(b) })
}

func (s *Set[T]) condition() func(treenode.PatternBits) bool {
	var (
		alone    []treenode.Pattern
		together [][]treenode.Pattern
	)
	for _, c := range s.learnt() {
		if needs := c.pattern.needs(); len(needs) == 1 {
			alone = append(alone, needs[0])
		} else if c.pattern == c.stated {
			together = append(together, needs)
		}
	}
	together = slices.DeleteFunc(together, func(needs []treenode.Pattern) bool {
		return slices.ContainsFunc(needs, func(p treenode.Pattern) bool { return slices.Contains(alone, p) })
	})
	containsAny := treenode.ContainsAny(alone...)
	return func(b treenode.PatternBits) bool {
		return containsAny(b) || slices.ContainsFunc(together, func(needs []treenode.Pattern) bool { return b.ContainsAllPatterns(needs...) })
	}
}

// Laws describes the set's laws and plain rules, for tools that test them.
func (s *Set[T]) Laws() []Law {
	described := make([]Law, len(s.laws))
	for i, l := range s.laws {
		described[i] = Law{Name: l.name}
		if l.plain == nil {
			described[i].Params, described[i].From = l.params, func(args []any) any { return l.sides(args)[0] }
		}
	}
	return described
}

// Law describes one law.
type Law struct {
	// Name is what [Named] was given, or else the law's file and line. A declared func that is a
	// plain rule has its own name.
	Name string
	// Params are the types of the variables, and From builds the pattern around values for them.
	// Both are nil for a plain rule.
	Params []reflect.Type
	From   func(args []any) any
}

// If returns to if ok is true, and else nil, which says that the law does not apply.
func If[T any](ok bool, to T) (result T) {
	if ok {
		return to
	}
	return result
}

// Is reports whether a value has the type T, or implements it.
func Is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}
