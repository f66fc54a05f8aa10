package expressions_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/builtin/aggregates"
	"github.com/treekit/treekit/catalyst/builtin/numbers"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// Shout is a function defined outside the package.
type Shout struct{ expressions.Unary }

func (*Shout) DataType() types.DataType     { return types.String }
func (*Shout) InputTypes() []types.Expected { return []types.Expected{types.String} }

func (s *Shout) Compile(c *expressions.Compiler) expressions.Evaluator {
	return expressions.Lift1(c, s.Child, func(text string) string { return strings.ToUpper(text) + "!" })
}

// A function of your own states its types and its evaluation, and gets the rest by default.
func Example_function() {
	name := expressions.NewAttribute("name", types.String, true)
	shout := &Shout{expressions.Unary{Child: name}}
	fmt.Println(expressions.SQL(shout), expressions.Resolved(shout), expressions.Nullable(shout))

	eval, _ := expressions.Compile(shout, []*expressions.AttributeReference{name}, expressions.Env{})
	fmt.Println(eval(expressions.Row{"pear"}))
	fmt.Println(eval(expressions.Row{nil}))
	fmt.Println(expressions.CheckInputTypes(&Shout{expressions.Unary{Child: expressions.Lit(1)}}))
	// Output:
	// shout(name) true true
	// PEAR! <nil>
	// <nil> <nil>
	// [DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE] cannot resolve "shout(1)": argument 1 must be string, not int
}

func ExampleStyle() {
	id := &expressions.AttributeReference{Name: "id", Type: types.Integer, ID: 1, Qualifier: []string{"t"}}
	sum := expressions.NewAdd(expressions.NewCast(id, types.Long), expressions.Lit(int64(1)))
	fmt.Println(expressions.String(sum))
	fmt.Println(expressions.SQL(sum))
	fmt.Println(expressions.PrettySQL(sum))
	// Output:
	// (cast(id#1 as bigint) + 1)
	// (CAST(t.id AS BIGINT) + 1L)
	// (id + 1)
}

func intColumns(names ...string) []*expressions.AttributeReference {
	columns := make([]*expressions.AttributeReference, len(names))
	for i, name := range names {
		columns[i] = expressions.NewAttribute(name, types.Integer, true)
	}
	return columns
}

func TestSemanticEquality(t *testing.T) {
	columns := intColumns("a", "b", "c")
	a, b, c := columns[0], columns[1], columns[2]
	add, one, two := expressions.NewAdd, expressions.Lit(1), expressions.Lit(2)
	money := expressions.NewAttribute("money", types.DecimalType{Precision: 38, Scale: 10}, true)
	rate := expressions.Lit(types.NewDecimal(15, 1))
	sumOfA := func() expressions.Expression { return expressions.NewAggregateExpression(expressions.NewSum(a)) }
	random := numbers.Rand.Of(expressions.Env{}, one)
	for why, pair := range map[string][2]expressions.Expression{
		"spelling":                {a, a.WithName("A").WithQualifier([]string{"t"}).WithNullability(false)},
		"order and grouping":      {add(add(a, b), c), add(b, add(c, a))},
		"direction":               {expressions.NewLessThan(a, b), expressions.NewGreaterThan(b, a)},
		"order of a list":         {expressions.NewIn(a, one, two), expressions.NewIn(a, two, one)},
		"who wrote a cast":        {expressions.NewCast(a, types.Long), &expressions.Cast{Child: a, To: types.Long, Explicit: true}},
		"ids of aggregates":       {sumOfA(), sumOfA()},
		"ids of common subtrees":  {between(add(a, b), one, two), between(add(b, a), one, two)},
		"a function's definition": {aggregates.AnyValue.Of(expressions.Env{}, a), aggregates.First.Of(expressions.Env{}, a)},
	} {
		assert.True(t, expressions.SemanticEquals(pair[0], pair[1]), why)
		assert.Equal(t, expressions.SemanticHash(pair[0]), expressions.SemanticHash(pair[1]), why)
	}
	for why, pair := range map[string][2]expressions.Expression{
		"another id":               {a, a.NewInstance()},
		"subtraction has an order": {expressions.NewSubtract(a, b), expressions.NewSubtract(b, a)},
		"the opposite comparison":  {expressions.NewLessThan(a, b), expressions.NewGreaterThan(a, b)},
		"the type of a literal":    {one, expressions.NewLiteral(int32(1), types.Date)},
		"the sign of zero":         {expressions.Lit(0.0), expressions.Lit(math.Copysign(0, -1))},
		"decimals round each step": {add(add(money, money), rate), add(money, add(money, rate))},
		"randomness":               {random, random},
	} {
		assert.False(t, expressions.SemanticEquals(pair[0], pair[1]), why)
	}
}

func TestSetsKeepInsertionOrderAndAreNotShared(t *testing.T) {
	for _, size := range []int{3, 100} {
		columns := make([]*expressions.AttributeReference, size)
		for i := range columns {
			columns[i] = expressions.NewAttribute(fmt.Sprintf("c%03d", size-i), types.Integer, true)
		}
		first, rest := expressions.NewAttributeSet(columns[0]), expressions.NewAttributeSet(columns[1:]...)
		union := rest.Union(first, rest)
		assert.Equal(t, append(rest.Slice(), columns[0]), union.Slice())
		assert.False(t, rest.Contains(columns[0]))
		assert.True(t, union.Minus(rest).SameAs(first))
		assert.Same(t, columns[size-1], union.Sorted()[0])

		sums := expressions.NewExpressionSet(expressions.NewAdd(columns[0], columns[1]))
		more := sums.With(columns[2], expressions.NewAdd(columns[1], columns[0]))
		assert.Equal(t, 2, more.Len())
		assert.False(t, sums.Contains(columns[2]))
	}
}

func TestReferencesLeaveOutOuterColumns(t *testing.T) {
	columns := intColumns("a", "b", "outer")
	e := expressions.NewIn(columns[1], columns[0], &expressions.OuterReference{Attribute: columns[2]}, columns[1])
	assert.Equal(t, []*expressions.AttributeReference{columns[1], columns[0]}, expressions.References(e).Slice())
}

func TestRuntimeErrorPointsAtTheFailingNode(t *testing.T) {
	at := treenode.Origin{Line: 3, Column: 7}
	failing := treenode.WithOrigin(expressions.NewRemainder(expressions.Lit(1), expressions.Lit(0)), at)
	outer := treenode.WithOrigin(expressions.NewAdd(failing, expressions.Lit(1)), treenode.Origin{Line: 1, Column: 1})
	_, err := expressions.Eval(outer, expressions.Env{})
	var failure *sqlerr.Error
	require.ErrorAs(t, err, &failure)
	assert.Equal(t, "REMAINDER_BY_ZERO", failure.Class)
	assert.Equal(t, at, failure.Origin)
}

func TestCompileRefusesWhatARowCannotGive(t *testing.T) {
	a := intColumns("a")[0]
	_, err := expressions.Compile(expressions.NewIsNull(a), nil, expressions.Env{})
	require.ErrorContains(t, err, "no column a#")
	_, err = expressions.Eval(expressions.NewAggregateExpression(expressions.NewCount(expressions.Lit(1))), expressions.Env{})
	require.ErrorContains(t, err, "cannot be evaluated")
}

// Quadratic time in any of these would take minutes.
func TestLongChainsTakeLinearTime(t *testing.T) {
	const n = 20_000
	a := intColumns("a")[0]
	tests, sum := make([]expressions.Expression, n), expressions.Expression(a)
	for i := range tests {
		tests[i], sum = expressions.NewEqualTo(a, expressions.Lit(i)), expressions.NewAdd(sum, a)
	}
	e := expressions.NewAnd(expressions.OrAll(tests), expressions.NewEqualTo(sum, expressions.Lit(2*(n+1))))
	require.True(t, expressions.Resolved(e))
	assert.Equal(t, n-1, strings.Count(expressions.String(e), " OR "))
	assert.True(t, expressions.SemanticEquals(e, expressions.NewAnd(e.Right, e.Left)))
	eval, err := expressions.Compile(e, []*expressions.AttributeReference{a}, expressions.Env{})
	require.NoError(t, err)
	holds, err := eval(expressions.Row{int32(2)})
	require.NoError(t, err)
	assert.Equal(t, true, holds)
}

func TestLongInSetIsCutAsSparkCutsIt(t *testing.T) {
	values := make([]any, 30)
	for i := range values {
		values[i] = int32(i)
	}
	var p expressions.Printer
	expressions.NewInSet(expressions.Lit(7), values).PrintTruncated(&p)
	assert.Equal(t, "7 INSET 0, 5, 10, 14, 1, 6, 28, 9, 13, 2, 17, 12, 7, 3, 18, 16, 11, 8, 19, 4, 15, 24, 25, 20, 29, ... 5 more fields", p.String())
}

func between(value, lower, upper expressions.Expression) expressions.Expression {
	return expressions.NewWith(value, func(ref expressions.Expression) expressions.Expression {
		return expressions.NewAnd(expressions.NewGreaterThanOrEqual(ref, lower), expressions.NewLessThanOrEqual(ref, upper))
	})
}
