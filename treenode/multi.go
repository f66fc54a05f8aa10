package treenode

import (
	"iter"

	"github.com/treekit/treekit/product/layout"
)

// MultiTransformDown yields every tree that results from choosing one of the rule's
// alternatives at each node, top-down. The rule returns nil to leave a node alone; an empty
// sequence rules out every tree that would have the node.
//
// Trees are made as they are asked for, so alternatives may be endless. The first child's
// alternatives vary fastest and a parent's slowest, and the rule may be given a node repeatedly.
func MultiTransformDown[T, N any](n T, rule func(N) iter.Seq[T], opts ...TransformOption) iter.Seq[T] {
	o := directed(opts, flagTopDown)
	return func(yield func(T) bool) {
		m := multi[T, N]{rule: rule, hooks: hooks{prune: o.prune}}
		m.mode = rewriting
		if k := must(m.begin(&m.hooks, n, scopeOf[T, N](wholeTree), &o)); k == nil {
			yield(n)
			return
		}
		c, ok := m.first(n)
		defer c.close()
		for ok && yield(c.valueOr(n)) {
			ok = m.advance(c)
		}
	}
}

type multi[T, N any] struct {
	walker
	hooks hooks
	rule  func(N) iter.Seq[T]
}

// choice is one digit of an odometer: the state of a subtree that has alternatives.
// A subtree without any has a nil *choice.
type choice[T any] struct {
	matched  T
	next     func() (T, bool) // the rule's further alternatives, if it applied
	stop     func()
	parent   T // the current alternative
	children []T
	below    []*choice[T] // one for each child
	value    T
}

func (c *choice[T]) valueOr(unchanged T) T {
	if c == nil {
		return unchanged
	}
	return c.value
}

func (c *choice[T]) close() {
	if c == nil {
		return
	}
	if c.stop != nil {
		c.stop()
	}
	c.closeBelow()
}

func (c *choice[T]) closeBelow() {
	for _, b := range c.below {
		b.close()
	}
	c.below = nil
}

// first returns the state of n's first alternative, or false if it has none.
func (m *multi[T, N]) first(n T) (*choice[T], bool) {
	k := m.route.kindOf(n)
	verdict, set := m.judge(&m.hooks, n, k)
	if check(m.Err()); verdict != admitted {
		return nil, true
	}
	c, ok := &choice[T]{matched: n}, false
	defer func() {
		if !ok {
			c.close()
		}
	}()
	if k.ruleBefore {
		if alternatives := m.rule(layout.As[N](layout.IdentityOf(n), k.word)); alternatives != nil {
			c.next, c.stop = iter.Pull(alternatives)
			ok = m.nextAlternative(c)
			return c, ok
		}
	}
	if ok = m.descend(c, n); !ok || c.below != nil {
		return c, ok
	}
	if m.ruleID != (RuleID{}) {
		m.markIneffective(n, k, set)
	}
	return nil, true
}

// descend makes parent the current alternative, with the first alternative of each child.
func (m *multi[T, N]) descend(c *choice[T], parent T) bool {
	c.closeBelow()
	c.parent, c.value, c.children = parent, parent, Children(parent)
	m.deeper(parent)
	defer func() { m.Depth-- }()
	for i, child := range c.children {
		below, ok := m.first(child)
		if !ok {
			return false
		}
		if below != nil && c.below == nil {
			c.below = make([]*choice[T], len(c.children))
		}
		if below != nil {
			c.below[i] = below
		}
	}
	c.rebuild()
	return true
}

func (m *multi[T, N]) nextAlternative(c *choice[T]) bool {
	for c.next != nil {
		alternative, ok := c.next()
		if !ok {
			break
		}
		if !layout.Same(alternative, c.matched) {
			alternative, _ = m.settle(c.matched, alternative, m.route.kindOf(c.matched)).(T)
			check(m.Err())
		}
		if m.descend(c, alternative) {
			return true
		}
	}
	return false
}

// advance turns the odometer, and reports false when it has been all the way round.
func (m *multi[T, N]) advance(c *choice[T]) bool {
	if c == nil {
		return false
	}
	for i, below := range c.below {
		if !m.advance(below) {
			continue
		}
		for j, spent := range c.below[:i] {
			if spent != nil {
				spent.close()
				c.below[j], _ = m.first(c.children[j])
			}
		}
		c.rebuild()
		return true
	}
	return m.nextAlternative(c)
}

func (c *choice[T]) rebuild() {
	if c.below == nil {
		return
	}
	children := make([]T, len(c.children))
	for i, below := range c.below {
		children[i] = below.valueOr(c.children[i])
	}
	c.value = must(withChildren(c.parent, children, verbatim))
}

// deeper guards a recursion over Children, which has no Walk to notice that it runs away.
func (m *multi[T, N]) deeper(n T) {
	if m.Depth++; m.Depth == deepRewrite && !m.isAcyclic {
		m.ruleOutCycle(n)
		check(m.Err())
	}
	if m.Depth > MaxDepth && !layout.IsNil(n) {
		panic(&DepthError{Parent: layout.TypeOf(n).Body().Reflect})
	}
}
