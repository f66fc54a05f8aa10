package treenode_test

import (
	"errors"
	"iter"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/fixtures/zoo"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
)

const alphabet = "abcdefghijklmnopqrstuvwxyz"

func TestEveryContainerIsVisitedInOrderAndRebuilt(t *testing.T) {
	tree := everyContainer()
	require.Equal(t, alphabet, names(tree))

	shouted := treenode.TransformUp(tree, upper)
	assert.Equal(t, strings.ToUpper(alphabet), names(shouted))
	assert.Equal(t, everyContainer(), tree, "the input is as it was")
	assert.Equal(t, tree, treenode.TransformDown(shouted, func(l *zoo.Leaf) zoo.Node { return leaf(strings.ToLower(l.Name)) }),
		"nils, payload and tagged fields are where they were")
}

func TestOnlyTheChangedPathIsCopied(t *testing.T) {
	before := &zoo.Lists{Items: []zoo.Node{leaf("a")}, Rows: [][]zoo.Node{{leaf("b")}, {leaf("c"), leaf("d")}}}
	after := treenode.TransformUp[zoo.Node](before, func(l *zoo.Leaf) zoo.Node {
		if l.Name == "d" {
			return upper(l)
		}
		return l
	}).(*zoo.Lists)
	assert.Equal(t, "abcD", names(after))
	assert.Same(t, &before.Items[0], &after.Items[0])
	assert.Same(t, &before.Rows[0][0], &after.Rows[0][0])
	assert.Same(t, before.Rows[1][0], after.Rows[1][0])
}

func TestChildrenAreFoundByPosition(t *testing.T) {
	same := leaf("a")
	var tree zoo.Node = &zoo.Tagged{Child: same, Skipped: same, Dynamic: same}
	changed, err := treenode.WithNewChildren(tree, []zoo.Node{same, leaf("b")})
	require.NoError(t, err)
	assert.Equal(t, &zoo.Tagged{Child: same, Skipped: same, Dynamic: leaf("b")}, changed)
	assert.True(t, treenode.ContainsChild[zoo.Node](tree, same))
	assert.False(t, treenode.ContainsChild[zoo.Node](tree, leaf("a")))
}

func TestWithNewChildren(t *testing.T) {
	sum := Plus(Num(1), Num(2))
	same, err := treenode.WithNewChildren(sum, []Expr{Num(1), Num(2)})
	require.NoError(t, err)
	assert.Same(t, sum, same)

	_, err = treenode.WithNewChildren(sum, []Expr{Num(1)})
	requireErrorAs[*treenode.ChildCountError](t, err)
	require.EqualError(t, err, "treenode: this *arith.Add has 2 children, but the call is for 1: Children tells how many there are")

	_, err = treenode.WithNewChildren(nil, []Expr{Num(1)})
	assert.Zero(t, errorAs[*treenode.ChildCountError](t, err).Want)
}

func TestMapChildrenGoesOneLevel(t *testing.T) {
	tree := Plus(Minus(Num(1)), Num(2))
	assert.Equal(t, Plus(Total(Minus(Num(1))), Total(Num(2))), treenode.MapChildren(tree, func(e Expr) Expr { return Total(e) }))

	stop, calls := errors.New("stop"), 0
	got, err := treenode.TryMapChildren(tree, func(Expr) (Expr, error) { calls++; return nil, stop })
	require.ErrorIs(t, err, stop)
	assert.Same(t, tree, got)
	assert.Equal(t, 1, calls)
}

func TestAFieldOfTypeAnyHoldsAChildOrPayload(t *testing.T) {
	assert.Equal(t, []zoo.Node{leaf("a")}, treenode.Children[zoo.Node](&zoo.Tagged{Dynamic: "text", Payload: leaf("a")}))
}

func TestInnerChildren(t *testing.T) {
	inner := leaf("a")
	var tree zoo.Node = &zoo.Tagged{Inner: inner, Child: leaf("b")}
	assert.Equal(t, []zoo.Node{inner}, treenode.InnerChildren[zoo.Node](tree))
	assert.Empty(t, treenode.InnerChildren[Expr](tree))
	assert.Empty(t, treenode.InnerChildren[Expr, zoo.Node](nil))
	assert.Equal(t, &zoo.Tagged{Inner: leaf("A"), Child: leaf("B")}, treenode.TransformUp(tree, upper, treenode.WithInnerTrees[zoo.Node]()))
}

func TestNilRoots(t *testing.T) {
	for _, root := range []Expr{nil, (*Add)(nil)} {
		assert.Empty(t, treenode.Children(root))
		assert.Equal(t, root, treenode.TransformUp(root, increment))
		assert.Equal(t, root, treenode.Clone(root))
		assert.Equal(t, []Expr{root}, slices.Collect(treenode.MultiTransformDown(root, func(*Lit) iter.Seq[Expr] { return nil })))
		assert.Zero(t, treenode.Height(root))
		assert.False(t, treenode.Contains[*Add](root))
		assert.Equal(t, "nil\n", treenode.TreeString(root))
		assert.Equal(t, "nil", treenode.SimpleString(root))
		assert.Empty(t, treenode.ArgString(root))
		assert.Zero(t, treenode.OriginOf(treenode.WithOrigin(root, at(1))))
		require.NoError(t, treenode.Validate(root))
	}
	assert.Nil(t, treenode.Copy[Add](nil))
}

func TestARuleThatReturnsNilClearsTheSlot(t *testing.T) {
	drop := func(*zoo.Leaf) zoo.Node { return nil }
	var tree zoo.Node = &zoo.Pair{Left: &zoo.Narrow{Leaf: leaf("a"), All: []zoo.Named{leaf("b")}}, Right: leaf("c")}
	want := &zoo.Pair{Left: &zoo.Narrow{All: []zoo.Named{nil}}}
	assert.Equal(t, want, treenode.TransformUp(tree, drop))
	assert.Equal(t, want, treenode.TransformDown(tree, drop))
	assert.Nil(t, treenode.TransformDown[zoo.Node](leaf("a"), drop))
}

// marked is a family whose nodes get their marker, Base and children from embedded structs.
type marked interface{ isMarked() }

type (
	marker   struct{ treenode.Base[marked] }
	operands struct {
		marker
		Left, Right marked
	}
	both struct{ operands }
	atom struct {
		marker
		N int
	}
	inline struct {
		marker
		Atom  atom
		Maybe product.Option[atom]
	}
)

func (marker) isMarked() {}

func TestEmbeddedStructsArePartOfTheNode(t *testing.T) {
	var tree marked = &both{operands{Left: &atom{N: 1}, Right: &atom{N: 2}}}
	assert.Equal(t, "both\n:- atom 1\n+- atom 2\n", treenode.TreeString(tree))
	assert.Equal(t, treenode.Counts{Pruned: 1}, counted[marked, *inline](tree))
}

func TestASlotMayHoldItsNodeByValue(t *testing.T) {
	var tree marked = &inline{Atom: atom{N: 1}}
	assert.Len(t, treenode.Children(tree), 1, "None has no child")
	assert.Equal(t, &inline{Atom: atom{N: 2}}, treenode.TransformUp(tree, func(a atom) marked { return atom{N: a.N + 1} }))

	_, err := treenode.WithNewChildren(tree, []marked{nil})
	assert.EqualError(t, err, "treenode_test.inline.Atom holds treenode_test.atom and cannot be nil: return that type there, or rewrite the parent")
}

// loose is a family without methods.
type loose any

type looseList struct {
	treenode.Base[loose]
	Items   []loose
	Next    *looseList
	Comment any
}

func TestAFamilyWithoutMethods(t *testing.T) {
	var tree loose = &looseList{Items: []loose{1, "a"}, Next: &looseList{Items: []loose{2}}, Comment: 3}
	want := &looseList{Items: []loose{10, "a"}, Next: &looseList{Items: []loose{20}}, Comment: 30}
	assert.Equal(t, want, treenode.TransformUp(tree, func(n int) loose { return n * 10 }))
	assert.Len(t, treenode.Children(tree), 3, "the comment is no node")
}

type keyed[K comparable] struct{ Entries map[K]zoo.Node }

func order[K comparable](keys ...K) string {
	entries := map[K]zoo.Node{}
	for i, key := range keys {
		entries[key] = leaf(alphabet[i : i+1])
	}
	var visited string
	for l := range treenode.All[*zoo.Leaf](keyed[K]{entries}) {
		visited += l.Name
	}
	return visited
}

func TestMapsGoInKeyOrder(t *testing.T) {
	var cells [3]int
	for _, visited := range []string{
		order(-2, 1, 10), order[uint8](1, 2, 200), order(math.NaN(), -1, 0.5), order(1i, 2i, 1), order[any](nil, 1, "a"), order[any](false, true, 0),
		order([2]int{0, 5}, [2]int{1, 0}, [2]int{1, 1}), order(zoo.Case{Label: "a"}, zoo.Case{Label: "b"}, zoo.Case{Label: "b", When: zoo.Number(0)}),
		order(&cells[0], &cells[1], &cells[2]),
	} {
		assert.Equal(t, "abc", visited)
	}
}

type foreign struct {
	Kids   []*foreign
	Parent *foreign
}

func init() {
	treenode.NotChildren[foreign]("Parent")
}

func TestNotChildren(t *testing.T) {
	root := &foreign{}
	root.Kids = []*foreign{{Parent: root}}
	assert.Equal(t, 2, treenode.Height(root))

	assert.NotPanics(t, func() { treenode.NotChildren[*foreign]("Parent") })
	assert.PanicsWithError(t, `treenode.NotChildren[treenode_test.foreign]("Kids") would change a layout that is already in use; call it from init`,
		func() { treenode.NotChildren[foreign]("Kids") })
	assert.PanicsWithError(t, `treenode.NotChildren[treenode_test.foreign]: the type declares no field "kids"`,
		func() { treenode.NotChildren[foreign]("kids") })
}

func TestEachChildYieldsTheChildrenAndStops(t *testing.T) {
	tree := everyContainer()
	assert.Equal(t, treenode.Children(tree), slices.Collect(treenode.EachChild(tree)))
	for child := range treenode.EachChild(tree) {
		assert.Same(t, tree.(zoo.Seq)[0], child)
		break
	}
}

func TestAMisfitAmongNeighbouringSlotsNamesItsOwnField(t *testing.T) {
	type triple struct {
		zoo.Leaf
		First, Second, Third *zoo.Pair
	}
	var tree zoo.Node = &triple{First: &zoo.Pair{}, Second: &zoo.Pair{}, Third: &zoo.Pair{}}
	children := treenode.Children(tree)
	children[1] = leaf("a")
	_, err := treenode.WithNewChildren(tree, children)
	assert.Equal(t, "Second", errorAs[*treenode.ReplacementError](t, err).Field)
}
