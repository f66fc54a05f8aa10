package parser_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/catalyst/parser"
)

func TestTerminated(t *testing.T) {
	for _, text := range []string{"", "-- only a comment", "SELECT 1;", "SELECT 1; -- it's done", "SELECT ';\n';", "SELECT /*+ h */ $;"} {
		assert.True(t, parser.Terminated(text), text)
	}
	for _, text := range []string{"SELECT 1", "SELECT 1 -- ;", "SELECT 'a;", "SELECT `a;", "SELECT 1; /* ;", "SELECT 1; SELECT"} {
		assert.False(t, parser.Terminated(text), text)
	}
}
