package optimizer

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/sqlerr"
)

func TestCTERules(t *testing.T) {
	const (
		plain  = "WITH w AS (SELECT a, b FROM t) "
		random = "WITH w AS (SELECT a, b, c, rand(1) AS r FROM t) "
		twice  = "SELECT r FROM w WHERE a = 1 UNION ALL SELECT r FROM w WHERE a = 2"
		whole  = "SELECT * FROM w UNION ALL SELECT * FROM w"
	)
	checkRules(t, []ruleCase{
		{rule: "InlineCTE", sql: plain + "SELECT b FROM w WHERE a IN (SELECT b FROM w)", want: "Join LeftSemi, (a = b)"},
		// The reference in a definition that nothing reads does not count.
		{rule: "InlineCTE", sql: random + ", unused AS (SELECT * FROM w) SELECT r FROM w", want: "Project [rand(1) AS r] | t"},
		{rule: "InlineCTE", sql: random + twice, idle: true},

		{rule: "PushdownPredicatesAndPruneColumnsForCTEDef", sql: random + twice, want: "((a = 1) OR (a = 2))) | Project [a, rand(1) AS r] | t"},
		{rule: "PushdownPredicatesAndPruneColumnsForCTEDef", sql: random + whole + " WHERE r > 0.5", idle: true},

		{rule: "CleanUpTempCTEInfo", sql: random + twice},
		{rule: "CleanUpTempCTEInfo", sql: random + whole, idle: true},

		{rule: "UpdateCTERelationStats", sql: random + whole},
		{rule: "UpdateCTERelationStats", sql: plain + whole, idle: true},

		{rule: "ReplaceCTERefWithRepartition", sql: random + whole, want: "Union false, false | RepartitionByExpression | Project [a, b, c, rand(1) AS r] | t"},
		{rule: "ReplaceCTERefWithRepartition", sql: plain + whole, idle: true},
	})
}

func TestInlineCTERefusesExponentialGrowth(t *testing.T) {
	sql := "WITH w0 AS (SELECT a FROM t)"
	for i := range 40 {
		sql += fmt.Sprintf(", w%d AS (TABLE w%d UNION ALL TABLE w%[2]d)", i+1, i)
	}
	_, err := InlineCTE.Apply(rules.NewRun(t.Context()), analyzed(t, sql+" TABLE w40"))
	assert.Equal(t, "UNSUPPORTED_FEATURE", sqlerr.ClassOf(err))
}
