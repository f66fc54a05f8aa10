package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/docs/lessons/internal/lessontest"
	"github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/treenode/treetest"
)

func TestOutput(t *testing.T) { lessontest.CheckOutput(t, main) }

func TestExercise(t *testing.T) {
	one, x := arith.Num(1), arith.Name("x")
	for _, build := range []func(left, right arith.Expr) arith.Expr{arith.Plus, arith.Times} {
		got, err := swapped(build(one, x))
		require.NoError(t, err)
		treetest.Equal(t, build(x, one), got)
	}
}
