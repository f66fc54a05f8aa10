package interpreter_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/treekit/treekit/catalyst/conf"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/interpreter"
	"github.com/treekit/treekit/catalyst/planner"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/catalyst/plans/stats"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

type row = interpreter.Row

func collect(run *rules.Run, plan physical.SparkPlan) (rows []row, err error) {
	for r, err := range interpreter.Run(run, plan) {
		if err != nil {
			return nil, err
		}
		rows = append(rows, r)
	}
	return rows, nil
}

// pairs is a table of a key and a value.
func pairs(rows ...row) *physical.LocalTableScan {
	return &physical.LocalTableScan{Rows: rows, Attributes: []*expressions.AttributeReference{
		expressions.NewAttribute("k", types.Integer, true), expressions.NewAttribute("v", types.Integer, true),
	}}
}

func dealt(partitions int, child physical.SparkPlan) physical.SparkPlan {
	target := &physical.RoundRobinPartitioning{UnknownPartitioning: physical.UnknownPartitioning{Partitions: partitions}}
	return physical.NewShuffleExchange(target, physical.RepartitionByNum, child)
}

// joinsOf returns every operator that can compute left.k = right.k AND left.v <= right.v.
func joinsOf(joinType plans.JoinType, left, right physical.SparkPlan) []physical.SparkPlan {
	l, r := expressions.List(left.Output()), expressions.List(right.Output())
	keyed := physical.Join{
		LeftKeys: l[:1], RightKeys: r[:1], JoinType: joinType, Condition: expressions.NewLessThanOrEqual(l[1], r[1]), Left: left, Right: right,
	}
	plain := physical.Join{
		JoinType: joinType, Condition: expressions.NewAnd(expressions.NewEqualTo(l[0], r[0]), keyed.Condition), Left: left, Right: right,
	}
	joins := []physical.SparkPlan{&physical.SortMergeJoin{Join: keyed}}
	canLeft, canRight := stats.BroadcastableSides(joinType)
	for _, side := range []physical.BuildSide{physical.BuildLeft, physical.BuildRight} {
		joins = append(joins, &physical.ShuffledHashJoin{Join: keyed, BuildSide: side}, &physical.BroadcastNestedLoopJoin{Join: plain, BuildSide: side})
		if can, _ := physical.BuildAndStreamed(side, canLeft, canRight); can {
			joins = append(joins, &physical.BroadcastHashJoin{Join: keyed, BuildSide: side})
		}
	}
	if joinType == plans.Inner {
		joins = append(joins, &physical.CartesianProduct{Join: plain})
	}
	return joins
}

// byDefinition computes the same join from the meaning of each type. It reports false if the join must fail.
func byDefinition(joinType plans.JoinType, left, right []row) (rows []row, ok bool) {
	match := func(l, r row) bool {
		return l[0] != nil && l[0] == r[0] && l[1] != nil && r[1] != nil && l[1].(int32) <= r[1].(int32)
	}
	for _, l := range left {
		partners := slices.DeleteFunc(slices.Clone(right), func(r row) bool { return !match(l, r) })
		switch found := len(partners) > 0; {
		case plans.IsLeftSemiOrAnti(joinType):
			if found == (joinType == plans.LeftSemi) {
				rows = append(rows, l)
			}
		case plans.IsLeftExistence(joinType):
			rows = append(rows, row{l[0], l[1], found})
		case joinType == plans.LeftSingle && len(partners) > 1:
			return nil, false
		case !found && joinType != plans.Inner && joinType != plans.RightOuter:
			rows = append(rows, row{l[0], l[1], nil, nil})
		default:
			for _, r := range partners {
				rows = append(rows, slices.Concat(l, r))
			}
		}
	}
	for _, r := range right {
		if (joinType == plans.RightOuter || joinType == plans.FullOuter) && !slices.ContainsFunc(left, func(l row) bool { return match(l, r) }) {
			rows = append(rows, row{nil, nil, r[0], r[1]})
		}
	}
	return rows, true
}

func TestEveryJoinOperatorGivesTheRowsOfTheDefinition(t *testing.T) {
	tables := rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom(row{int32(0), int32(1), int32(2), nil}), 2, 2), 0, 8)
	joinTypes := []plans.JoinType{
		plans.Inner, plans.LeftOuter, plans.RightOuter, plans.FullOuter, plans.LeftSemi, plans.LeftAnti, plans.LeftSingle,
		plans.ExistenceJoin{Exists: expressions.NewAttribute("exists", types.Boolean, false)},
	}
	rapid.Check(t, func(t *rapid.T) {
		left, right := tables.Draw(t, "left"), tables.Draw(t, "right")
		settings, err := conf.Default().With("spark.sql.shuffle.partitions", strconv.Itoa(rapid.IntRange(1, 4).Draw(t, "partitions")))
		require.NoError(t, err)
		run := conf.Key.With(rules.NewRun(t.Context()), settings)
		for _, joinType := range joinTypes {
			want, succeeds := byDefinition(joinType, left, right)
			for _, join := range joinsOf(joinType, dealt(2, pairs(left...)), dealt(3, pairs(right...))) {
				plan, err := planner.Planner{}.Prepare(run, join)
				require.NoError(t, err)
				got, err := collect(run, plan)
				if !succeeds {
					require.Equal(t, "SCALAR_SUBQUERY_TOO_MANY_ROWS", sqlerr.ClassOf(err))
					continue
				}
				require.NoError(t, err)
				if !assert.ElementsMatch(t, want, got) {
					t.Fatal(physical.String(plan))
				}
			}
		}
	})
}

func TestAWrongPlanShowsAsWrongRows(t *testing.T) {
	one, two := row{int32(1), int32(0)}, row{int32(2), int32(0)}
	for name, join := range map[string]physical.SparkPlan{
		"a merge join without its sorts":      joinsOf(plans.Inner, pairs(one, two), pairs(two, one))[0],
		"a hash join without equal exchanges": joinsOf(plans.Inner, dealt(2, pairs(one, two)), dealt(2, pairs(two, one)))[1],
	} {
		wrong, err := collect(nil, join)
		require.NoError(t, err)
		assert.Less(t, len(wrong), 2, name)

		prepared, err := planner.Planner{}.Prepare(nil, join)
		require.NoError(t, err)
		right, err := collect(nil, prepared)
		require.NoError(t, err)
		assert.Len(t, right, 2, name)
	}
}

func TestAPlanThatCannotRunIsRefused(t *testing.T) {
	for want, plan := range map[string]physical.SparkPlan{
		"2 partitions with one of 3": joinsOf(plans.Inner, dealt(2, pairs()), dealt(3, pairs()))[0],
		"is not broadcast":           joinsOf(plans.Inner, pairs(), pairs())[2],
		"has no column":              &physical.Project{ProjectList: expressions.Named(pairs().Output()), Child: pairs()},
		"cannot run":                 planner.PlanLater(&plans.OneRowRelation{}),
	} {
		_, err := collect(nil, plan)
		assert.ErrorContains(t, err, want)
	}
}
