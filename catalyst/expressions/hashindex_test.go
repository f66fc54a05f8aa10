package expressions

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/treekit/treekit/catalyst/types"
)

// The lists are of every length around those at which an index is built and rebuilt.
func TestSetsAgreeWithAScanAtEverySize(t *testing.T) {
	column := func(id int) *AttributeReference { return &AttributeReference{ID: ExprID(id), Type: types.Integer} }
	rapid.Check(t, func(t *rapid.T) {
		var columns AttributeSet
		tests, members := &ExpressionSet{}, []int{}
		for _, id := range rapid.SliceOfN(rapid.IntRange(-40, 40), 30, 90).Draw(t, "ids") {
			known := slices.Contains(members, id)
			earlierColumns, earlierTests := columns, tests
			columns = columns.Union(NewAttributeSet(column(id)))
			tests = tests.Union(NewExpressionSet(NewIsNotNull(column(id))))
			require.Equal(t, known, earlierColumns.Contains(column(id)), "a union leaves its operand as it was")
			require.Equal(t, known, earlierTests.Contains(NewIsNotNull(column(id))))
			if !known {
				members = append(members, id)
			}
			require.Equal(t, len(members), columns.Len())
			require.Equal(t, len(members), tests.Len())
		}
	})
}
