package treenode_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/fixtures/zoo"
	"github.com/treekit/treekit/treenode"
)

func TestCursorPaths(t *testing.T) {
	var paths []string
	_, err := treenode.Rewrite(everyContainer(), func(c *treenode.Cursor[zoo.Node], l *zoo.Leaf) (zoo.Node, error) {
		paths = append(paths, c.Path().String())
		return l, nil
	})
	require.NoError(t, err)
	assert.Equal(t, strings.Fields(`[0].Left [1].Leaf [1].Named [1].All[1] [2].Items[0] [2].Rows[1][0] [2].Corner[1] [2].Own[0]
		[3].ByName["1"] [3].ByName["2"] [3].Groups[-1][0] [4].Maybe [4].Pair.Second [4].Pointer
		[5].First [5].Cases[0].Then [5].Default.When [5].Triple.Third [6].List.Head [6].List.Tail.Head
		[7].child [7].children[0] [8].Dynamic [9].Child.Child [10].Pair.Left [11]["k"]`), paths)
}

func TestCursorAncestors(t *testing.T) {
	var seen []string
	_, err := treenode.Rewrite(Minus(Total(Name("x"), Num(1))), func(c *treenode.Cursor[Expr], e Expr) (Expr, error) {
		parent, ok := c.Parent()
		switch e := e.(type) {
		case *Neg:
			assert.False(t, ok)
			return Plus(e.Operand, nil), nil
		case *Lit:
			assert.IsType(t, &Sum{}, parent)
			assert.Equal(t, treenode.Path{{Field: "Left", Index: -1}, {Field: "Terms[1]", Index: 1}}, c.Path())
			seen = lines(slices.Collect(c.Ancestors()))
		}
		return e, nil
	})
	require.NoError(t, err)
	assert.Equal(t, []string{"Sum", "Add"}, seen)
}

func TestCursorEdits(t *testing.T) {
	tree := Total(Num(1), Minus(Num(2)), Num(3))
	type cursor = *treenode.Cursor[Expr]
	for _, c := range []struct {
		why      string
		edit     func(cursor)
		down, up Expr
	}{
		{"skip", cursor.SkipChildren, Total(Num(2), Minus(Num(2)), Num(4)), Total(Num(2), Minus(Num(3)), Num(4))},
		{"stop", cursor.Stop, Total(Num(2), Minus(Num(2)), Num(3)), Total(Num(2), Minus(Num(3)), Num(3))},
		{"delete", cursor.Delete, Total(Num(2), Num(4)), Total(Num(2), Num(4))},
		{
			"insert", func(c cursor) { c.InsertAfter(Num(8)); c.InsertBefore(Num(7)); c.InsertAfter(Num(9)) },
			Total(Num(2), Num(7), Minus(Num(3)), Num(8), Num(9), Num(4)), Total(Num(2), Num(7), Minus(Num(3)), Num(8), Num(9), Num(4)),
		},
		{"replace by many", func(c cursor) { c.Delete(); c.InsertAfter(Num(8), Num(9)) }, Total(Num(2), Num(8), Num(9), Num(4)), Total(Num(2), Num(8), Num(9), Num(4))},
	} {
		rule := func(at cursor, e Expr) (Expr, error) {
			switch e := e.(type) {
			case *Lit:
				return increment(e), nil
			case *Neg:
				c.edit(at)
			}
			return e, nil
		}
		down, err := treenode.Rewrite(tree, rule)
		require.NoError(t, err)
		assert.Equal(t, c.down, down, c.why)
		up, err := treenode.Rewrite(tree, rule, treenode.BottomUp())
		require.NoError(t, err)
		assert.Equal(t, c.up, up, c.why)
	}
	assert.Equal(t, Total(Num(1), Minus(Num(2)), Num(3)), tree)
}

func TestCursorDeletesOnlyFromLists(t *testing.T) {
	remove := func(c *treenode.Cursor[zoo.Node], l *zoo.Leaf) (zoo.Node, error) { c.Delete(); return l, nil }
	emptied, err := treenode.Rewrite[zoo.Node](zoo.Seq{leaf("a"), leaf("b")}, remove)
	require.NoError(t, err)
	assert.Equal(t, zoo.Seq{}, emptied)

	_, err = treenode.Rewrite[zoo.Node](leaf("a"), remove)
	require.ErrorIs(t, err, treenode.ErrRootNotInList)

	_, err = treenode.Rewrite[zoo.Node](&zoo.Records{Cases: []zoo.Case{{When: leaf("a")}}}, remove)
	require.EqualError(t, err, "zoo.Case.When is not a slice of nodes: delete and insert only where the Cursor's InList is true")

	_, err = treenode.Rewrite[zoo.Node](&zoo.Narrow{All: []zoo.Named{leaf("a")}}, func(c *treenode.Cursor[zoo.Node], l *zoo.Leaf) (zoo.Node, error) {
		c.InsertBefore(zoo.Number(1))
		return l, nil
	})
	assert.Equal(t, "All", errorAs[*treenode.ReplacementError](t, err).Field)
}

func TestInsertedNodesTakeTheOrigin(t *testing.T) {
	got, err := treenode.Rewrite(Total(treenode.WithOrigin(Name("x"), at(4))), func(c *treenode.Cursor[Expr], v *Var) (Expr, error) {
		c.InsertBefore(Num(1))
		return v, nil
	})
	require.NoError(t, err)
	assert.Equal(t, []int{0, 4, 4}, originLines(got))
}
