package stats_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/catalyst/conf"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/plans/stats"
	"github.com/treekit/treekit/catalyst/types"
)

// table has an int and a string, so its rows count as 8 + 4 + 20 bytes.
type table struct {
	plans.Node
	Columns []*expressions.AttributeReference
	Bytes   float64
}

func newTable(bytes float64) *table {
	return &table{Bytes: bytes, Columns: []*expressions.AttributeReference{
		expressions.NewAttribute("id", types.Integer, true), expressions.NewAttribute("name", types.String, true),
	}}
}

func (t *table) Output() []*expressions.AttributeReference { return t.Columns }
func (t *table) Statistics() stats.Statistics              { return stats.Statistics{SizeInBytes: t.Bytes} }

type unknownLeaf struct{ plans.Node }

func (*unknownLeaf) Output() []*expressions.AttributeReference { return nil }

func join(joinType plans.JoinType, left, right plans.LogicalPlan) *plans.Join {
	return &plans.Join{Left: left, Right: right, JoinType: joinType, Condition: expressions.NewEqualTo(left.Output()[0], right.Output()[0])}
}

func TestSizeInBytes(t *testing.T) {
	a, b := newTable(3200), newTable(64)
	ids := a.Columns[:1]
	grouped := &plans.Aggregate{GroupingExpressions: expressions.List(ids), AggregateExpressions: expressions.Named(ids), Child: a}
	renamed := plans.NewProject([]*expressions.Alias{expressions.NewAlias(ids[0], "k")}, grouped)
	for name, c := range map[string]struct {
		plan plans.LogicalPlan
		want float64
	}{
		"a projection scales by the width":     {plans.NewProject(ids, a), 1200},
		"a filter removes nothing":             {&plans.Filter{Condition: expressions.Lit(false), Child: a}, 3200},
		"nothing shrinks to zero":              {plans.NewProject(ids, newTable(1)), 1},
		"a global aggregate has one row":       {&plans.Aggregate{Child: a}, 8},
		"a limit counts rows":                  {plans.NewLimit(expressions.Lit(5), a), 160},
		"a limit does not add rows":            {plans.NewLimit(expressions.Lit(50), plans.NewRange(0, 3, 1, 0)), 48},
		"a join multiplies":                    {join(plans.Inner, a, b), 3200 * 64},
		"a join on a key adds":                 {join(plans.LeftOuter, b, grouped), 1200 + 64},
		"a key survives an alias":              {join(plans.Inner, b, renamed), 1200 + 64},
		"a semi join is as large as its left":  {join(plans.LeftSemi, b, a), 64},
		"a union adds":                         {&plans.Union{Children: []plans.LogicalPlan{a, b}}, 3264},
		"an unknown leaf is too large for all": {&unknownLeaf{}, math.MaxInt64},
	} {
		assert.InDelta(t, c.want, stats.SizeInBytes(c.plan), 0, name)
	}
}

func TestOnlyASideWhoseUnmatchedRowsDoNotMatterIsBroadcast(t *testing.T) {
	small, large := newTable(100), newTable(1e9)
	for joinType, want := range map[plans.JoinType][2]bool{
		plans.Inner: {true, true}, plans.LeftOuter: {false, true}, plans.RightOuter: {true, false},
		plans.FullOuter: {false, false}, plans.LeftAnti: {false, true},
	} {
		assert.Equal(t, want, [2]bool{
			stats.CanPlanAsBroadcastHashJoin(join(joinType, small, large), conf.Default()),
			stats.CanPlanAsBroadcastHashJoin(join(joinType, large, small), conf.Default()),
		}, joinType)
	}
}
