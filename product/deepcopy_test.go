package product_test

import (
	"container/list"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mitchellh/copystructure"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
)

type (
	counted  struct{ Copies int }
	broken   struct{ Err error }
	borrowed struct{ n int }
	byPlace  struct{ n int }
)

func (counted) Equal(counted) bool           { return true }
func (b *byPlace) Equal(other *byPlace) bool { return b == other }

func init() {
	copystructure.Copiers[reflect.TypeFor[counted]()] = func(v any) (any, error) { return counted{v.(counted).Copies + 1}, nil }
	copystructure.Copiers[reflect.TypeFor[broken]()] = func(v any) (any, error) { return nil, v.(broken).Err }
	copystructure.ShallowCopiers[reflect.TypeFor[*borrowed]()] = struct{}{}
}

func deepCopy[P any](t *testing.T, p P) P {
	t.Helper()
	copied, err := product.DeepCopy(p)
	require.NoError(t, err)
	return copied
}

func TestDeepCopySharesNothingThatCanChange(t *testing.T) {
	type record struct {
		number  *big.Int
		lists   map[string][]int
		people  map[int]*person
		grid    [2][]string
		dynamic any
		maybe   product.Option[*int]
		counter *atomic.Pointer[int]
	}
	build := func() *record {
		return &record{
			big.NewInt(42), map[string][]int{"a": {1}, "b": nil}, map[int]*person{1: {Name: "Ada"}}, [2][]string{{"x"}, {}},
			[]any{person{Boss: &person{}}, 1, "s"}, product.Some(new(1)), new(atomic.Pointer[int]),
		}
	}
	original := build()
	copied := deepCopy(t, original)
	require.Equal(t, original, copied)

	copied.number.SetInt64(0)
	copied.lists["a"][0], copied.people[1].Name, copied.grid[0][0] = 0, "", ""
	copied.dynamic.([]any)[0].(person).Boss.age = 9
	number, _ := copied.maybe.Get()
	*number = 0
	copied.counter.Store(number)
	assert.Equal(t, build(), original)
}

func TestDeepCopySharesWhatItMustNotCopy(t *testing.T) {
	type record struct {
		handle   *handle
		typ      reflect.Type
		borrowed *borrowed
		other    *int `product:"-"`
		when     time.Time
	}
	original := record{&handle{}, reflect.TypeFor[int](), &borrowed{1}, new(1), time.Now()}
	assert.True(t, original == deepCopy(t, original)) //nolint:testifylint // == is the point: it compares addresses
}

func TestDeepCopyKeepsShape(t *testing.T) {
	cycle := deepCopy(t, newRing(1, 2))
	assert.Same(t, cycle, cycle.next.next)

	m := deepCopy(t, selfMap(1))
	m["n"] = 2
	assert.Equal(t, 2, m["self"].(map[string]any)["n"])

	shared := deepCopy(t, doubled(arith.Num(1), 60)).(*arith.Add)
	assert.Same(t, shared.Left, shared.Right)

	assert.Equal(t, 100_001, treenode.Height(deepCopy(t, negated(arith.Num(1), 100_000))))
	assert.Nil(t, deepCopy[any](t, nil))
}

func TestDeepCopyKeepsOriginsAndDropsMarks(t *testing.T) {
	origin, mark := treenode.Origin{Line: 2}, treenode.NewMark()
	original := treenode.WithOrigin(arith.Num(1), origin)
	mark.Set(original)
	copied := deepCopy(t, original)
	assert.Equal(t, origin, treenode.OriginOf(copied))
	assert.False(t, mark.IsSet(copied))
}

func TestDeepCopyUsesRegisteredCopiers(t *testing.T) {
	assert.Equal(t, []counted{{1}}, deepCopy(t, []counted{{0}}))

	cause := errors.New("out of ink")
	_, err := product.DeepCopy([]broken{{cause}})
	require.ErrorIs(t, err, cause)
	assert.ErrorContains(t, err, "product_test.broken")
}

func TestDeepCopyRefusesAnUnequalResult(t *testing.T) {
	for _, value := range []any{map[float64]int{math.NaN(): 1}, &byPlace{1}} {
		_, err := product.DeepCopy(value)
		assert.ErrorContains(t, err, "the copy would not equal the original")
	}
}

func TestDeepCopyKeepsPointersIntoOtherCopies(t *testing.T) {
	numbers := list.New()
	numbers.PushBack(1)
	numbers.PushBack(2)
	var values []any
	for e := deepCopy(t, numbers).Front(); e != nil; e = e.Next() {
		values = append(values, e.Value)
	}
	assert.Equal(t, []any{1, 2}, values)

	type record struct {
		text  strings.Builder
		cells [][1]int
		last  *int
	}
	original := &record{cells: make([][1]int, 1)}
	original.last = &original.cells[0][0]
	original.text.WriteString("a")
	copied := deepCopy(t, original)
	copied.text.WriteString("b")
	*copied.last = 7
	assert.Equal(t, []any{"ab", 7, "a", 0}, []any{copied.text.String(), copied.cells[0][0], original.text.String(), *original.last})
}

func TestDeepCopyRefusesUnsafePointers(t *testing.T) {
	var m sync.Map
	m.Store(1, 1)
	_, err := product.DeepCopy(&m)
	assert.ErrorContains(t, err, "it holds an unsafe.Pointer")
}

func TestDeepCopySharesSentinels(t *testing.T) {
	assert.Equal(t, []any{io.EOF, t.Context()}, deepCopy(t, []any{io.EOF, t.Context()}))
	assert.ErrorIs(t, deepCopy(t, fmt.Errorf("wrapped: %w", io.EOF)), io.EOF)
}
