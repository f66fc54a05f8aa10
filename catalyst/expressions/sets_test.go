package expressions

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/product"
)

// The lists are of every length around those at which an index is built and rebuilt.
func TestSetsAgreeWithAScanAtEverySize(t *testing.T) {
	column := func(id int) *AttributeReference { return &AttributeReference{ID: ExprID(id), Type: types.Integer} }
	rapid.Check(t, func(t *rapid.T) {
		var columns AttributeSet
		tests, members := &ExpressionSet{}, []int{}
		for _, id := range rapid.SliceOfN(rapid.IntRange(-70, 70), 30, 90).Draw(t, "ids") {
			known := slices.Contains(members, id)
			earlierColumns, earlierTests := columns, tests
			columns = columns.Union(NewAttributeSet(column(id)))
			tests = tests.With(NewIsNotNull(column(id)))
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

// SemanticEquals and SemanticHash take short cuts. The canonical form is what they must agree with.
func TestSemanticEqualityIsThatOfCanonicalForms(t *testing.T) {
	leaves := []Expression{
		&AttributeReference{Name: "a", ID: 1, Type: types.Double}, &AttributeReference{Name: "A", ID: 1, Type: types.Double},
		&AttributeReference{Name: "b", ID: 2, Type: types.Double}, Lit(0.0), Lit(math.Copysign(0, -1)),
	}
	var draw func(t *rapid.T, depth int) Expression
	draw = func(t *rapid.T, depth int) Expression {
		if depth == 0 || rapid.IntRange(0, 4).Draw(t, "leaf") == 0 {
			return rapid.SampledFrom(leaves).Draw(t, "leaf")
		}
		a, b := draw(t, depth-1), draw(t, depth-1)
		return rapid.SampledFrom([]Expression{
			NewAdd(a, b), NewSubtract(a, b), NewAnd(a, b), NewLessThan(a, b), NewGreaterThan(a, b), NewEqualTo(a, b),
			NewIsNotNull(a), NewUnaryMinus(a), NewUnaryPositive(a), NewIn(a, a, b),
		}).Draw(t, "node")
	}
	rapid.Check(t, func(t *rapid.T) {
		list := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Expression { return draw(t, 2) }), 20, 20).Draw(t, "list")
		for _, a := range list {
			require.Equal(t, SemanticHash(a), SemanticHash(Canonicalize(a)), String(a))
			for _, b := range list {
				same := product.Equal(Canonicalize(a), Canonicalize(b))
				if same != SemanticEquals(a, b) || same && SemanticHash(a) != SemanticHash(b) {
					t.Fatalf("%s and %s: equal forms %v", String(a), String(b), same)
				}
				if !SemanticEquals(NewOr(a, b), NewOr(b, a)) || !SemanticEquals(NewNot(NewEqualTo(a, b)), NewNot(NewEqualTo(b, a))) {
					t.Fatalf("the order of %s and %s counts", String(a), String(b))
				}
			}
		}
	})
}
