package analysis_test

import (
	"context"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/analysis"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/corpus"
	"github.com/treekit/treekit/catalyst/parser"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

// word matches what edit may replace: a name, a number or a star.
var word = regexp.MustCompile(`[\w.]+|\*`)

// replacements mostly keep a query grammatical, which changed bytes seldom do, so that it gets past
// the parser.
var replacements = []string{
	"id", "a", "b", "name", "dept_id", "salary", "hired", "active", "e.id", "d.id", "x", "s", "1", "2", "NULL", "'a'", "*", "e.*",
	"ALL", "emp", "dept", "pairs", "t", "active_emp", "range(2)", "max", "count", "grouping", "rank", "nvl", "lag",
	"count(*)", "sum(id)", "grouping_id()", "rand()", "current_date", "row_number()", "(id + 1L)", "nullif(a, 1)", "1 AS x, x",
	"rank() OVER (ORDER BY id)", "sum(id) OVER ()", "max(a) OVER w", "ROLLUP(a, id)", "CUBE(1)", "GROUPING SETS (())",
	"(SELECT id)", "(SELECT max(a) FROM pairs WHERE b = id)", "(SELECT max(e.id))", "EXISTS (SELECT * FROM t)", "id IN (SELECT 1, 2)",
	"(SELECT a, a FROM pairs UNION SELECT 1, 2L)", "(WITH t AS (SELECT * FROM emp) SELECT id FROM t)", "emp NATURAL JOIN dept",
}

// edit reads each pair of bytes as the position of a word and its replacement.
func edit(sql string, edits []byte) string {
	for pair := range slices.Chunk(edits[:len(edits)&^1], 2) {
		if words := word.FindAllStringIndex(sql, -1); len(words) > 0 {
			span := words[int(pair[0])%len(words)]
			sql = sql[:span[0]] + replacements[int(pair[1])%len(replacements)] + sql[span[1]:]
		}
	}
	return sql
}

// checkOutcome demands a resolved plan, or else an error that blames the query.
func checkOutcome(t *testing.T, analyzer analysis.Analyzer, sql string) {
	t.Helper()
	plan, err := parser.Parse(sql)
	if _, command := plan.(plans.Command); err != nil || command {
		return
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if plan, err = analyzer.Analyze(rules.NewRun(ctx), plan); err != nil {
		assert.NotContains(t, []string{"", "INTERNAL_ERROR"}, sqlerr.ClassOf(err), "%s\n%v", sql, err)
		return
	}
	assert.True(t, plans.Resolved(plan), sql)
	for operator := range treenode.All[plans.LogicalPlan](plan, queryplan.WithSubqueries[expressions.Expression]()) {
		assert.True(t, plans.MissingInput(operator).IsEmpty(), sql)
	}
}

func basicsAnalyzer(t testing.TB) analysis.Analyzer {
	return analysis.Analyzer{Scope: corpus.Basics(t, catalyst.WithoutFileAccess()).Catalogs().Scope()}
}

func FuzzAnalyze(f *testing.F) {
	analyzer := basicsAnalyzer(f)
	for i, c := range recordedCases(f) {
		f.Add(c.sql, []byte{byte(i), byte(i / 3)})
	}
	f.Fuzz(func(t *testing.T, sql string, edits []byte) {
		checkOutcome(t, analyzer, edit(sql, edits[:min(len(edits), 16)]))
	})
}

func TestEditedQueries(t *testing.T) {
	t.Parallel()
	analyzer, random := basicsAnalyzer(t), rand.NewChaCha8([32]byte{})
	for _, c := range recordedCases(t) {
		for round := range 20 {
			edits := make([]byte, 2+round%2*2)
			_, _ = random.Read(edits)
			checkOutcome(t, analyzer, edit(c.sql, edits))
		}
	}
}
