package builtin_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/parser"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/treenode"
)

var edgeQueries = flag.String("edges", "", "write the queries of TestExamplesAtTheEdges to this file, to ask Spark")

var edgeValues = []string{
	"NULL", "0", "-1", "2147483647", "-2147483648", "9223372036854775807L", "-9223372036854775808L", "1.5", "double('NaN')", "-1e308",
	"''", "'é'", "'7'", "X'FF'", "true", "DATE '0001-01-01'", "TIMESTAMP_NTZ '9999-12-31 23:59:59'", "INTERVAL '-1' DAY", "INTERVAL '1' MONTH",
	"array()", "array(NULL, 1)", "array(array('a'))", "map()", "map('a', NULL)", "struct(1)",
}

// atTheEdges returns a function's first example with each of its arguments replaced by each edge value.
func atTheEdges(t *testing.T, d *function.Definition) (queries []string) {
	t.Helper()
	plan, err := parser.Parse("SELECT " + d.Examples[0][0])
	require.NoError(t, err)
	call, found := treenode.Find(plan, func(call *expressions.UnresolvedFunction) bool {
		return call.NameParts[0] == d.Name || slices.Contains(d.Aliases, call.NameParts[0])
	})
	if !found { // The example has a syntax of its own.
		return nil
	}
	for i := range call.Args {
		for _, text := range edgeValues {
			changed := treenode.Copy(call)
			changed.Args = slices.Clone(call.Args)
			changed.Args[i], err = parser.ParseExpression(text)
			require.NoError(t, err)
			sql, err := parser.Format(treenode.TransformUp(plan, func(other *expressions.UnresolvedFunction) *expressions.UnresolvedFunction {
				if other == call {
					return changed
				}
				return other
			}))
			if err == nil { // SQL has no way to write, for one, a number as the unit of timestampadd.
				queries = append(queries, sql)
			}
		}
	}
	return queries
}

// Whatever its arguments, a function gives a typed error or a value. Check mode holds the value to the
// type and the nullability that the definition states, and the memory limit makes a huge one an error.
func TestExamplesAtTheEdges(t *testing.T) {
	session := newSession(t)
	_, err := session.SQL(t.Context(), "SET spark.driver.memory = 8m")
	require.NoError(t, err)
	var all strings.Builder
	for d := range definitions() {
		t.Run(d.Name, func(t *testing.T) {
			for _, sql := range atTheEdges(t, d) {
				fmt.Fprintf(&all, "%s;\n", sql)
				if _, err := answer(t, session, sql); err != nil {
					assert.NotContains(t, []string{"", "INTERNAL_ERROR"}, sqlerr.ClassOf(err), "%s: %v", sql, err)
				}
			}
		})
	}
	if *edgeQueries != "" {
		require.NoError(t, os.WriteFile(*edgeQueries, []byte(all.String()), 0o600))
	}
}
