package analysis_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/analysis"
	"github.com/treekit/treekit/catalyst/catalog"
	"github.com/treekit/treekit/catalyst/conf"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/parser"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

const fruitScript = `
	CREATE TABLE fruit (id INT, name STRING, price INT);
	INSERT INTO fruit VALUES (1, 'apple', 3), (2, 'pear', 5);
	CREATE TABLE basket (id INT, owner STRING)`

func TestMessagesSuggestNames(t *testing.T) {
	t.Parallel()
	session := sessionWith(t, fruitScript)
	for sql, want := range map[string]string{
		"SELECT nam FROM fruit":                        "did you mean name, ",
		"SELECT f.prize FROM fruit f":                  "did you mean f.price, ",
		"SELECT idd FROM fruit f, basket b":            "did you mean f.id, b.id, ",
		"SELECT id FROM fruit f, basket b":             "could mean f.id or b.id",
		"SELECT * FROM friut":                          "fruit",
		"SELECT fruits.* FROM basket, fruit":           "did you mean fruit or basket?",
		"SELECT 1 FROM fruit JOIN basket USING (name)": "the right side of the join has no column `name`",
	} {
		assert.Contains(t, failure(t, session, sql).Message, want, sql)
	}
}

func TestUncoveredFeaturesAreNamed(t *testing.T) {
	t.Parallel()
	session := sessionWith(t, fruitScript)
	for sql, want := range map[string]string{
		"SELECT * FROM collations()":  "collations",
		"SELECT _metadata FROM fruit": "_metadata",
	} {
		fault := failure(t, session, sql)
		assert.Equal(t, "UNSUPPORTED_FEATURE", fault.Class, sql)
		assert.Contains(t, fault.Message, want)
	}
}

func TestRefusesWhatCouldNotRunRight(t *testing.T) {
	t.Parallel()
	session := sessionWith(t, fruitScript)
	for sql, class := range map[string]string{
		"SELECT count(*) FROM fruit GROUP BY row_number()": "WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE",
		// Spark adds b.id below the DISTINCT, which then keeps rows that differ only in it.
		"SELECT DISTINCT name FROM fruit JOIN basket b USING (id) ORDER BY b.id": "UNRESOLVED_COLUMN.WITH_SUGGESTION",
	} {
		assert.Equal(t, class, failure(t, session, sql).Class, sql)
	}
}

func TestCaseSensitiveNames(t *testing.T) {
	t.Parallel()
	session := sessionWith(t, fruitScript)
	const sql = "SELECT a FROM (SELECT id AS a, price AS A FROM fruit) ORDER BY 1"
	assert.Equal(t, "AMBIGUOUS_REFERENCE", failure(t, session, sql).Class)

	require.NoError(t, session.Set("spark.sql.caseSensitive", "true"))
	assert.Equal(t, []string{"1", "2"}, rowsOf(t, session, mustAnalyze(t, session, sql)))
}

func TestViewFollowsItsTable(t *testing.T) {
	t.Parallel()
	session := sessionWith(t, fruitScript+"; CREATE VIEW v AS SELECT * FROM basket; DROP TABLE basket")
	assert.Equal(t, "TABLE_OR_VIEW_NOT_FOUND", failure(t, session, "SELECT * FROM v").Class)

	require.NoError(t, session.Exec(t.Context(), "CREATE TABLE basket (id INT)"))
	assert.Equal(t, "INCOMPATIBLE_VIEW_SCHEMA_CHANGE", failure(t, session, "SELECT * FROM v").Class)

	require.NoError(t, session.Exec(t.Context(), "DROP TABLE basket; CREATE TABLE basket (owner STRING, size INT, id BIGINT)"))
	assert.Equal(t, "struct<id:int,owner:string>", expressions.SchemaOf(mustAnalyze(t, session, "SELECT * FROM v").Output()).String())
}

// A plan built in Go may use one analyzed subtree twice, aliases and all, which SQL never does.
func TestSelfJoinOfAnAnalyzedPlan(t *testing.T) {
	t.Parallel()
	session := sessionWith(t, fruitScript)
	for _, sql := range []string{
		"SELECT price + 1 AS n FROM fruit",
		"SELECT max(price) + 1 AS n FROM fruit GROUP BY id",
		"SELECT sum(price) OVER (PARTITION BY id) + 1 AS n FROM fruit",
		"SELECT price + 1 AS n FROM fruit GROUP BY GROUPING SETS ((price))",
	} {
		side := mustAnalyze(t, session, sql)
		join := &plans.Join{
			Left:      &plans.SubqueryAlias{Name: "l", Child: side},
			Right:     &plans.SubqueryAlias{Name: "r", Child: side},
			JoinType:  plans.Inner,
			Condition: expressions.NewLessThan(expressions.NewUnresolvedAttribute("l", "n"), expressions.NewUnresolvedAttribute("r", "n")),
		}
		assert.Equal(t, []string{"4\t6"}, rowsOf(t, session, join), sql)
	}
}

// Each query copies the union's columns in the very pass that resolves its first branch.
func TestUnionThatRepeatsAColumn(t *testing.T) {
	t.Parallel()
	session := sessionWith(t, fruitScript)
	const union = "SELECT id, id, abs(price) AS p FROM fruit WHERE id = 1 UNION ALL SELECT 7, 8, 9"
	for _, sql := range []string{
		"WITH u AS (" + union + ") SELECT * FROM u",
		"SELECT x, y, z FROM (" + union + ") AS u(x, y, z)",
		"SELECT u.* FROM (" + union + ") u NATURAL JOIN (SELECT 0 AS other)",
	} {
		assert.ElementsMatch(t, []string{"1\t1\t3", "7\t8\t9"}, rowsOf(t, session, mustAnalyze(t, session, sql)), sql)
	}
}

func TestNewInstanceSharesNoColumn(t *testing.T) {
	t.Parallel()
	plan := mustAnalyze(t, sessionWith(t, fruitScript),
		"SELECT id, upper(name) FROM fruit f WHERE EXISTS (SELECT 1 FROM basket WHERE id = f.id)")
	other := analysis.NewInstance(plan)
	assert.False(t, plans.OutputSet(plan).Intersects(plans.OutputSet(other)))
	assert.True(t, plans.SameResult(plan, other))
	assert.NoError(t, analysis.CheckAnalysis(catalog.Scope{}, other))
}

func TestEachRandomFunctionGetsItsOwnSeed(t *testing.T) {
	t.Parallel()
	session := catalyst.NewSession()
	plan := mustAnalyze(t, session, "SELECT rand() = rand(), uuid()")
	first := rowsOf(t, session, plan)
	assert.True(t, strings.HasPrefix(first[0], "false\t"), first[0])
	assert.Equal(t, first, rowsOf(t, session, plan), "an analyzed plan keeps its seeds")
}

func TestUsersRules(t *testing.T) {
	t.Parallel()
	synonym := analysis.Rule{Name: "Synonym", Apply: func(run *rules.Run, plan plans.LogicalPlan) (plans.LogicalPlan, error) {
		return queryplan.TryResolveOperatorsUp(plan, func(relation *plans.UnresolvedRelation) (plans.LogicalPlan, error) {
			if relation.NameParts[0] != "produce" {
				return relation, nil
			}
			return &plans.UnresolvedRelation{NameParts: []string{"fruit"}}, nil
		}, run.Option())
	}}
	cheapOnly := analysis.Rule{Name: "CheapOnly", Apply: func(run *rules.Run, plan plans.LogicalPlan) (plans.LogicalPlan, error) {
		return queryplan.TryResolveOperatorsUp(plan, func(fruit *plans.Relation) (plans.LogicalPlan, error) {
			return &plans.Filter{Condition: expressions.NewLessThan(fruit.Output()[2], expressions.Lit(4)), Child: fruit}, nil
		}, run.Option())
	}}
	errSorted := errors.New("no sorting")
	refuseSorts := func(plan plans.LogicalPlan) error {
		if treenode.Contains[*plans.Sort](plan) {
			return errSorted
		}
		return nil
	}
	session := sessionWith(t, fruitScript,
		catalyst.WithResolutionRules(synonym), catalyst.WithPostHocResolutionRules(cheapOnly), catalyst.WithCheckRules(refuseSorts))

	plan := mustAnalyze(t, session, "SELECT name, (SELECT count(*) FROM produce) FROM produce")
	assert.Equal(t, []string{"apple\t1"}, rowsOf(t, session, plan))
	_, err := analyze(t, session, "SELECT name FROM produce ORDER BY id")
	assert.ErrorIs(t, err, errSorted)
}

func TestCancellation(t *testing.T) {
	t.Parallel()
	plan, err := parser.Parse("SELECT 1 + 1")
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = analysis.Analyzer{}.Analyze(rules.NewRun(ctx), plan)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestEveryRuleIsDocumented(t *testing.T) {
	t.Parallel()
	names := map[string]bool{}
	for _, batch := range (analysis.Analyzer{}).Batches(conf.Default()) {
		for _, rule := range batch.Rules {
			assert.True(t, strings.HasSuffix(rule.Doc, "."), rule.Name)
			assert.False(t, names[rule.Name], "%s stands twice", rule.Name)
			names[rule.Name] = true
		}
	}
}
