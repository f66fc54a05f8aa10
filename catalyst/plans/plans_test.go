package plans_test

import (
	"fmt"
	"math"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

type attribute = expressions.AttributeReference

// relation has three rows, and an INT NOT NULL column for each name.
func relation(names ...string) *plans.LocalRelation {
	r := &plans.LocalRelation{Rows: make([]types.Row, 3)}
	for _, name := range names {
		r.Attributes = append(r.Attributes, expressions.NewAttribute(name, types.Integer, false))
	}
	return r
}

func line(plan plans.LogicalPlan, maxFields int) string {
	return regexp.MustCompile(`#\d+`).ReplaceAllString(plans.SimpleString(plan, maxFields), "")
}

func TestSimpleString(t *testing.T) {
	r, other := relation("a", "b", "c"), relation("x")
	flag := expressions.NewAttribute("flag", types.Boolean, true)
	for want, plan := range map[string]plans.LogicalPlan{
		"Project [a, b, ... 1 more fields]": plans.NewProject(r.Attributes, r),
		"Project":                           &plans.Project{Child: r},
		"!Filter flag: boolean":             &plans.Filter{Condition: flag, Child: r},
		"'Filter 'flag":                     &plans.Filter{Condition: expressions.NewUnresolvedAttribute("flag"), Child: r},
		"'Join Inner":                       &plans.Join{Left: r, Right: r, JoinType: plans.Inner},
		"LocalRelation <empty>, [x]":        &plans.LocalRelation{Attributes: other.Attributes},
		"Join ExistenceJoin(flag), rightHint=(strategy=merge)": &plans.Join{
			Left: r, Right: other, JoinType: plans.ExistenceJoin{Exists: flag},
			Hint: plans.JoinHint{Right: plans.HintInfo{Strategy: plans.ShuffleMerge}},
		},
	} {
		assert.Equal(t, want, line(plan, 2))
	}
}

func TestOuterJoinsMakeTheOtherSideNullable(t *testing.T) {
	for joinType, want := range map[plans.JoinKind][]bool{
		plans.Inner: {false, false}, plans.LeftOuter: {false, true}, plans.RightOuter: {true, false},
		plans.FullOuter: {true, true}, plans.LeftSingle: {false, true}, plans.LeftAnti: {false},
	} {
		var nullable []bool
		for _, column := range (&plans.Join{Left: relation("a"), Right: relation("b"), JoinType: joinType}).Output() {
			nullable = append(nullable, column.IsNullable)
		}
		assert.Equal(t, want, nullable, joinType)
	}
}

func TestMaxRows(t *testing.T) {
	const unknown = -1
	three, none, huge := relation("a"), &plans.LocalRelation{}, plans.NewRange(0, math.MaxInt64, 1, 0)
	for _, c := range []struct {
		plan plans.LogicalPlan
		want int64
	}{
		{plans.NewRange(10, 0, -3, 0), 4},
		{plans.NewRange(math.MinInt64, math.MaxInt64, 1, 0), unknown},
		{&plans.Aggregate{Child: none}, 1},
		{&plans.Offset{Offset: expressions.Lit(5), Child: three}, 0},
		{&plans.LocalLimit{Limit: expressions.Lit(1), Child: three}, unknown},
		{&plans.Join{Left: three, Right: none, JoinType: plans.LeftOuter}, 3},
		{&plans.Join{Left: three, Right: huge, JoinType: plans.Inner}, unknown},
		{&plans.Union{Children: []plans.LogicalPlan{three, three}}, 6},
		{&plans.Union{Children: []plans.LogicalPlan{three, huge}}, unknown},
	} {
		rows, known := plans.MaxRows(c.plan)
		if !known {
			rows = unknown
		}
		assert.Equal(t, c.want, rows, plans.String(c.plan))
	}
}

// correlated is SELECT column + 1 AS name FROM t WHERE EXISTS (SELECT * FROM u WHERE x = t.a).
func correlated(name string, column int) plans.LogicalPlan {
	t, u := relation("a", "b"), relation("x")
	match := expressions.NewEqualTo(u.Attributes[0], &expressions.OuterReference{Attribute: t.Attributes[0]})
	exists := &plans.Exists{Subquery: plans.NewSubquery(&plans.Filter{Condition: match, Child: u})}
	exists.OuterAttrs = []expressions.Expression{t.Attributes[0]}
	item := expressions.NewAlias(expressions.NewAdd(t.Attributes[column], expressions.Lit(1)), name)
	return plans.NewProject([]*expressions.Alias{item}, &plans.Filter{Condition: exists, Child: t})
}

func TestSameResultSeesThroughNamesAndIDs(t *testing.T) {
	assert.True(t, plans.SameResult[plans.LogicalPlan](correlated("m", 0), &plans.SubqueryAlias{Name: "s", Child: correlated("n", 0)}))
	assert.False(t, plans.SameResult(correlated("m", 0), correlated("m", 1)))
}

func TestTransformUpWithNewOutputReachesParentsAndSubqueries(t *testing.T) {
	before := correlated("m", 0)
	after, err := plans.TransformUpWithNewOutput(before, func(r *plans.LocalRelation) (plans.LogicalPlan, plans.Renames, error) {
		fresh := r.NewInstance()
		return fresh, expressions.ZipAttributes(r.Output(), fresh.Output()), nil
	})
	require.NoError(t, err)

	old := treenode.CollectLeaves(before)[0].Output()[0]
	assert.NotContains(t, plans.String(after), fmt.Sprintf("a#%d", old.ID))
	assert.NotContains(t, plans.String(after), "!")
	assert.True(t, plans.SameResult(before, after))
}

func TestInlineTableWidensEachColumn(t *testing.T) {
	table, err := plans.EvaluateInlineTable(&plans.UnresolvedInlineTable{
		Names: []string{"n"},
		Rows:  [][]expressions.Expression{{expressions.Lit(1)}, {expressions.Null(types.Null)}, {expressions.Lit(2.5)}},
	}, expressions.Env{})
	require.NoError(t, err)
	assert.Equal(t, []types.Row{{1.0}, {nil}, {2.5}}, table.Rows)
	assert.True(t, table.Attributes[0].IsNullable)
}

// Sample is an operator of the user's own. It prints, and takes part in rewrites, with no more than this.
type Sample struct {
	plans.Node
	Fraction float64
	Child    plans.LogicalPlan
}

func (s *Sample) Output() []*attribute { return s.Child.Output() }

func ExampleNode() {
	fmt.Print(plans.String(&Sample{Fraction: 0.5, Child: plans.NewRange(0, 10, 1, 0)}))
	// Output:
	// Sample 0.5
	// +- Range (0, 10, step=1)
}
