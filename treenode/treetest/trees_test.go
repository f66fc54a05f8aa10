package treetest_test

import (
	"fmt"
	"go/ast"
	"go/token"
	"math/big"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/fixtures/relation"
	"github.com/treekit/treekit/fixtures/zoo"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/treetest"
)

func exprs(opts ...treetest.Option) *rapid.Generator[arith.Expr] {
	return treetest.Trees([]arith.Expr{&arith.Lit{}, &arith.Var{}, &arith.Neg{}, &arith.Add{}, &arith.Mul{}, &arith.Sum{}}, opts...)
}

func plans(opts ...treetest.Option) *rapid.Generator[relation.Plan] {
	expressions := treetest.WithFamily([]relation.Expr{
		&relation.Column{}, &relation.Const{}, &relation.Binary{Op: "="}, &relation.Binary{Op: "+"}, &relation.Exists{},
	})
	return treetest.Trees([]relation.Plan{
		&relation.Scan{}, &relation.Filter{}, &relation.Project{}, &relation.Join{}, &relation.Update{},
	}, append(opts, expressions)...)
}

func sample[T any](trees *rapid.Generator[T], n int) []T {
	sample := make([]T, n)
	for seed := range sample {
		sample[seed] = trees.Example(seed)
	}
	return sample
}

// nodesIn returns the nodes of type N in a sample of trees.
func nodesIn[N, T any](trees *rapid.Generator[T], n int) (nodes []N) {
	for _, tree := range sample(trees, n) {
		treenode.Foreach(tree, func(node N) { nodes = append(nodes, node) })
	}
	return nodes
}

func size[T any](tree T) (n int) {
	treenode.Foreach(tree, func(T) { n++ })
	return n
}

func hasSharing(tree arith.Expr) bool {
	seen := map[arith.Expr]bool{}
	treenode.Foreach(tree, func(e arith.Expr) { seen[e] = true })
	return len(seen) < size(tree)
}

func TestTreesVaryInSizeAndShape(t *testing.T) {
	sizes, lean, bushy, twins := map[int]bool{}, 0, 0, 0
	for _, tree := range sample(exprs(), 1000) {
		n, height := size(tree), treenode.Height(tree)
		sizes[n] = true
		require.LessOrEqual(t, n, 30)
		require.False(t, hasSharing(tree))
		if n >= 15 && height > n/2 {
			lean++
		} else if n >= 15 && height <= n/4 {
			bushy++
		}
		if treenode.Exists(tree, func(a *arith.Add) bool { return size(a.Left) > 1 && product.Equal(a.Left, a.Right) }) {
			twins++
		}
	}
	assert.Greater(t, len(sizes), 25)
	assert.Greater(t, lean, 5)
	assert.Greater(t, bushy, 5)
	assert.Greater(t, twins, 5)
}

func TestTreesAreTheSameForOneSeed(t *testing.T) {
	trees := treetest.Trees(zoo.Prototypes())
	want := sample(trees, 50)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { assert.True(t, product.Equal(want, sample(trees, 50))) })
	}
	group.Wait()
}

func TestTreesFillEverySlotOfTheZoo(t *testing.T) {
	fields := map[string]bool{}
	for _, tree := range sample(treetest.Trees(zoo.Prototypes()), 500) {
		require.NoError(t, treenode.Validate(tree))
		_, err := treenode.Rewrite(tree, func(c *treenode.Cursor[zoo.Node], n zoo.Node) (zoo.Node, error) {
			if parent, ok := c.Parent(); ok {
				path := c.Path()
				fields[treenode.NodeName(parent)+" "+path[len(path)-1].Field] = true
			}
			return n, nil
		})
		require.NoError(t, err)
	}
	for _, want := range []string{
		"Pair Right", "Narrow Leaf", "Narrow Named", "Narrow All[1]", "Lists Items[2]", "Lists Rows[1][0]", "Lists Corner[1]",
		"Lists Own[0]", `Maps ByName["a"]`, "Maps Groups[1][0]", "Optional Maybe", "Optional Pair.Second", "Optional Pointer",
		"Records First", "Records Cases[0].Then", "Records Default.When", "Records Triple.Third", "Linked List.Tail.Tail.Head",
		"Private child", "Private children[1]", "Tagged Dynamic", "Bare Child", "Value Child", "Boxed Pair", "Seq [1]", `Dict ["b"]`,
	} {
		assert.True(t, fields[want], want)
	}
}

func TestTreesLeaveAloneWhatIsNoChild(t *testing.T) {
	tagged := nodesIn[*zoo.Tagged](treetest.Trees(zoo.Prototypes()), 200)
	require.NotEmpty(t, tagged)
	for _, n := range tagged {
		assert.NotNil(t, n.Inner)
		assert.Equal(t, []any{nil, nil, nil}, []any{n.Skipped, n.Carried, n.Payload})
	}
}

func TestTreesKeepTheirBounds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nodes, depth := rapid.IntRange(1, 60).Draw(t, "nodes"), rapid.IntRange(1, 8).Draw(t, "depth")
		opts := []treetest.Option{treetest.MaxNodes(nodes), treetest.MaxDepth(depth), treetest.AllowSharing()}
		if rapid.Bool().Draw(t, "nil") {
			opts = append(opts, treetest.AllowNil())
		}
		tree := treetest.Trees(zoo.Prototypes(), opts...).Draw(t, "tree")
		require.Positive(t, size(tree))
		require.LessOrEqual(t, size(tree), nodes)
		require.LessOrEqual(t, treenode.Height(tree), depth)
	})
}

func TestMinNodes(t *testing.T) {
	for _, tree := range sample(exprs(treetest.MinNodes(200), treetest.MaxNodes(200)), 20) {
		assert.Equal(t, 200, size(tree))
	}
	unreachable := exprs(treetest.MinNodes(20), treetest.MaxDepth(2))
	assert.ErrorContains(t, recovered(func() { unreachable.Example(1) }), "no tree of 20 to 40 nodes")
}

func TestItems(t *testing.T) {
	lengths := map[int]bool{}
	for _, sum := range nodesIn[*arith.Sum](exprs(treetest.Items(2, 4)), 200) {
		lengths[len(sum.Terms)] = true
	}
	assert.Equal(t, map[int]bool{2: true, 3: true, 4: true}, lengths)
}

func TestWeight(t *testing.T) {
	trees := exprs(treetest.Weight[*arith.Add](4), treetest.Weight[*arith.Sum](0))
	adds, muls := len(nodesIn[*arith.Add](trees, 500)), len(nodesIn[*arith.Mul](trees, 500))
	assert.InDelta(t, 4, float64(adds)/float64(muls), 0.8)
	assert.Empty(t, nodesIn[*arith.Sum](trees, 500))
}

func TestNilAndSharingComeOnlyWhenAllowed(t *testing.T) {
	count := func(opts ...treetest.Option) (withNil, shared int) {
		for _, tree := range sample(exprs(opts...), 200) {
			if treenode.Exists(tree, func(a *arith.Add) bool { return a.Left == nil || a.Right == nil }) {
				withNil++
			}
			if hasSharing(tree) {
				shared++
			}
		}
		return withNil, shared
	}
	withNil, shared := count(treetest.AllowNil())
	assert.Positive(t, withNil)
	assert.Zero(t, shared)
	withNil, shared = count(treetest.AllowSharing())
	assert.Zero(t, withNil)
	assert.Positive(t, shared)
}

func TestPrototypesKeepPayloadAndLengths(t *testing.T) {
	trees := treetest.Trees([]arith.Expr{&arith.Lit{Value: 7}, &arith.Lit{Value: 9}, &arith.Sum{Terms: make([]arith.Expr, 3)}})
	values := map[int]bool{}
	for _, lit := range nodesIn[*arith.Lit](trees, 50) {
		values[lit.Value] = true
	}
	assert.Equal(t, map[int]bool{7: true, 9: true}, values)
	for _, sum := range nodesIn[*arith.Sum](trees, 50) {
		assert.Len(t, sum.Terms, 3)
	}
	for _, n := range sample(treetest.Trees([]zoo.Node{zoo.Number(4)}), 5) {
		assert.Equal(t, zoo.Number(4), n)
	}
}

func TestGeneratorsForFieldsAndTypes(t *testing.T) {
	trees := treetest.Trees(zoo.Prototypes(),
		treetest.ForType(rapid.Just("by type")),
		treetest.ForField[zoo.Leaf]("Name", rapid.Just("by field")),
		treetest.ForField[*zoo.Records]("First", rapid.Just(zoo.Number(1))),
		treetest.ForField[zoo.Tagged]("Payload", rapid.Just(2.5)),
		treetest.ForType(rapid.Just(zoo.Number(3))))
	assert.Equal(t, "by field", nodesIn[*zoo.Leaf](trees, 50)[0].Name)
	assert.Equal(t, "by type", nodesIn[*zoo.Records](trees, 50)[0].Default.Label)
	assert.Equal(t, zoo.Number(1), nodesIn[*zoo.Records](trees, 50)[0].First)
	assert.Equal(t, any(2.5), nodesIn[*zoo.Tagged](trees, 50)[0].Payload)
	assert.Subset(t, []zoo.Number{1, 3}, nodesIn[zoo.Number](trees, 50))
}

func TestTwoFamiliesHoldEachOther(t *testing.T) {
	nested := 0
	for _, plan := range sample(plans(), 300) {
		require.NoError(t, treenode.Validate(plan))
		for _, subquery := range queryplan.SubqueriesAll[relation.Expr](plan) {
			nested += len(queryplan.SubqueriesAll[relation.Expr](subquery))
		}
	}
	assert.Positive(t, nested, "subqueries within subqueries")
}

func TestTreesOfAForeignFamily(t *testing.T) {
	trees := treetest.Trees([]ast.Expr{&ast.Ident{}, &ast.BinaryExpr{Op: token.ADD}, &ast.CallExpr{}},
		treetest.ForType(rapid.Just[*ast.Object](nil))) //nolint:staticcheck // Ident has the field, deprecated or not
	assert.NotEmpty(t, nodesIn[*ast.CallExpr](trees, 20))
	for _, b := range nodesIn[*ast.BinaryExpr](trees, 20) {
		assert.Equal(t, token.ADD, b.Op)
	}
}

// everything is a pointer family with payload of every kind.
type everything struct {
	Next    product.Option[*everything]
	Flag    bool
	Small   int8
	Count   uint16
	Ratio   float32
	Point   complex128
	Names   []string
	Sizes   map[float64]int
	Corner  [2]int
	Maybe   product.Option[int]
	Pointer *string
	private struct{ n int }
	Chain   *chain

	When    time.Time
	Big     *big.Int
	Handle  *handle
	Func    func()
	Unknown fmt.Stringer
}

type chain struct {
	Value int
	Next  *chain
}

func TestPayloadOfEveryKind(t *testing.T) {
	drawn := map[string]bool{}
	for _, n := range sample(treetest.Trees([]*everything{{}}), 100) {
		for field, value := range reflect.ValueOf(n).Elem().Fields() {
			drawn[field.Name] = drawn[field.Name] || !value.IsZero()
		}
		drawn["n"] = drawn["n"] || n.private.n != 0
		require.Zero(t, n.Big.Sign(), "another package's invariants are left intact")
		require.True(t, product.Equal(n.Sizes, treenode.Clone(n).Sizes), "no key is NaN")
	}
	for name, isDrawn := range drawn {
		assert.Equal(t, name != "When" && name != "Handle" && name != "Func" && name != "Unknown", isDrawn, name)
	}
}

func TestTreesRefuseWhatCannotWork(t *testing.T) {
	binary := []arith.Expr{&arith.Lit{}, &arith.Add{}}
	filters := treetest.WithFamily([]relation.Expr{&relation.Const{}})
	for want, f := range map[string]func(){
		"there are no prototypes of arith.Expr":     func() { treetest.Trees([]arith.Expr{}) },
		"prototype 1 of arith.Expr is nil":          func() { treetest.Trees([]arith.Expr{&arith.Lit{}, (*arith.Add)(nil)}) },
		"family has no leaf":                        func() { treetest.Trees([]arith.Expr{&arith.Add{}, &arith.Neg{}}) },
		"a *arith.Add needs children without end":   func() { treetest.Trees(binary, treetest.Weight[*arith.Lit](0)) },
		"no prototype fits zoo.Narrow.Leaf":         func() { treetest.Trees([]zoo.Node{zoo.Number(0), &zoo.Narrow{}}) },
		"holds nodes of the family relation.Expr":   func() { treetest.Trees([]relation.Plan{&relation.Scan{}, &relation.Project{}}) },
		"every prototype of arith.Expr has the":     func() { treetest.Trees(binary, treetest.Weight[arith.Expr](0)) },
		"Weight[arith.Add] applies to nothing":      func() { treetest.Trees(binary, treetest.Weight[arith.Add](2)) },
		"Weight[*arith.Add](-1) is no weight":       func() { treetest.Weight[*arith.Add](-1) },
		"ForType[string] applies to nothing":        func() { treetest.Trees(binary, treetest.ForType(rapid.String())) },
		`ForField[arith.Lit]("Val") applies to`:     func() { treetest.Trees(binary, treetest.ForField[arith.Lit]("Val", rapid.Int())) },
		"generates string, but the field holds int": func() { treetest.Trees(binary, treetest.ForField[arith.Lit]("Value", rapid.String())) },
		"MaxNodes(0) allows no tree":                func() { treetest.MaxNodes(0) },
		"MaxDepth(0) allows no tree":                func() { treetest.MaxDepth(0) },
		"Items(3, 2) allows no length":              func() { treetest.Items(3, 2) },
		"needs 9 nodes, which is more than":         func() { treetest.Trees(binary, treetest.MinNodes(9), treetest.MaxNodes(5)) },
		"is deeper than MaxDepth(1)": func() {
			treetest.Trees([]relation.Plan{&listed{}}, filters, treetest.MaxDepth(1))
		},
	} {
		t.Run(want, func(t *testing.T) {
			var problem *treetest.GeneratorError
			require.ErrorAs(t, recovered(f), &problem)
			assert.Contains(t, problem.Error(), want)
		})
	}
}

// listed is a plan that needs an expression and no other plan.
type listed struct {
	relation.Scan
	Value relation.Expr
}
