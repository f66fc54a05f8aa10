package builtin_test

import (
	"iter"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/builtin"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/corpus"
)

func definitions() iter.Seq[*function.Definition] {
	return func(yield func(*function.Definition) bool) {
		for _, topic := range builtin.Topics() {
			for _, d := range topic.Functions {
				if !yield(d) {
					return
				}
			}
		}
	}
}

func newSession(t testing.TB) *catalyst.Session {
	t.Helper()
	session := catalyst.NewSession(catalyst.WithChecks())
	_, err := session.SQL(t.Context(), "SET spark.sql.session.timeZone = UTC")
	require.NoError(t, err)
	return session
}

// answer returns a query's rows as spark-sql prints them.
func answer(t testing.TB, session *catalyst.Session, sql string) (string, error) {
	t.Helper()
	query, err := session.SQL(t.Context(), sql)
	if err != nil {
		return "", err
	}
	lines, err := corpus.Lines(query)
	return strings.Join(lines, "\n"), err
}

func TestDefinitionsAreWhole(t *testing.T) {
	seen := map[string]bool{}
	for d := range definitions() {
		require.NoError(t, d.Validate())
		assert.NotEmpty(t, d.Signature, d.Name)
		assert.True(t, strings.HasSuffix(d.Doc, "."), "%s needs a sentence for its Doc", d.Name)
		assert.NotEmpty(t, d.Examples, d.Name)
		for _, name := range append([]string{d.Name}, d.Aliases...) {
			assert.False(t, seen[name], "%s is defined twice", name)
			assert.Equal(t, strings.ToLower(name), name)
			seen[name] = true
		}
	}
}

func TestExamples(t *testing.T) {
	session := newSession(t)
	for d := range definitions() {
		t.Run(d.Name, func(t *testing.T) {
			for _, example := range d.Examples {
				got, err := answer(t, session, "SELECT "+example[0])
				require.NoError(t, err, example[0])
				assert.Equal(t, example[1], got, example[0])
			}
		})
	}
}
