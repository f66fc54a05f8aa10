// Package lessons checks that there is something to do in each exercise.
package lessons

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryExerciseCompilesAndFailsUntilItIsSolved(t *testing.T) {
	exercises, err := filepath.Glob("*/exercise.go")
	require.NoError(t, err)
	out, err := exec.CommandContext(t.Context(), "go", "test", "-tags", "exercise", "-run", "TestExercise", "./...").CombinedOutput()
	require.Error(t, err)
	assert.Equal(t, len(exercises), strings.Count(string(out), "--- FAIL: TestExercise "), string(out))
}
