package optimizer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/analysis"
	"github.com/treekit/treekit/catalyst/catalog"
	"github.com/treekit/treekit/catalyst/conf"
	"github.com/treekit/treekit/catalyst/connector/memory"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/parser"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// ruleCase is a query in whose optimization a rule must take effect, or if idle must not.
type ruleCase struct {
	rule, sql string
	// want is part of the optimized plan, as outline writes it.
	want string
	idle bool
	// alone runs the rule once, with no other after Finish Analysis.
	alone bool
}

func checkRules(t *testing.T, cases []ruleCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.rule, func(t *testing.T) {
			executor := New().Executor(testSettings())
			if c.alone {
				executor.Batches = []Batch{executor.Batches[0], {Name: "Alone", Rules: []Rule{ruleNamed(t, c.rule)}, NotIdempotent: true}}
			}
			plan, fired := execute(t, executor, testSettings(), c.sql)
			assert.Equal(t, !c.idle, slices.Contains(fired, c.rule), "%s\ngave\n%s\nby %v", c.sql, plans.String(plan), fired)
			assert.Contains(t, outline(plan), c.want, c.sql)
		})
	}
}

func ruleNamed(t *testing.T, name string) Rule {
	for _, batch := range New().Batches() {
		for _, rule := range batch.Rules {
			if rule.Name == name {
				return rule
			}
		}
	}
	require.FailNow(t, "no batch has the rule "+name)
	return Rule{}
}

// execute optimizes a query in check mode, and returns the names of the rules that changed it.
func execute(t *testing.T, executor *rules.RuleExecutor[logicalPlan], settings *conf.Conf, sql string) (logicalPlan, []string) {
	t.Helper()
	var tracker rules.Tracker
	executor.Validate = validateRewrite
	run := conf.Key.With(rules.NewRun(t.Context(), rules.WithChecks(), rules.WithTracker(&tracker)), settings)
	plan, err := executor.Execute(run, analyzed(t, sql))
	require.NoError(t, err, sql)
	return plan, lists.Map(tracker.Changes(), func(c rules.Change) string { return c.Rule })
}

// validateRewrite holds every rule to keeping the result's types, and to reading only columns that exist.
func validateRewrite(before, after logicalPlan) error {
	if !slices.EqualFunc(before.Output(), after.Output(), func(a, b *attribute) bool { return types.SameType(a.Type, b.Type) }) {
		return fmt.Errorf("the result's types changed:\n%s", plans.String(after))
	}
	if treenode.Exists(after, func(p logicalPlan) bool { return !plans.MissingInput(p).IsEmpty() }) {
		return fmt.Errorf("an operator reads a column that no input gives:\n%s", plans.String(after))
	}
	return nil
}

func testSettings() *conf.Conf {
	settings := *conf.Default()
	settings.TimeZone = time.UTC
	return &settings
}

func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

var testScope = sync.OnceValue(func() catalog.Scope {
	manager := catalog.NewCatalogManager(nil)
	create := func(name string, entry catalog.Entry) {
		entry.Name = []string{"spark_catalog", "default", name}
		must(0, manager.SessionCatalog().Create("default", name, entry, catalog.Fail))
	}
	for name, columns := range map[string]string{
		"t": "a INT, b INT, c STRING, d DOUBLE, m DECIMAL(7,2)",
		"u": "a INT, x INT, y STRING",
		"v": "a INT, z BIGINT",
	} {
		create(name, catalog.Entry{Table: must(memory.NewTable(must(parser.ParseSchema(columns))))})
	}
	create("names", catalog.Entry{View: &catalog.View{
		Parse:        func() (logicalPlan, error) { return parser.Parse("SELECT c FROM t") },
		Schema:       must(parser.ParseSchema("c STRING")),
		QueryColumns: []string{"c"},
		Scope:        manager.Scope(),
	}})
	return manager.Scope()
})

func analyzed(t testing.TB, sql string) logicalPlan {
	t.Helper()
	plan, err := parser.Parse(sql)
	require.NoError(t, err, sql)
	plan, err = analysis.Analyzer{Scope: testScope()}.Analyze(conf.Key.With(rules.NewRun(t.Context()), testSettings()), plan)
	require.NoError(t, err, sql)
	return plan
}

var (
	idText       = regexp.MustCompile(`#\d+L?`)
	relationText = regexp.MustCompile(`Relation spark_catalog\.default\.(\w+)\[.*`)
	branchText   = regexp.MustCompile(`\n[ :]*[+:]- `)
)

// outline writes a plan on one line, top down, without ids: Project [b] | Filter (a > 1) | t.
func outline(plan logicalPlan) string {
	text := idText.ReplaceAllString(strings.TrimSpace(plans.String(plan)), "")
	return branchText.ReplaceAllString(relationText.ReplaceAllString(text, "$1"), " | ")
}
