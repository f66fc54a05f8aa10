package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/docs/lessons/internal/lesson"
	"github.com/treekit/treekit/docs/lessons/internal/lessontest"
)

func TestOutput(t *testing.T) { lessontest.CheckOutput(t, main) }

func TestExercise(t *testing.T) {
	parsed, err := lesson.Session().ParsePlan("SELECT * FROM fruit JOIN (SELECT * FROM shop.orders) o")
	require.NoError(t, err)
	assert.Equal(t, []string{"fruit", "shop.orders"}, tables(parsed))
}
