package physical_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/catalyst/types"
)

type columns = []*expressions.AttributeReference

func column(name string) *expressions.AttributeReference {
	return expressions.NewAttribute(name, types.Integer, true)
}

func hash(keys ...*expressions.AttributeReference) physical.Partitioning {
	return physical.ClusteredOn(keys).NewPartitioning(200)
}

func hashedOn(key *expressions.AttributeReference, others ...*expressions.AttributeReference) physical.SparkPlan {
	return physical.NewShuffleExchange(hash(key), physical.RepartitionByCol, &physical.LocalTableScan{Attributes: append(columns{key}, others...)})
}

func isClustered(plan physical.SparkPlan, key *expressions.AttributeReference) bool {
	return physical.OutputPartitioning(plan).Satisfies(physical.ClusteredOn(columns{key}))
}

func TestSatisfies(t *testing.T) {
	a, b := column("a"), column("b")
	ordered := func(keys ...*expressions.SortOrder) physical.Distribution {
		return physical.OrderedDistribution{Ordering: keys}
	}
	ranges := ordered(expressions.Asc(a)).NewPartitioning(200)
	for name, c := range map[string]struct {
		partitioning physical.Partitioning
		need         physical.Distribution
		want         bool
	}{
		"fewer keys keep groups whole": {hash(a), physical.ClusteredOn(columns{b, a}), true},
		"more keys split them":         {hash(a, b), physical.ClusteredOn(columns{a}), false},
		"a hash has no order":          {hash(a), ordered(expressions.Asc(a)), false},
		"ranges keep groups whole":     {ranges, physical.ClusteredOn(columns{a}), true},
		"ranges of a prefix":           {ranges, ordered(expressions.Asc(a), expressions.Desc(b)), true},
		"ranges the other way":         {ranges, ordered(expressions.Desc(a)), false},
		"one partition is in order":    {&physical.SinglePartition{}, ordered(expressions.Desc(a)), true},
		"but is not everywhere":        {&physical.SinglePartition{}, physical.BroadcastDistribution{}, false},
		"many are not one":             {hash(a), physical.AllTuples{}, false},
	} {
		assert.Equal(t, c.want, c.partitioning.Satisfies(c.need), name)
	}
}

func TestAProjectionCarriesThePartitioningToAnAlias(t *testing.T) {
	a, b := column("a"), column("b")
	x := expressions.NewAlias(a, "x")
	project := &physical.Project{ProjectList: []expressions.NamedExpression{x, b}, Child: hashedOn(a, b)}
	assert.True(t, isClustered(project, x.ToAttribute()))
	assert.False(t, isClustered(project, a), "the column is gone")
	assert.False(t, isClustered(project, b))
}

func TestAJoinIsPartitionedByTheKeysThatItNeverPads(t *testing.T) {
	a, b := column("a"), column("b")
	for joinType, want := range map[plans.JoinType][2]bool{
		plans.Inner: {true, true}, plans.LeftOuter: {true, false}, plans.RightOuter: {false, true}, plans.FullOuter: {false, false},
	} {
		join := &physical.SortMergeJoin{Join: physical.Join{
			LeftKeys: []expressions.Expression{a}, RightKeys: []expressions.Expression{b},
			JoinType: joinType, Left: hashedOn(a), Right: hashedOn(b),
		}}
		isSorted := func(key *expressions.AttributeReference) bool {
			return expressions.OrderingSatisfies(physical.OutputOrdering(join), physical.Ascending(columns{key}))
		}
		assert.Equal(t, want, [2]bool{isClustered(join, a), isClustered(join, b)}, joinType)
		assert.Equal(t, want, [2]bool{isSorted(a), isSorted(b)}, joinType)
	}
}

func TestAUnionKeepsOnlyAPartitioningThatAllChildrenShare(t *testing.T) {
	a, b, c, d := column("a"), column("b"), column("c"), column("d")
	swapped := &physical.Project{ProjectList: expressions.Named(columns{d, c}), Child: hashedOn(c, d)}
	assert.True(t, isClustered(&physical.Union{Children: []physical.SparkPlan{hashedOn(a, b), hashedOn(c, d)}}, a))
	assert.False(t, isClustered(&physical.Union{Children: []physical.SparkPlan{hashedOn(a, b), swapped}}, a))
}

func TestSameResultIgnoresIDsButNotKeys(t *testing.T) {
	a, b := column("a"), column("b")
	onSecond := physical.NewShuffleExchange(hash(b), physical.RepartitionByCol, &physical.LocalTableScan{Attributes: columns{a, b}})
	assert.True(t, plans.SameResult(hashedOn(a, b), hashedOn(column("c"), column("d"))))
	assert.False(t, plans.SameResult[physical.SparkPlan](hashedOn(a, b), onSecond))
}

func TestAnOperatorThatReadsAMissingColumnIsMarked(t *testing.T) {
	project := &physical.Project{ProjectList: expressions.Named(columns{column("a")}), Child: hashedOn(column("b"))}
	assert.True(t, strings.HasPrefix(physical.String(project), "!Project"))
}
