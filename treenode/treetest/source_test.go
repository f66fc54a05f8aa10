package treetest_test

import (
	"fmt"
	"math"
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/fixtures/zoo"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/treetest"
)

type kind uint8

type own struct {
	kind kind
	next *own
}

// Each want is also written out as code, which shows that it compiles here and gives the value.
func TestSourceOfPayload(t *testing.T) {
	for _, c := range []struct {
		value any
		want  string
	}{
		{nil, `nil`},
		{"a\n\x1b", `"a\n\x1b"`},
		{[]any{1, int8(-2), float64(3), kind(4), true}, `[]any{1, int8(-2), float64(3), kind(4), true}`},
		{[]float32{0.1, float32(math.NaN())}, `[]float32{0.1, float32(math.NaN())}`},
		{[]float64{math.Inf(-1), math.Copysign(0, -1)}, `[]float64{math.Inf(-1), math.Copysign(0, -1)}`},
		{[1]complex64{complex(1, 2)}, `[1]complex64{complex(1, 2)}`},
		{map[string][]int{"a": nil, "b": []int{}}, `map[string][]int{"a": nil, "b": []int{}}`}, //nolint:gofmt // as Source writes it
		{&own{kind: 1, next: &own{}}, `&own{kind: 1, next: &own{}}`},
		{(*own)(nil), `(*own)(nil)`},
		{new(kind(1)), `new(kind(1))`},
		{product.None[[]*own](), `product.None[[]*own]()`},
		{product.Some[product.Tuple2[kind, any]](product.Tuple2[kind, any]{First: 1}), `product.Some[product.Tuple2[kind,any]](product.Tuple2[kind,any]{First: 1})`},
		{struct{ n int }{n: 1}, `struct{ n int }{n: 1}`},
		{strings.ToUpper, `(func(string) string)(strings.ToUpper)`},
		{time.Date(2020, time.May, 1, 0, 0, 0, 0, time.UTC), `time.Date(2020, time.May, 1, 0, 0, 0, 0, time.UTC)`},
		{treetest.WithField(&big.Int{}, "abs", []big.Word{42}), `treetest.WithField(&big.Int{}, "abs", []big.Word{42})`},
		{&zoo.Leaf{Weight: math.Copysign(0, -1), Note: "n"}, `&zoo.Leaf{Weight: math.Copysign(0, -1), Note: "n"}`},
	} {
		assert.Equal(t, c.want, treetest.Source(c.value))
	}
	assert.Equal(t, "42", treetest.WithField(&big.Int{}, "abs", []big.Word{42}).String())
}

func TestSourceMarksWhatItCannotWrite(t *testing.T) {
	loop := &own{}
	loop.next = loop
	assert.Equal(t, "&own{next: nil /* a cycle back to *treetest_test.own */}", treetest.Source(loop))
	assert.Equal(t, "[]func(){nil /* a func() */}", treetest.Source([]func(){func() {}}))
	assert.Equal(t, "[]*handle{nil /* a *treetest_test.handle */}", treetest.Source([]*handle{{}}))
	assert.Equal(t, "[]chan int{nil /* a chan int */}", treetest.Source([]chan int{make(chan int)}))
	assert.Equal(t, "nil /* unexported *errors.errorString */", treetest.Source(os.ErrClosed))
}

func TestSourceLeavesOutOrigins(t *testing.T) {
	assert.Equal(t, "&arith.Lit{Value: 1}", treetest.Source(treenode.WithOrigin(arith.Num(1), treenode.Origin{Line: 1})))
}

func TestSourceNamesSharedSubtrees(t *testing.T) {
	tree := arith.Num(1)
	for range 60 {
		tree = arith.Plus(tree, tree)
	}
	source := treetest.Source(tree)
	assert.True(t, strings.HasPrefix(source, "func() arith.Expr {\n\tn1 := &arith.Lit{Value: 1}\n\tn2 := &arith.Add{Left: n1, Right: n1}\n"), source)
	assert.True(t, strings.HasSuffix(source, "\treturn &arith.Add{Left: n60, Right: n60}\n}()"), source)
}

func TestSourceOfADeepTreeIsLinear(t *testing.T) {
	assert.Less(t, len(treetest.Source(arith.Chain(20_000))), 20_000*60)
}

func TestWithField(t *testing.T) {
	type span struct{ start, end int }
	type token struct {
		at   span
		text *string
	}
	original := token{at: span{start: 1}, text: new("a")}
	assert.Equal(t, token{at: span{1, 2}}, treetest.WithField(treetest.WithField(original, "at.end", 2), "text", nil))
	assert.NotNil(t, original.text)
	assert.ErrorContains(t, recovered(func() { treetest.WithField(original, "at.middle", 1) }), "has no field at.middle")
}

const sourceProgram = `package main

import (
	"fmt"
	"math"

	"github.com/treekit/treekit/fixtures/zoo"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode/treetest"
)

var _ = math.NaN

func main() {
	trees := treetest.Trees(zoo.Prototypes(), treetest.AllowNil(), treetest.AllowSharing())
	equal := 0
	for seed, tree := range []zoo.Node{
%s	} {
		if product.Equal(tree, trees.Example(seed)) {
			equal++
		}
	}
	fmt.Print(equal)
}
`

func TestSourceCompilesToAnEqualTree(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil || testing.Short() {
		t.Skip("this runs the compiler")
	}
	var literals strings.Builder
	for _, tree := range sample(treetest.Trees(zoo.Prototypes(), treetest.AllowNil(), treetest.AllowSharing()), 100) {
		literals.WriteString(treetest.Source(tree) + ",\n")
	}
	file := filepath.Join(t.TempDir(), "main.go")
	require.NoError(t, os.WriteFile(file, fmt.Appendf(nil, sourceProgram, &literals), 0o600))
	output, err := exec.CommandContext(t.Context(), "go", "run", file).CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Equal(t, "100", string(output))
}
