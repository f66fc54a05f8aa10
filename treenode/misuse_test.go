package treenode_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/fixtures/zoo"
	"github.com/treekit/treekit/treenode"
)

// bare is a family without Base, whose methods have value receivers.
type (
	bare    interface{ isBare() }
	bareLit struct{ N int }
	bareNeg struct{ Operand bare }
)

func (bareLit) isBare() {}
func (bareNeg) isBare() {}

func TestMisuseSaysWhatToWrite(t *testing.T) {
	var pointers, values bare = &bareNeg{&bareLit{}}, bareNeg{bareLit{}}
	for _, c := range []struct {
		call func()
		kind error
		want string
	}{
		{
			func() { treenode.Children(&Add{}) }, &treenode.FamilyError{},
			"treenode: the family for *arith.Add was taken to be *arith.Add, but the Base declares arith.Expr: " +
				"give the node the type arith.Expr, let a rule return arith.Expr, or write the type argument [arith.Expr]",
		},
		{
			func() { treenode.Children(&bareNeg{}) }, &treenode.FamilyError{},
			"taken to be *treenode_test.bareNeg, but treenode_test.bareNeg.Operand holds treenode_test.bare",
		},
		{func() { treenode.Children[zoo.Named](leaf("a")) }, &treenode.FamilyError{}, "taken to be zoo.Named, but the Base declares zoo.Node"},
		{func() { treenode.Children[any](&zoo.Bare{}) }, &treenode.FamilyError{}, "zoo.Bare.Child holds zoo.Node"},
		{
			func() { treenode.TransformUp(&Add{}, func(*Add) Expr { return Num(1) }) }, &treenode.ReplacementError{},
			"the root was passed as *arith.Add and cannot become *arith.Lit: pass it as its family, as in TransformUp[arith.Expr]",
		},
		{
			func() { treenode.TransformUp([]any{Num(1)}, func(Lit) any { return nil }) }, &treenode.RuleTypeError{},
			"so take *arith.Lit",
		},
		{
			func() { treenode.TransformUp(Num(1), func(Lit) Expr { return nil }) }, &treenode.RuleTypeError{},
			"treenode: a rule on arith.Lit can never apply to a tree of arith.Expr: the nodes are *arith.Lit, so take *arith.Lit",
		},
		{func() { treenode.Foreach(pointers, func(bareLit) {}) }, &treenode.RuleTypeError{}, "so take *treenode_test.bareLit"},
		{func() { treenode.Foreach(values, func(*bareLit) {}) }, &treenode.RuleTypeError{}, "so take treenode_test.bareLit"},
		{
			func() { treenode.Exists(Num(1), func(*zoo.Leaf) bool { return true }, treenode.InFamily[Expr]()) }, &treenode.RuleTypeError{},
			"take one of its node types, or an interface that embeds arith.Expr",
		},
		{
			func() {
				treenode.TransformUp[zoo.Node](&zoo.Narrow{Named: leaf("a")}, func(*zoo.Leaf) zoo.Node { return &zoo.Pair{} })
			},
			&treenode.ReplacementError{},
			"zoo.Narrow.Named holds zoo.Named and cannot take *zoo.Pair: return that type there, rewrite the parent, or widen the field's type",
		},
		{
			func() {
				treenode.TransformUp[zoo.Node](&zoo.Narrow{Leaf: leaf("a")}, func(*zoo.Leaf) zoo.Node { return zoo.Number(1) })
			},
			&treenode.ReplacementError{}, "zoo.Narrow.Leaf holds *zoo.Leaf and cannot take zoo.Number",
		},
	} {
		err := panicOf(c.call)
		assert.Equal(t, reflect.TypeOf(c.kind), reflect.TypeOf(err), c.want)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestValuesAndPointersOfOneTypeMayBeMixed(t *testing.T) {
	var tree bare = &bareNeg{bareNeg{&bareLit{}}}
	assert.Len(t, slices.Collect(treenode.All[bareNeg](tree)), 1)
}
