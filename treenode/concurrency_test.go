package treenode_test

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/fixtures/zoo"
	"github.com/treekit/treekit/treenode"
)

// fresh types are met by no other test, so that their layouts are compiled under contention.
type fresh[T any] struct {
	zoo.Pair
	More []zoo.Node
}

func TestGoroutinesShareOneTree(t *testing.T) {
	tree := zoo.NewPrivate(&fresh[int]{More: []zoo.Node{everyContainer()}}, &fresh[string]{Pair: zoo.Pair{Left: inPair(leaf("!"))}})
	id, mark, start := treenode.NewRuleID(), treenode.NewMark(), make(chan struct{})
	var (
		winner treenode.Lazy[int]
		wg     sync.WaitGroup
		wins   [16]int
	)
	for i := range wins {
		wg.Go(func() {
			<-start
			nestedRewrite := func(p *zoo.Pair) zoo.Node { return treenode.TransformDown[zoo.Node](p, upper) }
			assert.Same(t, tree, treenode.TransformUp[zoo.Node](tree, func(n zoo.Node) zoo.Node { return n }, treenode.WithRuleID(id)))
			assert.Equal(t, strings.ToUpper(alphabet)+"!", names(treenode.TransformUp(treenode.TransformUp[zoo.Node](tree, nestedRewrite), upper)))
			treenode.Foreach[zoo.Node](tree, func(p *zoo.Pair) { mark.Set(p); treenode.Copy(p) })
			wins[i] = winner.Get(treenode.Children[zoo.Node](tree)[1], func() int { return i })
		})
	}
	close(start)
	wg.Wait()
	assert.Len(t, slices.Compact(wins[:]), 1, "all got one value")
}

func TestARewrittenTreeLetsGoOfItsEarlierVersions(t *testing.T) {
	id := treenode.WithRuleID(treenode.NewRuleID())
	tree := treenode.WithOrigin(Plus(Minus(Num(1)), Name("x")), at(1))
	treenode.TransformUp(tree, keep[Expr], id)
	earlier := weak.Make(tree.(*Add))
	tree, err := treenode.Rewrite(tree, func(_ *treenode.Cursor[Expr], l *Lit) (Expr, error) { return increment(l), nil })
	require.NoError(t, err)
	runtime.GC()
	assert.Nil(t, earlier.Value())

	treenode.PatternsOf(tree)
	assigned, earlier := *tree.(*Add), weak.Make(tree.(*Add))
	treenode.TransformUp[Expr](&assigned, keep[*Lit])
	runtime.GC()
	assert.Nil(t, earlier.Value(), "a copy by assignment lets go once it is traversed")
	runtime.KeepAlive(&assigned)
}
