package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/docs/lessons/internal/lessontest"
	"github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/treenode/treetest"
)

func TestOutput(t *testing.T) { lessontest.CheckOutput(t, main) }

func TestExercise(t *testing.T) {
	expand := rule("Expand", func(v *arith.Var) arith.Expr { return arith.Times(v, arith.Num(1)) })
	got, err := rules.RuleExecutor[arith.Expr]{Batches: batches(expand)}.Execute(nil, tree)
	require.NoError(t, err)
	treetest.Equal(t, arith.Times(arith.Name("x"), arith.Num(1)), got)
}
