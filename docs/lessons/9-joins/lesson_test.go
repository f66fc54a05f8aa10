package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/docs/lessons/internal/lesson"
	"github.com/treekit/treekit/docs/lessons/internal/lessontest"
	"github.com/treekit/treekit/treenode"
)

func TestOutput(t *testing.T) { lessontest.CheckOutput(t, main) }

func TestExercise(t *testing.T) {
	execution := lesson.Query(lesson.Session(), query())
	assert.True(t, treenode.Contains[*physical.ShuffledHashJoin](lesson.Must(execution.ExecutedPlan())), lesson.Must(execution.Explain()))
	assert.Len(t, lesson.Must(execution.Collect()), 3)
}
