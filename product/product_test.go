package product_test

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/fixtures/zoo"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
)

type person struct {
	Name  string
	age   int
	_     int
	Cache []int `product:"-"`
	Boss  *person
}

type mixin struct {
	treenode.Base[arith.Expr]
	Hint string `product:"-"`
}

type withMixin struct {
	mixin
	Value int
}

type withNamedBase struct {
	Value int
	base  treenode.Base[arith.Expr] //nolint:unused // found by reflection
}

func TestElements(t *testing.T) {
	for _, c := range []struct {
		why, prefix string
		value       any
		want        map[string]any
	}{
		{"unexported fields count, blank and other-copy ones do not", "person",
			&person{Name: "Ada", age: 36, Cache: []int{1}}, map[string]any{"Name": "Ada", "age": 36, "Boss": (*person)(nil)}},
		{"a struct by value", "person", person{age: 1}, map[string]any{"Name": "", "age": 1, "Boss": (*person)(nil)}},
		{"Base is no element", "Lit", arith.Num(7), map[string]any{"Value": 7}},
		{"nor is a mixin that only carries it", "withMixin", &withMixin{Value: 1}, map[string]any{"Value": 1}},
		{"nor is a Base with a name", "withNamedBase", &withNamedBase{Value: 1}, map[string]any{"Value": 1}},
		{"a value no bigger than a pointer", "Boxed", zoo.Boxed{}, map[string]any{"Pair": (*zoo.Pair)(nil)}},
		{"type arguments are dropped", "Tuple2", product.Tuple2[int, string]{First: 1, Second: "a"}, map[string]any{"First": 1, "Second": "a"}},
		{"Some has its value", "Some", product.Some(1), map[string]any{"value": 1}},
		{"None has nothing", "None", product.None[int](), map[string]any{}},
		{"a nil pointer has nothing", "person", (*person)(nil), map[string]any{}},
		{"nor has nil", "nil", nil, map[string]any{}},
		{"nor has a slice", "slice", []int{1}, map[string]any{}},
	} {
		assert.Equal(t, c.prefix, product.Prefix(c.value), c.why)
		assert.Equal(t, len(c.want), product.Arity(c.value), c.why)
		assert.Equal(t, c.want, maps.Collect(product.Elements(c.value)), c.why)
	}
}

func TestElementsStopsWhenAsked(t *testing.T) {
	var names []string
	for name := range product.Elements(person{}) {
		names = append(names, name)
		break
	}
	assert.Equal(t, []string{"Name"}, names)
}

func TestElementOutOfRange(t *testing.T) {
	const want = "product: product_test.person has 3 elements, and no element 3"
	assert.PanicsWithError(t, want, func() { product.Element(person{}, 3) })
	assert.PanicsWithError(t, want, func() { product.ElementName(person{}, 3) })
}

func TestMakeCopy(t *testing.T) {
	original := &person{Name: "Ada", age: 36, Cache: []int{1}, Boss: &person{}}
	copied, err := product.MakeCopy(original, []any{"Bob", 7, nil})
	require.NoError(t, err)
	assert.Equal(t, &person{Name: "Bob", age: 7, Cache: []int{1}}, copied)
	assert.Equal(t, "Ada", original.Name)

	hinted, err := product.MakeCopy(withMixin{mixin{Hint: "kept"}, 1}, []any{2})
	require.NoError(t, err)
	assert.Equal(t, withMixin{mixin{Hint: "kept"}, 2}, hinted)
}

func TestMakeCopyKeepsOriginAndDropsCaches(t *testing.T) {
	origin := treenode.Origin{Line: 3, Column: 4}
	neg := treenode.WithOrigin(arith.Minus(arith.Num(1)), origin)
	require.False(t, treenode.Contains[*arith.Var](neg))

	copied, err := product.MakeCopy(neg, []any{arith.Name("x")})
	require.NoError(t, err)
	assert.Equal(t, origin, treenode.OriginOf(copied))
	assert.True(t, treenode.Contains[*arith.Var](copied))
}

func TestMakeCopyNamesWhatIsWrong(t *testing.T) {
	for _, c := range []struct {
		value       *person
		args        []any
		field, want string
	}{
		{&person{}, []any{"Ada"}, "", "got 1 arguments for 3 elements: pass one for each of [Name age Boss]"},
		{&person{}, []any{"Ada", "old", nil}, "age", "argument 1 is string, but field age holds int: pass a value of that type"},
		{&person{}, []any{nil, 1, nil}, "Name", "argument 0 is <nil>, but field Name holds string: pass a value of that type"},
		{nil, nil, "", "there is nothing to copy: pass a value that is not nil"},
	} {
		_, err := product.MakeCopy(c.value, c.args)
		var wrong *product.ArgumentError
		require.ErrorAs(t, err, &wrong)
		assert.Equal(t, c.field, wrong.Field)
		assert.EqualError(t, err, "product.MakeCopy of *product_test.person: "+c.want)
	}
}

func TestOption(t *testing.T) {
	var zero product.Option[int]
	_, ok := zero.Get()
	assert.False(t, ok)
	assert.Equal(t, product.None[int](), zero)
	assert.Equal(t, "None", zero.String())

	value, ok := product.Some(0).Get()
	assert.True(t, ok)
	assert.Zero(t, value)
	assert.Equal(t, "Some(0)", product.Some(0).String())
}

func TestMakeCopyKeepsTheOriginOfABaseInAnEmbeddedStruct(t *testing.T) {
	type negation struct{ arith.Neg }
	origin := treenode.Origin{Line: 1}
	copied, err := product.MakeCopy(treenode.WithOrigin(&negation{}, origin), []any{arith.Neg{Operand: arith.Num(1)}})
	require.NoError(t, err)
	assert.Equal(t, origin, treenode.OriginOf(copied))
}
