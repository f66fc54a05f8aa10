package main

import (
	"testing"

	"github.com/treekit/treekit/docs/lessons/internal/lessontest"
	"github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/treenode/treetest"
)

func TestOutput(t *testing.T) { lessontest.CheckOutput(t, main) }

func TestExercise(t *testing.T) {
	a, b, c := arith.Name("a"), arith.Name("b"), arith.Name("c")
	want := arith.Plus(arith.Plus(arith.Minus(a), arith.Minus(b)), arith.Minus(c))
	treetest.Equal(t, want, pushNegations(arith.Minus(arith.Plus(arith.Plus(a, b), c))))
}
