package treenode_test

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	. "github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/fixtures/zoo"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
)

func every[N, R any](root R, opts ...treenode.TransformOption) []N {
	return slices.Collect(treenode.All[N](root, opts...))
}

// box is an Expr that holds anything.
type box[P any] struct {
	Var
	Held P
}

func boxed[P any](held P) Expr { return &box[P]{Held: held} }

type wrapper struct{ Inside fmt.Stringer }

type named struct{ Exprs []Expr }

func (named) String() string { return "named" }

func TestARuleLooksThroughWhateverHoldsANode(t *testing.T) {
	for why, hold := range map[string]func(Expr) Expr{
		"any":                 func(e Expr) Expr { return boxed[any](e) },
		"containers in any":   func(e Expr) Expr { return boxed[any](map[string]any{"k": []any{1, e}}) },
		"another interface":   func(e Expr) Expr { return boxed(wrapper{named{[]Expr{e}}}) },
		"a pointer in it":     func(e Expr) Expr { return boxed(wrapper{&named{[]Expr{e}}}) },
		"another family":      func(e Expr) Expr { return boxed[zoo.Node](&zoo.Pair{Left: &zoo.Tagged{Payload: e}}) },
		"a node held inline":  func(e Expr) Expr { return boxed([]Lit{*e.(*Lit)}) },
		"that, in a box":      func(e Expr) Expr { return boxed[any](struct{ L Lit }{*e.(*Lit)}) },
		"an Option of any":    func(e Expr) Expr { return boxed(product.Some[any](e)) },
		"a pointer to an any": func(e Expr) Expr { return boxed(new(any(e))) },
	} {
		tree := Plus(hold(Num(1)), Name("x"))
		for range 2 { // the second time with summaries
			assert.Equal(t, Plus(hold(Num(2)), Name("x")), treenode.TransformUp(tree, increment), why)
			assert.Equal(t, Plus(hold(Num(2)), Name("x")), treenode.TransformDown(tree, increment, treenode.WithChecks()), why)
			assert.Equal(t, []Expr{Num(1)}, treenode.Children(tree.(*Add).Left), why)
			assert.True(t, treenode.Contains[*Lit](tree), why)
		}
		assert.Equal(t, Plus(hold(Num(1)), Name("x")), tree, why)
	}
}

func TestAnythingIsARoot(t *testing.T) {
	type document struct {
		Title string
		Body  []Expr
	}
	assert.Equal(t, &Neg{Operand: Num(2)}, treenode.TransformUp(&Neg{Operand: Num(1)}, increment))
	assert.Equal(t, []Expr{Num(2)}, treenode.TransformUp([]Expr{Num(1)}, increment))
	assert.Equal(t, map[int]Expr{1: Num(2)}, treenode.TransformUp(map[int]Expr{1: Num(1)}, increment))
	assert.Equal(t, document{"a", []Expr{Num(2)}}, treenode.TransformUp(document{"a", []Expr{Num(1)}}, increment))
	assert.Equal(t, &document{"A", []Expr{Name("X")}}, treenode.TransformUp(&document{"a", []Expr{Name("x")}}, strings.ToUpper))
	_, err := treenode.TryTransformUp(document{}, func(d *document) (*document, error) { return d, nil })
	requireErrorAs[*treenode.RuleTypeError](t, err)
	assert.Equal(t, "A", treenode.TransformUp("a", strings.ToUpper))
	assert.Equal(t, 2, treenode.Height(&Neg{Operand: Num(1)}))
	assert.Equal(t, "Neg\n+- Lit 1\n", treenode.TreeString(&Neg{Operand: Num(1)}))
}

func TestANilOfAnyTypeClearsASlot(t *testing.T) {
	assert.Equal(t, &Neg{}, treenode.TransformUp(Minus(Num(1)), func(*Lit) *Lit { return nil }))
	_, err := treenode.TryTransformUp(boxed([]Lit{{}}), func(*Lit) (Expr, error) { return nil, nil })
	assert.ErrorContains(t, err, "holds arith.Lit and cannot be nil")
}

// The pruned search must agree with the unpruned one, for types that are no nodes too.
func TestPruningIsExactForEveryType(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree := zooTrees.Draw(t, "tree")
		treenode.PatternsOf(tree)
		agree[string](t, tree)
		agree[zoo.Case](t, tree)
		agree[*zoo.Case](t, tree)
		agree[*zoo.Cell](t, tree)
		agree[zoo.NodeList](t, tree)
		agree[[]zoo.Node](t, tree)
		agree[zoo.Named](t, tree)
		agree[fmt.Stringer](t, tree)
	})
}

func agree[N any](t *rapid.T, tree zoo.Node) {
	found := every[N](tree, treenode.WithoutPruning())
	require.True(t, product.Equal(found, every[N](tree)), reflect.TypeFor[N]())
	require.Equal(t, len(every[N](tree, treenode.WithInnerTrees[zoo.Node](), treenode.WithoutPruning())) > 0, treenode.Contains[N](tree))
}

type symbol struct{ Name string }

func TestAnotherPointerIsKept(t *testing.T) {
	other := &symbol{"x"}
	tree := boxed(&symbol{"x"})
	assert.Same(t, other, treenode.TransformUp(tree, func(*box[*symbol]) Expr { return boxed(other) }).(*box[*symbol]).Held)
	assert.Same(t, other, treenode.TransformUp(tree, func(*symbol) *symbol { return other }).(*box[*symbol]).Held)

	normal, err := treenode.Normalize(tree, func(s *symbol) *symbol { return &symbol{s.Name} })
	require.NoError(t, err)
	assert.Equal(t, tree, normal)
}

// Needs -race.
func TestLiveObjectsAreNotRead(t *testing.T) {
	ctx, cancel := context.WithCancel(context.WithValue(t.Context(), symbol{}, Num(1)))
	var cache sync.Map
	tree := boxed([]any{ctx, &cache, Num(1)})
	var wg sync.WaitGroup
	wg.Go(func() { cache.Store(1, Num(1)); cancel() })
	assert.Len(t, every[*Lit](tree), 1)
	treenode.TransformUp(tree, increment, treenode.WithChecks())
	require.NoError(t, treenode.Validate(tree))
	wg.Wait()
}

func TestAnArrayThatBacksASliceIsRefused(t *testing.T) {
	type small struct {
		Items   []Expr
		Storage [1]Expr
	}
	s := &small{Storage: [1]Expr{Num(1)}}
	s.Items = s.Storage[:]
	_, err := treenode.TryTransformUp(s, func(l *Lit) (Expr, error) { return l, nil })
	assert.Equal(t, "Storage", errorAs[*treenode.OverlapError](t, err).Array)
}

func TestGoASTNeedsNoSetup(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "", "package p\nimport \"fmt\"\n// f is.\nfunc f(x int) { g := func() { fmt.Println(x) }; g() }", parser.ParseComments)
	require.NoError(t, err)
	renamed := treenode.TransformUp(file, func(id *ast.Ident) ast.Expr {
		return &ast.Ident{NamePos: id.NamePos, Name: strings.ToUpper(id.Name)}
	}, treenode.WithChecks())
	for n := range ast.Preorder(renamed) {
		if id, ok := n.(*ast.Ident); ok {
			assert.Equal(t, strings.ToUpper(id.Name), id.Name)
		}
	}
	shifted := treenode.TransformUp(file, func(p token.Pos) token.Pos { return p + 100 })
	assert.Equal(t, file.Decls[1].End()+100, shifted.Decls[1].End())
}

func TestKeepSharing(t *testing.T) {
	calls := 0
	tree := treenode.TransformUp(doubled(Num(1), 60), func(l *Lit) Expr { calls++; return increment(l) }, treenode.KeepSharing())
	assert.Equal(t, 1, calls)
	assert.Same(t, tree.(*Add).Left, tree.(*Add).Right)
	assert.True(t, product.Equal(doubled(Num(2), 60), tree))

	var data any = []any{"a"}
	for range 60 {
		data = []any{data, data}
	}
	assert.Equal(t, []string{"a"}, every[string](boxed(data).(*box[any]).Held, treenode.KeepSharing()))
	assert.False(t, treenode.Contains[*Lit](boxed(data)))

	one := Num(1)
	kept, err := treenode.Rewrite(Total(one, one), func(c *treenode.Cursor[Expr], l *Lit) (Expr, error) {
		if c.Path()[0].Index == 0 {
			c.Delete()
		}
		return l, nil
	}, treenode.KeepSharing())
	require.NoError(t, err)
	assert.Equal(t, Total(one), kept, "a deletion is of one slot")

	shared := &zoo.Case{Then: leaf("a")}
	both := treenode.TransformDown([]*zoo.Records{{Default: shared}, {Default: shared}}, upper, treenode.KeepSharing())
	assert.Same(t, both[0].Default, both[1].Default)
	assert.Equal(t, leaf("A"), both[0].Default.Then)
}

func TestNearestAndWithinRoot(t *testing.T) {
	var tree Expr = &box[[]any]{Held: []any{"own", Plus(Minus(Minus(Name("below"))), Num(1))}}
	assert.Equal(t, []string{"", "own"}, every[string](tree, treenode.WithinRoot()))
	assert.Equal(t, []*Neg{{Operand: Minus(Name("below"))}}, every[*Neg](tree, treenode.Nearest()))
}

func TestACursorDeletesAMapsEntry(t *testing.T) {
	tree := boxed(wrapper{named{[]Expr{boxed(map[string]Expr{"a": Num(1), "b": Num(2)})}}})
	got, err := treenode.Rewrite(tree, func(c *treenode.Cursor[Expr], l *Lit) (Expr, error) {
		if c.Key() == "b" {
			assert.Equal(t, `Held.Inside.Exprs[0].Held["b"]`, c.Path().String())
			assert.Len(t, c.Path(), 3, "a step for each node, and one for the value of their package in an interface")
			c.Delete()
		}
		return l, nil
	})
	require.NoError(t, err)
	assert.Equal(t, boxed(wrapper{named{[]Expr{boxed(map[string]Expr{"a": Num(1)})}}}), got)
}

type sibling struct{ Parent, FirstChild, NextSibling *sibling }

func TestACycleOfSiblingsPointsToLinked(t *testing.T) {
	root := new(sibling)
	root.FirstChild = &sibling{Parent: root}
	err := errorAs[*treenode.CycleError](t, treenode.Validate(root))
	assert.Equal(t, []string{"treenode.Linked[treenode_test.sibling](children, adopt)"}, err.Remedies)
}

// outlineItem links to its parent, and holds its children in a slice.
type outlineItem struct {
	Text   string
	Parent *outlineItem
	Items  []*outlineItem
}

func adoptItems(parent *outlineItem, items []*outlineItem) {
	parent.Items = items
	for _, item := range items {
		item.Parent = parent
	}
}

func init() {
	treenode.Linked[outlineItem](func(item *outlineItem) []*outlineItem { return item.Items }, adoptItems)
}

func item(text string, items ...*outlineItem) *outlineItem {
	parent := &outlineItem{Text: text}
	adoptItems(parent, items)
	return parent
}

func TestALinkedTreeIsLinkedAnew(t *testing.T) {
	build := func(text string) *outlineItem { return item("root", item("a", item(text)), item("c", item("d"))) }
	tree := build("b")
	got := treenode.TransformUp(tree, func(s string) string { return strings.ReplaceAll(s, "b", "B") })
	assert.Equal(t, build("B"), got)
	assert.Same(t, got, got.Items[1].Items[0].Parent.Parent)
	assert.Equal(t, build("b"), tree)
}
