package rulebook

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/internal/fruit"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/rules/trace"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/treenode"
)

func TestEachExampleFiresItsRule(t *testing.T) {
	all := Rules()
	faults := map[string]string{"LookupFunctions": "UNRESOLVED_ROUTINE", "RemoveTempResolvedColumn": "UNRESOLVED_COLUMN.WITH_SUGGESTION"}
	for _, rule := range all {
		t.Run(rule.Phase+"/"+rule.Name, func(t *testing.T) {
			assert.True(t, strings.HasSuffix(rule.Doc, "."), "a rule has a sentence of Doc")
			shown, err := rule.Demonstrate(t.Context())
			require.NoError(t, err, "see examples.sql")
			assert.Equal(t, faults[rule.Name], sqlerr.ClassOf(shown.Failure))
			if rule.Name == "LookupFunctions" { // It only checks.
				return
			}
			require.Len(t, shown.Steps, 1)
			if !rule.IsStrategy {
				assert.Equal(t, rule.Name, shown.Steps[0].Rule)
			}
			require.NoError(t, shown.WriteText(t.Output(), trace.Plain))
		})
	}
	assert.Equal(t, len(all), strings.Count("\n"+examples, "\n-- "), "every example belongs to a rule")
}

// A rule that drops its Run cannot be cancelled, checked or counted. Its counts then stay zero.
func TestEachRulePassesItsRunToATraversal(t *testing.T) {
	counted := map[string]bool{} // of the rules that changed a plan
	for _, rule := range Rules() {
		if rule.IsStrategy || rule.Example() == "" {
			continue
		}
		session, tracker := catalyst.NewSession(), &rules.Tracker{CountNodes: true}
		require.NoError(t, fruit.Load(t.Context(), session))
		for statement, err := range session.ParseScript("example", rule.Example()) {
			require.NoError(t, err)
			q := session.ExecutePlan(t.Context(), statement, rules.WithTracker(tracker))
			_, _ = q.ExecutedPlan() // the examples of rules that report faults fail
			_ = q.Start()
		}
		for _, ran := range tracker.Rules() {
			if ran.EffectiveRuns > 0 {
				counted[ran.Rule] = counted[ran.Rule] || ran.Counts != treenode.Counts{}
			}
		}
	}
	require.NotEmpty(t, counted)
	for name, passesRun := range counted {
		assert.True(t, passesRun, "%s must pass run.Option() to its traversals", name)
	}
}

func TestFind(t *testing.T) {
	assert.Len(t, Find("removeredundantsorts"), 2, "the optimizer's and the planner's")
	assert.Empty(t, Find("Nothing"))

	found := Find("org.apache.spark.sql.catalyst.optimizer.ColumnPruning")
	require.Len(t, found, 1)
	assert.True(t, found[0].Excludable())
	assert.Greater(t, len(found[0].Batches()), 1)
	assert.False(t, Find("ResolveRelations")[0].Excludable())
}
