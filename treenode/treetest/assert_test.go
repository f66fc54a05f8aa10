package treetest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/fixtures/relation"
	"github.com/treekit/treekit/fixtures/zoo"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/treetest"
)

func difference[T any](t *testing.T, want, got T) string {
	t.Helper()
	return failureOf(t, func(t rapid.TB) bool { return treetest.Equal(t, want, got) })
}

func TestEqualIgnoresOriginsAndTags(t *testing.T) {
	marked := treenode.WithTag(treenode.WithOrigin(arith.Num(1), treenode.Origin{Line: 1}), treenode.NewTag[int]("n"), 1)
	assert.True(t, treetest.Equal(t, arith.Minus(arith.Num(1)), arith.Minus(marked)))
}

func TestEqualShowsThePathsOfDiff(t *testing.T) {
	trees := treetest.Trees(zoo.Prototypes(), treetest.Weight[*zoo.Tagged](0), treetest.AllowNil())
	treetest.Check(t, trees, func(t rapid.TB, want zoo.Node) {
		got := treenode.TransformUp(want, func(l *zoo.Leaf) zoo.Node { return &zoo.Leaf{Name: l.Name + "!"} })
		var s spy
		diff := treenode.Diff(want, got)
		require.Equal(t, len(diff) == 0, treetest.Equal(&s, want, got))
		require.Equal(t, len(diff) > 5, strings.Contains(s.errors, "there are more"))
		for _, d := range diff[:min(len(diff), 5)] {
			if path := d.Path().String(); path != "" && len(path) < 200 {
				require.Contains(t, s.errors, "at "+path+", want:")
			}
		}
	}, quickly()...)
}

func TestEqualLooksIntoExpressionsAndSubqueries(t *testing.T) {
	plan := func(n int) relation.Plan {
		inner := &relation.Project{Columns: []relation.Expr{&relation.Const{Value: n}}, Child: &relation.Scan{}}
		return &relation.Filter{Condition: &relation.Exists{Plan: inner}, Child: &relation.Scan{}}
	}
	assert.Equal(t, "the trees differ\nat Condition.Plan.Columns[0], want:\n    &relation.Const{Value: 1}\ngot:\n    &relation.Const{Value: 2}\n",
		difference(t, plan(1), plan(2)))
}

func TestEqualOnAwkwardTrees(t *testing.T) {
	loop := &arith.Neg{}
	loop.Operand = loop
	doubled := func(leaf int) arith.Expr {
		tree := arith.Num(leaf)
		for range 60 {
			tree = arith.Plus(tree, tree)
		}
		return tree
	}
	deep := func(leaf int) arith.Expr {
		return treenode.TransformUp(arith.Chain(10_000), func(l *arith.Lit) arith.Expr { return arith.Num(max(l.Value, leaf)) })
	}
	for want, message := range map[string]string{
		"at the root, want:\n    nil\n":   difference(t, nil, arith.Num(1)),
		"at Left, want:\n    Lit 1\n":     difference(t, arith.Plus(arith.Num(1), nil), arith.Plus(nil, nil)),
		"at Operand, want:":               difference(t, &arith.Neg{Operand: arith.Num(1)}, &arith.Neg{Operand: arith.Num(2)}),
		"&zoo.Tagged{Payload: int64(1)}":  difference[zoo.Node](t, &zoo.Tagged{Payload: 1}, &zoo.Tagged{Payload: int64(1)}),
		"cycle through arith.Neg.Operand": difference[arith.Expr](t, loop, arith.Num(1)),
		"Left.Left, want:\n    Lit 1\n":   difference(t, doubled(1), doubled(2)),
		" ... ":                           difference(t, deep(0), deep(1)),
		"at Items[0], want:":              difference[suspect](t, &ownEqual{Items: []suspect{&atMost{N: 2}}}, &ownEqual{Items: []suspect{&atMost{N: 1}}}),
	} {
		assert.Contains(t, message, want)
		assert.Less(t, len(message), 1000)
	}
}

type ownEqual list

func (a *ownEqual) Equal(b *ownEqual) bool { return product.Equal(a.Items, b.Items) }

func TestAssertionsAboutOneTree(t *testing.T) {
	x, rule := arith.Name("x"), treetest.Up(dropTimesOne)
	once, twice := arith.Times(x, arith.Num(1)), arith.Times(x, arith.Num(2))
	assert.True(t, treetest.Rewrites(t, rule, once, x))
	assert.True(t, treetest.DoesNotFire(t, sound(), twice))
	assert.Same(t, x, treetest.Fires(t, sound(), once, treetest.MayNotFire("foldAdd", "dropDoubleNeg")))
	loop := &arith.Neg{}
	loop.Operand = loop
	for want, check := range map[string]func(rapid.TB) bool{
		"the trees differ":                       func(t rapid.TB) bool { return treetest.Rewrites(t, rule, twice, x) },
		"dropTimesOne fired\nat the root":        func(t rapid.TB) bool { return treetest.DoesNotFire(t, sound(), once) },
		"dropTimesOne did not fire":              func(t rapid.TB) bool { return treetest.Fires(t, rule, twice) != twice },
		"foldAdd and dropDoubleNeg did not fire": func(t rapid.TB) bool { return treetest.Fires(t, sound(), once) != x },
		"changed in place":                       func(t rapid.TB) bool { return treetest.Fires(t, treetest.Up(swapsInPlace), arith.Times(x, nil)) == nil },
		"has a cycle":                            func(t rapid.TB) bool { return treetest.DoesNotFire[arith.Expr](t, rule, loop) },
	} {
		assert.Contains(t, failureOf(t, check), want)
	}
}

func TestAssertionsAboutATrackedRun(t *testing.T) {
	var tracker rules.Tracker
	executor := rules.RuleExecutor[arith.Expr]{Batches: []rules.Batch[arith.Expr]{{Rules: sound()}}}
	_, err := executor.Execute(rules.NewRun(t.Context(), rules.WithTracker(&tracker)), arith.Chain(1))
	require.NoError(t, err)
	assert.True(t, treetest.Fired(t, &tracker, "foldAdd"))
	assert.True(t, treetest.NotFired(t, &tracker, "dropTimesOne"))
	for want, check := range map[string]func(rapid.TB) bool{
		"dropTimesOne did not fire": func(t rapid.TB) bool { return treetest.Fired(t, &tracker, "dropTimesOne") },
		"foldAdd fired":             func(t rapid.TB) bool { return treetest.NotFired(t, &tracker, "foldAdd") },
		"no rule called foldadd":    func(t rapid.TB) bool { return treetest.NotFired(t, &tracker, "foldadd") },
	} {
		assert.Contains(t, failureOf(t, check), want)
	}
}

func TestGolden(t *testing.T) {
	t.Setenv("TREETEST_UPDATE", "")
	setFlag(t, "treetest.update", "false")
	path := filepath.Join(t.TempDir(), "new", "tree.golden")
	golden := func(path string, tree arith.Expr) func(rapid.TB) bool {
		return func(t rapid.TB) bool { return treetest.Golden(t, path, tree) }
	}
	assert.Contains(t, failureOf(t, golden(path, arith.Chain(1))), "there is no golden file")
	assert.NoFileExists(t, path)

	t.Run("the flag writes", func(t *testing.T) {
		setFlag(t, "treetest.update", "true")
		assert.True(t, treetest.Golden(t, path, arith.Chain(1)))
		assert.Contains(t, failureOf(t, golden(filepath.Dir(path), nil)), "cannot write")
	})
	assert.True(t, treetest.Golden(t, path, arith.Chain(1)))
	assert.Contains(t, failureOf(t, golden(path, arith.Plus(arith.Num(0), arith.Num(2)))), "\n-+- Lit 1\n++- Lit 2\n")
	assert.Contains(t, failureOf(t, golden(filepath.Dir(path), nil)), "cannot read")

	require.NoError(t, os.WriteFile(path, []byte("Neg\r\n+- Lit 1\r\n"), 0o600))
	assert.True(t, treetest.Golden(t, path, arith.Minus(arith.Num(1))))

	t.Setenv("TREETEST_UPDATE", "1")
	assert.True(t, treetest.GoldenText(t, path, "other\n"))
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "other\n", string(content))
}
