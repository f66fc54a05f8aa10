package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/docs/lessons/internal/lesson"
	"github.com/treekit/treekit/docs/lessons/internal/lessontest"
)

func TestOutput(t *testing.T) { lessontest.CheckOutput(t, main) }

func TestExercise(t *testing.T) {
	session := lesson.Session()
	require.NoError(t, register(session))
	query, err := session.SQL(t.Context(), "SELECT initial(name) FROM fruit ORDER BY id")
	require.NoError(t, err)
	assert.Equal(t, []types.Row{{"a"}, {"p"}, {"b"}}, lesson.Must(query.Collect()))
}
