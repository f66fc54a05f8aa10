package sqlerr_test

import (
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/treenode"
)

func ExampleDidYouMean() {
	fmt.Println(sqlerr.New("UNRESOLVED_COLUMN.WITH_SUGGESTION", "there is no column salry%s",
		sqlerr.DidYouMean("salry", []string{"emp.id", "emp.salary"})))
	// Output: [UNRESOLVED_COLUMN.WITH_SUGGESTION] there is no column salry; did you mean emp.salary or emp.id?
}

func TestClassAndCauseSurviveWrapping(t *testing.T) {
	err := fmt.Errorf("in a rule: %w", sqlerr.New("FAILED_READ_FILE", "reading: %w", io.EOF))
	assert.Equal(t, "FAILED_READ_FILE", sqlerr.ClassOf(err))
	require.ErrorIs(t, err, io.EOF)
	assert.Empty(t, sqlerr.ClassOf(io.EOF))
}

func TestLocateKeepsTheFirstPosition(t *testing.T) {
	inner, outer := treenode.Origin{Line: 2, Column: 3}, treenode.Origin{Line: 1, Column: 1}
	shared := sqlerr.New("DIVIDE_BY_ZERO", "zero")
	var located *sqlerr.Error
	require.ErrorAs(t, sqlerr.Locate(sqlerr.Locate(shared, inner), outer), &located)
	assert.Equal(t, inner, located.Origin)
	assert.True(t, shared.Origin.IsZero(), "the error that was passed in must not change")
	assert.Equal(t, io.EOF, sqlerr.Locate(io.EOF, outer))
	assert.NoError(t, sqlerr.Locate(nil, outer))
}

func TestNearest(t *testing.T) {
	assert.Equal(t, []string{"NAME", "game", "id"}, sqlerr.Nearest("name", []string{"id", "game", "NAME", "id"}))
	assert.Equal(t, []string{"b.id", "a.id"}, sqlerr.Nearest("b.idd", []string{"a.id", "b.id"}), "a written qualifier counts")
	assert.Len(t, sqlerr.Nearest("x", []string{"a", "b", "c", "d", "e", "f"}), 5)
	assert.Empty(t, sqlerr.DidYouMean("x", nil))
}
