package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/docs/lessons/internal/lessontest"
	"github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/treenode"
)

func TestOutput(t *testing.T) { lessontest.CheckOutput(t, main) }

func TestExercise(t *testing.T) {
	zero, x := arith.Num(0), arith.Name("x")
	toZero := func(e arith.Expr) (arith.Expr, error) {
		if treenode.FastEquals(e, arith.Times(x, zero)) || treenode.FastEquals(e, arith.Minus(zero)) {
			return zero, nil
		}
		return e, nil
	}
	var counts treenode.Counts
	tree := arith.Total(arith.Times(x, zero), arith.Minus(zero), arith.Times(x, x), arith.Balanced(4))
	_, err := treenode.TryTransformUp(tree, toZero, treenode.WithPruning(worthVisiting), treenode.WithCounts(&counts), treenode.WithChecks())
	require.NoError(t, err)
	assert.Equal(t, 3, counts.Visited)
}
