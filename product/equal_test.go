package product_test

import (
	"math"
	"math/big"
	"reflect"
	"strings"
	"testing"
	"time"
	"unique"

	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/fixtures/zoo"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
)

// caseless has Equal and no Hash.
type caseless string

func (c caseless) Equal(other caseless) bool { return strings.EqualFold(string(c), string(other)) }

// modulo has both, on its pointer.
type modulo struct{ n int }

func (m *modulo) Equal(other *modulo) bool { return m.n%10 == other.n%10 }
func (m *modulo) Hash() uint64             { return uint64(m.n % 10) }

// lenient has an Equal that takes an interface.
type lenient struct{ n int }

func (lenient) Equal(any) bool { return true }

// priced gets an Equal from lenient, which knows nothing of its currency. overruling has its own.
type (
	priced struct {
		lenient
		currency string
	}
	overruling struct {
		lenient
		n int
	}
)

func (overruling) Equal(any) bool { return true }

// table is an opaque interface, and rows a value of it that == would panic on.
type (
	table interface{ isTable() }
	rows  struct{ values []int }
)

func (rows) isTable() {}

type handle struct{ id int }

type ring struct {
	value int
	next  *ring
}

func init() {
	product.Opaque[table]()
	product.Opaque[*handle]()
	product.Opaque[*handle]()
}

func newRing(values ...int) *ring {
	cells := make([]ring, len(values))
	for i, v := range values {
		cells[i] = ring{v, &cells[(i+1)%len(cells)]}
	}
	return &cells[0]
}

func selfMap(n int) map[string]any {
	m := map[string]any{"n": n}
	m["self"] = m
	return m
}

func selfSlice(n int) []any {
	s := []any{nil, n}
	s[0] = s
	return s
}

func doubled(leaf arith.Expr, levels int) arith.Expr {
	for range levels {
		leaf = arith.Plus(leaf, leaf)
	}
	return leaf
}

func negated(leaf arith.Expr, levels int) arith.Expr {
	for range levels {
		leaf = arith.Minus(leaf)
	}
	return leaf
}

func TestEqualAndHash(t *testing.T) {
	shared, channel, instant := &handle{1}, make(chan int), time.Unix(1e9, 0)
	adder := func(n int) func() int { return func() int { return n } }
	one, listed := adder(1), table(rows{[]int{1}})
	for _, c := range []struct {
		why   string
		a, b  any
		equal bool
	}{
		{"nil", nil, nil, true},
		{"nil and a nil pointer", nil, (*person)(nil), false},
		{"a nil pointer and an empty struct", (*person)(nil), &person{}, false},
		{"types count", int32(1), int64(1), false},
		{"unexported fields count", person{age: 1}, person{age: 2}, false},
		{"other-copy fields do not", person{Cache: []int{1}}, person{}, true},
		{"nor do origins", arith.Num(1), treenode.WithOrigin(arith.Num(1), treenode.Origin{Line: 1}), true},
		{"NaNs", []float64{math.NaN()}, []float64{-math.NaN()}, true},
		{"zeros", float32(0), float32(math.Copysign(0, -1)), true},
		{"complex NaNs", complex(math.NaN(), 1), complex(math.NaN(), 1), true},
		{"complex parts", complex64(1 + 2i), complex64(1 + 3i), false},
		{"nil and empty slices", []string(nil), []string{}, true},
		{"nil and empty maps", map[int]int(nil), map[int]int{}, true},
		{"slice lengths", []int{1}, []int{1, 1}, false},
		{"slices of strings", []string{"a", "long enough for two words"}, []string{"a", "long enough for two wordz"}, false},
		{"arrays", [2]string{"a", "b"}, [2]string{"a", "b"}, true},
		{"maps", map[string][]int{"a": {1}, "b": nil}, map[string][]int{"b": {}, "a": {1}}, true},
		{"map keys", map[string]int{"a": 1}, map[string]int{"b": 1}, false},
		{"map values", map[string]int{"a": 1}, map[string]int{"a": 2}, false},
		{"Some of zero and None", product.Some(0), product.None[int](), false},
		{"a func and itself", []any{one}, []any{one}, true},
		{"two closures", one, adder(2), false},
		{"a channel and itself", [1]chan int{channel}, [1]chan int{channel}, true},
		{"an Equal method", []caseless{"Go"}, []caseless{"GO"}, true},
		{"through a pointer", new(caseless("Go")), new(caseless("GO")), true},
		{"one on the pointer", &modulo{1}, &modulo{11}, true},
		{"that says no", &modulo{1}, &modulo{2}, false},
		{"for a value", modulo{1}, modulo{11}, true},
		{"that is never given nil", []*modulo{nil}, []*modulo{{1}}, false},
		{"that takes an interface", lenient{1}, lenient{2}, true},
		{"but not a promoted one", &priced{currency: "USD"}, &priced{currency: "EUR"}, false},
		{"unless it is declared again", &overruling{lenient{1}, 1}, &overruling{n: 2}, true},
		{"an opaque interface that == cannot compare", []table{listed}, []table{listed}, true},
		{"map keys that are no scalars", map[[1]int]bool{{1}: true}, map[[1]int]bool{{2}: true}, false},
		{"time's", instant.UTC(), instant.In(time.FixedZone("", 3600)), true},
		{"big numbers", big.NewInt(42), big.NewInt(42), true},
		{"an opaque value and itself", []*handle{shared}, []*handle{shared}, true},
		{"opaque values that look alike", &handle{1}, &handle{1}, false},
		{"reflect's types", []reflect.Type{reflect.TypeFor[int]()}, []reflect.Type{reflect.TypeFor[uint]()}, false},
		{"unique's handles", []any{unique.Make("a")}, []any{unique.Make("a")}, true},
		{"values no bigger than a pointer", zoo.Boxed{Pair: &zoo.Pair{}}, zoo.Boxed{Pair: &zoo.Pair{}}, true},
		{"a cycle and its unrolling", newRing(1, 2), newRing(1, 2, 1, 2), true},
		{"different cycles", newRing(1, 2), newRing(1, 3), false},
		{"cycles through maps", selfMap(1), selfMap(1), true},
		{"different ones", selfMap(1), selfMap(2), false},
		{"cycles through slices", selfSlice(1), selfSlice(1), true},
		{"different ones", selfSlice(1), selfSlice(2), false},
		{"sharing does not count", doubled(arith.Num(1), 8), arith.Balanced(8), true},
		{"a subtree shared at 60 levels", doubled(arith.Num(1), 60), doubled(arith.Num(1), 60), true},
		{"that differs at the bottom", doubled(arith.Num(1), 60), doubled(arith.Num(2), 60), false},
		{"100,000 levels", negated(arith.Num(1), 100_000), negated(arith.Num(1), 100_000), true},
		{"that differ at the bottom", negated(arith.Num(1), 100_000), negated(arith.Num(2), 100_000), false},
		{"more levels than Hash reads", negated(arith.Num(1), 400_000), negated(arith.Num(1), 400_000), true},
	} {
		assert.Equal(t, c.equal, product.Equal(c.a, c.b), c.why)
		assert.Equal(t, c.equal, product.Equal(c.b, c.a), c.why)
		assert.Equal(t, c.equal, product.Hash(c.a) == product.Hash(c.b), "hash: "+c.why)
	}
}

func TestEqualWithoutHashHashesByType(t *testing.T) {
	assert.False(t, product.Equal(caseless("a"), caseless("b")))
	assert.Equal(t, product.Hash(caseless("a")), product.Hash(caseless("b")))
}

func TestOpaqueAfterUsePanics(t *testing.T) {
	type late struct{ n int }
	product.Equal(&late{1}, &late{2})
	assert.PanicsWithError(t, "product.Opaque[*product_test.late] would change a layout that is already in use; call it from init",
		product.Opaque[*late])
	assert.NotPanics(t, product.Opaque[*handle])
}
