package treetest

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"pgregory.net/rapid"

	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/product/layout"
	"github.com/treekit/treekit/treenode"
)

// CheckLaws checks that the toolkit's promises hold for the family T. What breaks them is a
// node's own Equal, Hash or NodePatterns method, a Base of the wrong family, a node hidden in
// payload, a cycle, or payload that cannot be copied. The laws are:
//
//   - validity: [treenode.Validate] accepts the tree.
//   - identity: a rule that changes nothing returns the very tree.
//   - round trip: a node with its own children is itself, and with others has those.
//   - visit order: traversals go in the pre-order or post-order that Children gives.
//   - sharing: replacing one node copies its ancestors and nothing else.
//   - equality: Equal is an equivalence that holds for copies, and Hash agrees with it.
//   - deep copy: DeepCopy gives an equal tree with no node in common.
//   - pruning: a traversal pruned by a type or a declared pattern finds every such node.
//   - input unchanged: none of that changes the tree.
//
// It runs as [Check] does. For plans and their expressions, call it once for each family.
func CheckLaws[T any](t rapid.TB, trees *rapid.Generator[T]) {
	t.Helper()
	newChecker(trees, seeded(t, nil), func(trial *trial[T]) *failure {
		l := &laws[T]{tree: trial.tree(), twin: trial.tree()}
		for _, law := range []struct {
			name  string
			check func() error
		}{
			{"validity", l.validity}, {"identity", l.identity}, {"round trip", l.roundTrip}, {"visit order", l.visitOrder},
			{"sharing", l.sharing}, {"equality", l.equality}, {"deep copy", l.deepCopy}, {"pruning", l.pruning},
			{"input unchanged", l.inputUnchanged},
		} {
			if f := guard(func() *failure { return failureOf(law.check()) }); f != nil {
				f.kind, f.headline = law.name+f.kind, fmt.Sprintf("the law of %s does not hold: %s", law.name, f.headline)
				return f
			}
		}
		return nil
	}).check(t)
}

func failureOf(err error) *failure {
	if err == nil {
		return nil
	}
	return &failure{headline: err.Error()}
}

// laws holds one tree, and what validity, the first law, learns about it for the rest.
type laws[T any] struct {
	tree, twin          T // built alike; nothing but equality is asked of twin
	hash                uint64
	preOrder, postOrder []T
}

// mostNodes bounds the nodes that the laws which cost a traversal or more for each are tried on.
const mostNodes = 16

func (l *laws[T]) some() []T { return l.preOrder[:min(len(l.preOrder), mostNodes)] }

// same reports whether a and b are one node. Nodes held by value have no identity but equality.
func same[T any](a, b T) bool {
	return layout.Same(a, b) || !isPointer(a) && product.Equal(a, b)
}

func isPointer(node any) bool { return reflect.ValueOf(node).Kind() == reflect.Pointer }

func (l *laws[T]) validity() error {
	l.hash = product.Hash(l.tree)
	err := treenode.Validate(l.tree)
	if err == nil && !layout.IsNil(l.tree) {
		l.list(l.tree)
	}
	return err
}

func (l *laws[T]) list(n T) {
	l.preOrder = append(l.preOrder, n)
	for _, child := range treenode.Children(n) {
		l.list(child)
	}
	l.postOrder = append(l.postOrder, n)
}

func (l *laws[T]) identity() error {
	keep := func(n T) T { return n }
	switch {
	case !same(l.tree, treenode.TransformDown(l.tree, keep, treenode.WithChecks())):
		return errors.New("TransformDown made a copy")
	case !same(l.tree, treenode.TransformUp(l.tree, keep, treenode.WithChecks())):
		return errors.New("TransformUp made a copy")
	case !same(l.tree, treenode.MapChildren(l.tree, keep)):
		return errors.New("MapChildren made a copy")
	default:
		return nil
	}
}

var replaced = treenode.NewTag[bool]("treetest.replaced")

// other returns a node of n's type that a rewrite can tell from n, if there is one to be had.
func (l *laws[T]) other(n T) (T, bool) {
	for _, candidate := range l.some() {
		if layout.SameType(n, candidate) && !product.Equal(n, candidate) {
			return candidate, true
		}
	}
	if layout.TypeOf(n).Family == nil {
		return n, false
	}
	return treenode.WithTag(n, replaced, true), true
}

func (l *laws[T]) roundTrip() error {
	for _, n := range l.some() {
		children := treenode.Children(n)
		if rebuilt, err := treenode.WithNewChildren(n, children); err != nil || !same(rebuilt, n) {
			return errors.Join(fmt.Errorf("a %T with its own children is another node", n), err)
		}
		for i, child := range children {
			children[i], _ = l.other(child)
		}
		if rebuilt, err := treenode.WithNewChildren(n, children); err != nil || !slices.EqualFunc(treenode.Children(rebuilt), children, same) {
			return errors.Join(fmt.Errorf("a %T does not have the children that it was given", n), err)
		}
	}
	return nil
}

func (l *laws[T]) visitOrder() error {
	var visited []T
	note := func(n T) T {
		visited = append(visited, n)
		return n
	}
	for _, traversal := range []struct {
		name string
		run  func()
		want []T
	}{
		{"Foreach", func() { treenode.Foreach(l.tree, func(n T) { note(n) }) }, l.preOrder},
		{"ForeachUp", func() { treenode.ForeachUp(l.tree, func(n T) { note(n) }) }, l.postOrder},
		{"TransformDown", func() { treenode.TransformDown(l.tree, note) }, l.preOrder},
		{"TransformUp", func() { treenode.TransformUp(l.tree, note) }, l.postOrder},
	} {
		visited = nil
		if traversal.run(); !slices.EqualFunc(visited, traversal.want, same) {
			return fmt.Errorf("%s goes in another order than Children", traversal.name)
		}
	}
	return nil
}

func (l *laws[T]) sharing() error {
	for i, old := range l.some() {
		replacement, ok := l.other(old)
		if !ok {
			continue
		}
		count := 0
		result, err := treenode.Rewrite(l.tree, func(c *treenode.Cursor[T], n T) (T, error) {
			if count++; count <= i {
				return n, nil
			}
			c.Stop()
			return replacement, nil
		})
		if err != nil {
			return err
		}
		if !differsOnOnePath(l.tree, result, old, replacement) {
			return fmt.Errorf("replacing a %T was lost, or copied more than its ancestors", old)
		}
	}
	return nil
}

func differsOnOnePath[T any](before, after, old, replacement T) bool {
	if same(before, old) && product.Equal(after, replacement) {
		return !isPointer(old) || !layout.Same(after, old)
	}
	was, is := treenode.Children(before), treenode.Children(after)
	changed := 0
	for i := range min(len(was), len(is)) {
		if same(was[i], is[i]) {
			continue
		}
		if changed++; !differsOnOnePath(was[i], is[i], old, replacement) {
			return false
		}
	}
	return len(was) == len(is) && (changed == 1 || changed == 0 && slices.ContainsFunc(is, func(n T) bool { return !isPointer(n) }))
}

func (l *laws[T]) equality() error {
	if !product.Equal(l.tree, l.twin) || !product.Equal(l.tree, treenode.Clone(l.tree)) {
		return errors.New("the tree does not equal a copy of itself: an Equal method must not compare addresses")
	}
	if product.Hash(l.tree) != product.Hash(l.twin) {
		return errors.New("a copy of the tree has another hash: a Hash method must depend on nothing but what Equal compares")
	}
	nodes := l.some()
	for _, a := range nodes {
		for _, b := range nodes {
			if err := checkPair(a, b, nodes); err != nil {
				return fmt.Errorf("%s equals %s, but %w", treenode.SimpleString(a), treenode.SimpleString(b), err)
			}
		}
	}
	return nil
}

func checkPair[T any](a, b T, others []T) error {
	switch {
	case layout.Same(a, b) || !product.Equal(a, b):
		return nil
	case !product.Equal(b, a):
		return errors.New("not the other way round")
	case product.Hash(a) != product.Hash(b):
		return errors.New("their hashes differ")
	case slices.ContainsFunc(others, func(c T) bool { return product.Equal(b, c) && !product.Equal(a, c) }):
		return errors.New("not all that the second equals")
	default:
		return nil
	}
}

func (l *laws[T]) deepCopy() error {
	copied, err := product.DeepCopy(l.tree)
	if err != nil {
		return err
	}
	if !product.Equal(copied, l.tree) || product.Hash(copied) != product.Hash(l.tree) {
		return errors.New("the copy differs from the tree, or its hash does")
	}
	for i, n := range treenode.Map(copied, func(n T) T { return n }) {
		if t := layout.TypeOf(n); isPointer(n) && !t.Opaque && t.Elem.Reflect.Size() > 0 && layout.Same(n, l.preOrder[i]) {
			return fmt.Errorf("the copy shares a %T with the tree", n)
		}
	}
	return nil
}

func (l *laws[T]) pruning() error {
	tried := map[any]bool{}
	for _, n := range l.preOrder {
		if t := layout.TypeOf(n); !tried[t] {
			tried[t] = true
			hasType := func(b treenode.PatternBits) bool { return slices.Contains(b.Names(), t.Name()) }
			if !l.finds(hasType, func(other T) bool { return layout.SameType(n, other) }) {
				return fmt.Errorf("pruning by type misses a %s", t)
			}
		}
		for _, p := range declared(n) {
			if !tried[p] && !l.finds(treenode.ContainsAny(p), func(other T) bool { return slices.Contains(declared(other), p) }) {
				return fmt.Errorf("pruning by %v misses a %T: NodePatterns must depend on nothing but the node", p, n)
			}
			tried[p] = true
		}
	}
	return nil
}

func declared(node any) []treenode.Pattern {
	if d, ok := node.(treenode.PatternDeclarer); ok {
		return d.NodePatterns()
	}
	return nil
}

// finds reports whether a traversal that is pruned by cond comes by the same matches as one that is not.
func (l *laws[T]) finds(cond func(treenode.PatternBits) bool, matches func(T) bool) bool {
	pick := func(n T) (T, bool) { return n, matches(n) }
	return slices.EqualFunc(treenode.Collect(l.tree, pick, treenode.WithPruning(cond)), treenode.Collect(l.tree, pick), same)
}

func (l *laws[T]) inputUnchanged() error {
	if !product.Equal(l.tree, l.twin) || product.Hash(l.tree) != l.hash {
		return errors.New("reading the tree changed it: tag a field that a method fills in `product:\"-\"`")
	}
	return nil
}
