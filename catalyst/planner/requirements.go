package planner

import (
	"slices"

	"github.com/treekit/treekit/catalyst/conf"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// EnsureRequirements gives each operator its input as it needs it. Where a child's rows are not in
// the right partitions it adds an exchange, and where they are not in the right order a sort.
//
//	SortMergeJoin [a], [b]           SortMergeJoin [a], [b]
//	:- t                             :- Sort [a]
//	+- u, partitioned by b       =>  :  +- Exchange hashpartitioning(a, 200)
//	                                 :     +- t
//	                                 +- Sort [b]
//	                                    +- u, partitioned by b
var EnsureRequirements = Rule{
	Name: "EnsureRequirements",
	Doc:  "Adds the exchanges and sorts that give each operator its input as it needs it.",
	Apply: func(run *rules.Run, plan sparkPlan) (sparkPlan, error) {
		return treenode.TryTransformUp(plan, func(operator sparkPlan) (sparkPlan, error) {
			if shuffle, ok := operator.(*physical.ShuffleExchange); ok && movesNothing(shuffle) {
				return shuffle.Child, nil
			}
			return ensure(reorderJoinKeys(operator), conf.Of(run).ShufflePartitions)
		}, run.Option())
	},
}

// movesNothing reports whether the query asked for a partitioning that its rows already have.
func movesNothing(shuffle *physical.ShuffleExchange) bool {
	return match.Is[*physical.HashPartitioning](shuffle.Target) &&
		slices.ContainsFunc(physical.Alternatives(physical.OutputPartitioning(shuffle.Child)), func(p physical.Partitioning) bool {
			return expressions.SemanticEquals(p, shuffle.Target)
		})
}

func ensure(operator sparkPlan, partitions int) (sparkPlan, error) {
	needs := physical.Requirements(operator)
	if needs == nil {
		return operator, nil
	}
	children := treenode.Children(operator)
	if len(needs) != len(children) {
		return nil, sqlerr.Internal("%s has %d children but %d requirements", treenode.NodeName(operator), len(children), len(needs))
	}
	var clustered []clusteredChild
	for i, need := range needs {
		children[i] = distribute(children[i], need.Distribution, partitions)
		if d, ok := need.Distribution.(physical.ClusteredDistribution); ok {
			clustered = append(clustered, clusteredChild{&children[i], d})
		}
	}
	if small, _ := fitsOnePartition.Get(operator); len(clustered) > 1 && (!small || slices.ContainsFunc(clustered, clusteredChild.isSpread)) {
		coPartition(clustered, partitions)
	}
	for i, need := range needs {
		if len(need.Ordering) > 0 && !expressions.OrderingSatisfies(physical.OutputOrdering(children[i]), need.Ordering) {
			children[i] = &physical.Sort{Order: need.Ordering, Child: children[i]}
		}
	}
	return treenode.WithNewChildren(operator, children)
}

func distribute(child sparkPlan, need physical.Distribution, partitions int) sparkPlan {
	if need == nil || physical.OutputPartitioning(child).Satisfies(need) {
		return child
	}
	if broadcast, ok := need.(physical.BroadcastDistribution); ok {
		return physical.NewBroadcastExchange(broadcast.Mode, child)
	}
	return physical.NewShuffleExchange(need.NewPartitioning(partitions), physical.EnsureRequirements, child)
}

// clusteredChild is one side of a join, whose rows are clustered as it needs.
type clusteredChild struct {
	plan *sparkPlan
	need physical.ClusteredDistribution
}

// coPartition makes equal keys meet. That each side is clustered is not enough: both must be hashed on
// the same keys into as many partitions. One side is taken as the model, and the others follow it.
func coPartition(children []clusteredChild, partitions int) {
	if model, ok := chooseModel(children, partitions); ok {
		partitions = model.numPartitions()
	}
	for _, c := range children {
		if c.numPartitions() == partitions && slices.ContainsFunc(c.partitionings(), c.hashesAllKeys) {
			continue
		}
		target := c.need.NewPartitioning(partitions)
		if shuffle, ok := (*c.plan).(*physical.ShuffleExchange); ok {
			*c.plan = physical.NewShuffleExchange(target, shuffle.Origin, shuffle.Child)
		} else {
			*c.plan = physical.NewShuffleExchange(target, physical.EnsureRequirements, *c.plan)
		}
	}
}

// chooseModel prefers a side that needs no shuffle, and then the one with most partitions. If all must
// be shuffled anyway, a side with fewer partitions than the default is no model.
func chooseModel(children []clusteredChild, partitions int) (clusteredChild, bool) {
	candidates := lists.Filter(children, func(c clusteredChild) bool { return lists.Every(c.partitionings(), c.hashesAllKeys) })
	if inPlace := slices.DeleteFunc(slices.Clone(candidates), clusteredChild.isShuffle); len(inPlace) > 0 {
		candidates, partitions = inPlace, 0
	}
	if len(candidates) == 0 {
		return clusteredChild{}, false
	}
	model := slices.MaxFunc(candidates, func(a, b clusteredChild) int { return a.numPartitions() - b.numPartitions() })
	return model, model.numPartitions() >= partitions
}

func (c clusteredChild) isShuffle() bool { return match.Is[*physical.ShuffleExchange](*c.plan) }

func (c clusteredChild) numPartitions() int {
	return physical.OutputPartitioning(*c.plan).NumPartitions()
}

// partitionings returns the descriptions of the side's partitioning that meet its need.
func (c clusteredChild) partitionings() []physical.Partitioning {
	all := physical.Alternatives(physical.OutputPartitioning(*c.plan))
	return lists.Filter(all, func(p physical.Partitioning) bool { return p.Satisfies(c.need) })
}

// hashesAllKeys is false for a hash of only some keys, which might spread the rows badly.
func (c clusteredChild) hashesAllKeys(p physical.Partitioning) bool {
	hash, ok := p.(*physical.HashPartitioning)
	return ok && slices.EqualFunc(hash.Keys, c.need.Keys, expressions.SemanticEquals)
}

func (c clusteredChild) isSpread() bool {
	return !match.Is[*physical.SinglePartition](physical.OutputPartitioning(*c.plan))
}

// reorderJoinKeys lists a shuffled join's keys in the order in which a side is already hashed, which
// spares that side its exchange.
func reorderJoinKeys(operator sparkPlan) sparkPlan {
	switch join := operator.(type) {
	case *physical.SortMergeJoin:
		if len(join.LeftKeys) > 1 {
			c := treenode.Copy(join)
			c.Join = inHashOrder(join.Join)
			return c
		}
	case *physical.ShuffledHashJoin:
		if len(join.LeftKeys) > 1 {
			c := treenode.Copy(join)
			c.Join = inHashOrder(join.Join)
			return c
		}
	}
	return operator
}

func inHashOrder(join physical.Join) physical.Join {
	type side struct {
		keys         []expression
		partitioning physical.Partitioning
	}
	order := []side{{join.LeftKeys, physical.OutputPartitioning(join.Left)}, {join.RightKeys, physical.OutputPartitioning(join.Right)}}
	if match.Is[*physical.PartitioningCollection](order[0].partitioning) && !match.Is[*physical.PartitioningCollection](order[1].partitioning) {
		slices.Reverse(order) // Spark tries a plain partitioning before a collection.
	}
	for _, s := range order {
		for _, p := range physical.Alternatives(s.partitioning) {
			hash, ok := p.(*physical.HashPartitioning)
			if !ok {
				continue
			}
			if positions, ok := permutation(s.keys, hash.Keys); ok {
				left, right := join.LeftKeys, join.RightKeys
				join.LeftKeys = lists.Map(positions, func(i int) expression { return left[i] })
				join.RightKeys = lists.Map(positions, func(i int) expression { return right[i] })
				return join
			}
		}
	}
	return join
}

// permutation returns where in keys each wanted key stands, if the lists differ only in order.
func permutation(keys, wanted []expression) (positions []int, ok bool) {
	unused := slices.Clone(keys)
	for _, key := range wanted {
		i := slices.IndexFunc(unused, func(e expression) bool { return e != nil && expressions.SemanticEquals(e, key) })
		if i < 0 {
			return nil, false
		}
		positions, unused[i] = append(positions, i), nil
	}
	return positions, len(positions) == len(keys)
}
