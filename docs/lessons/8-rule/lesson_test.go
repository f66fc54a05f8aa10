package main

import (
	"testing"

	"github.com/treekit/treekit/catalyst/querytest"
	"github.com/treekit/treekit/docs/lessons/internal/lessontest"
)

func TestOutput(t *testing.T) { lessontest.CheckOutput(t, main) }

func TestExercise(t *testing.T) {
	querytest.CheckRule(t, optimizerRule(selfEquals), querytest.Seed(1))
}
