package treenode_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/fixtures/zoo"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
)

func TestSearches(t *testing.T) {
	tree := Plus(Minus(Num(1)), Total(Num(2), Name("x"), Num(3), Total()))
	big := func(l *Lit) (int, bool) { return l.Value, l.Value > 1 }

	found, ok := treenode.Find(tree, func(l *Lit) bool { return l.Value > 1 })
	assert.True(t, ok)
	assert.Equal(t, 2, found.Value)
	assert.False(t, treenode.Exists(tree, func(l *Lit) bool { return l.Value > 3 }))
	assert.Equal(t, []int{2, 3}, treenode.Collect(tree, big))
	assert.Equal(t, []int{1, 1, 2, 2, 3, 3}, treenode.FlatMap(tree, func(l *Lit) []int { return []int{l.Value, l.Value} }))
	assert.Equal(t, []string{"Lit 1", "Lit 2", "Var x", "Lit 3", "Sum"}, lines(treenode.CollectLeaves(tree)))
	assert.Equal(t, 3, treenode.Height(tree))
	assert.Equal(t, 14, Eval(tree, map[string]int{"x": 10}))
	assert.True(t, treenode.FastEquals(tree, treenode.Clone(tree)))

	calls := 0
	last, ok := treenode.CollectFirst(tree, func(l *Lit) (int, bool) { calls++; return big(l) })
	assert.Equal(t, []any{2, true, 2}, []any{last, ok, calls}, "it stops at the first")
}

func TestTryFoldStopsAtTheFirstError(t *testing.T) {
	unbound, calls := errors.New("unbound"), 0
	_, err := treenode.TryFold(Total(Num(1), Name("x"), Num(2)), func(e Expr, _ []int) (int, error) {
		calls++
		if _, ok := e.(*Var); ok {
			return 0, unbound
		}
		return 0, nil
	})
	require.ErrorIs(t, err, unbound)
	assert.Equal(t, 2, calls)
}

func TestCloneCopiesEveryNode(t *testing.T) {
	tree := treenode.WithOrigin(doubled(Num(1), 2), at(1))
	clone := treenode.Clone(tree)
	assert.Equal(t, tree, clone)
	originals := slices.Collect(treenode.All[Expr](tree))
	assert.False(t, treenode.Exists(clone, func(e Expr) bool { return slices.Contains(originals, e) }))
	assert.Same(t, clone.(*Add).Left, clone.(*Add).Right)
	assert.Equal(t, everyContainer(), treenode.Clone(everyContainer()))
}

func TestDiff(t *testing.T) {
	summarize := func(a, b Expr) (found []string) {
		for _, d := range treenode.Diff(a, b) {
			found = append(found, fmt.Sprintf("%s: %s / %s", d.Path(), treenode.SimpleString(d.Left), treenode.SimpleString(d.Right)))
		}
		return found
	}
	assert.Empty(t, summarize(Chain(3), Chain(3)))
	assert.Equal(t, []string{"Left.Operand: Lit 1 / Lit 2", "Right.Terms[1]: Lit 4 / Var x"},
		summarize(Plus(Minus(Num(1)), Total(Num(3), Num(4))), Plus(Minus(Num(2)), Total(Num(3), Name("x")))))
	assert.Equal(t, []string{": Sum / Sum"}, summarize(Total(Num(1)), Total(Num(1), Num(2))))
	assert.Equal(t, []string{": Add / Add Left=nil"}, summarize(Plus(Num(1), nil), Plus(nil, Num(1))))
	assert.Equal(t, []string{": nil / Lit 1"}, summarize(nil, Num(1)))
	assert.Len(t, summarize(doubled(Num(1), 60), doubled(Num(2), 60)), 2)
}

// unordered is equal to its mirror image.
type unordered struct{ zoo.Pair }

func (u *unordered) Equal(v *unordered) bool {
	return product.Equal(u.Pair, v.Pair) || product.Equal(u.Left, v.Right) && product.Equal(u.Right, v.Left)
}

func TestDiffHonoursEqualMethods(t *testing.T) {
	pair := func(a, b string) zoo.Node { return &unordered{zoo.Pair{Left: leaf(a), Right: leaf(b)}} }
	found := treenode.Diff[zoo.Node](zoo.Seq{pair("a", "b"), pair("a", "b")}, zoo.Seq{pair("b", "a"), pair("a", "c")})
	require.Len(t, found, 1)
	assert.Equal(t, "[1].Right", found[0].Path().String())
}

func TestValidateFindsHiddenNodes(t *testing.T) {
	type holder struct {
		node    any
		skipped zoo.Node `tree:"-"`
	}
	loop := map[string]any{}
	loop["self"], loop["list"] = loop, []any{loop, unsafe.Pointer(&loop), new(atomic.Pointer[int]), time.Now(), reflect.TypeFor[int]()}
	for _, harmless := range []any{nil, 1, holder{node: loop, skipped: leaf("a")}, loop["list"].([]any)[1:], Num(1), [1][]any{{leaf("a")}}} {
		require.NoError(t, treenode.Validate[zoo.Node](&zoo.Tagged{Payload: harmless, Skipped: leaf("a")}))
	}
	for field, hiding := range map[string]any{
		"treenode_test.holder.node": &holder{node: [1][]any{{loop, leaf("a")}}},
		"map[*zoo.Leaf]bool":        map[*zoo.Leaf]bool{leaf("a"): true},
	} {
		var tree zoo.Node = zoo.Seq{&zoo.Tagged{Inner: &zoo.Tagged{Payload: hiding}}}
		want := &treenode.HiddenNodeError{Field: field, Node: reflect.TypeFor[*zoo.Leaf]()}
		assert.Equal(t, want, treenode.Validate(tree))
		assert.Equal(t, want, panicOf(func() { treenode.TransformUp(tree, upper, treenode.WithChecks()) }))
		require.ErrorContains(t, want, field+" hides a *zoo.Leaf")
	}
	assert.NoError(t, treenode.Validate(doubled(Num(1), 60)))
}

func TestValidateFindsMisspeltTags(t *testing.T) {
	type misspelt struct {
		Lit
		Other Expr `tree:"skip"`
	}
	assert.ErrorContains(t, treenode.Validate(Minus(&misspelt{})), `treenode_test.misspelt.Other has the tag tree:"skip"`)
}
