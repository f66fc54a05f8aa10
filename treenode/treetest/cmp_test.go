package treetest_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/fixtures/zoo"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/treetest"
)

type handle struct{ name string }

func init() { product.Opaque[*handle]() }

func TestCmpOptionAgreesWithProductEqual(t *testing.T) {
	one, now, file := arith.Num(1), time.Now(), &handle{"f"}
	for name, c := range map[string]struct {
		a, b  any
		equal bool
	}{
		"origins are ignored":          {one, treenode.WithOrigin(one, treenode.Origin{Line: 1}), true},
		"tags are ignored":             {one, treenode.WithTag(one, treenode.NewTag[int]("n"), 1), true},
		"carried fields are ignored":   {&zoo.Leaf{Note: "a"}, &zoo.Leaf{Note: "b"}, true},
		"NaN equals NaN":               {&zoo.Leaf{Weight: math.NaN()}, &zoo.Leaf{Weight: math.NaN()}, true},
		"nil equals empty":             {&zoo.Lists{}, &zoo.Lists{Items: []zoo.Node{}}, true},
		"a func equals itself":         {&zoo.Tagged{Payload: strings.ToUpper}, &zoo.Tagged{Payload: strings.ToUpper}, true},
		"two funcs differ":             {&zoo.Tagged{Payload: strings.ToUpper}, &zoo.Tagged{Payload: strings.ToLower}, false},
		"an Equal method is honoured":  {&zoo.Tagged{Payload: now}, &zoo.Tagged{Payload: now.UTC()}, true},
		"one opaque value":             {&zoo.Tagged{Payload: file}, &zoo.Tagged{Payload: file}, true},
		"opaque values go by address":  {&zoo.Tagged{Payload: file}, &zoo.Tagged{Payload: &handle{"f"}}, false},
		"unexported fields are read":   {zoo.NewPrivate(zoo.Number(1)), zoo.NewPrivate(zoo.Number(2)), false},
		"lists of different lengths":   {arith.Total(one), arith.Total(one, one), false},
		"trees within another value":   {map[string]arith.Expr{"a": one}, map[string]arith.Expr{"a": arith.Num(1)}, true},
		"an Option that lost its node": {product.Some(one), product.None[arith.Expr](), false},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.equal, product.Equal(c.a, c.b))
			assert.Equal(t, c.equal, cmp.Diff(c.a, c.b, treetest.CmpOption()) == "")
		})
	}
}

func TestCmpOptionCombinesWithComparers(t *testing.T) {
	a, b := &zoo.Leaf{Weight: 1}, &zoo.Leaf{Weight: 1.001}
	assert.Empty(t, cmp.Diff(a, b, treetest.CmpOption(), cmpopts.EquateApprox(0.01, 0), cmpopts.EquateEmpty()))
	assert.Contains(t, cmp.Diff(a, b, treetest.CmpOption()), "Weight: 1.001")
}
