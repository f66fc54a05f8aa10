package planner

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// clusteredChild is one side of a join, whose rows are clustered as it needs.
type clusteredChild struct {
	plan *sparkPlan
	need physical.ClusteredDistribution
}

// coPartition makes equal keys meet. That each side is clustered is not enough: both must be hashed on
// matching keys into as many partitions. One side is taken as the model, and the others follow it.
func coPartition(children []clusteredChild, partitions int) {
	model, hasModel := chooseModel(children, partitions)
	for _, c := range children {
		target := c.need.NewPartitioning(partitions)
		if hasModel {
			choices := model.counterparts(c.need.Keys)
			if c.numPartitions() == model.numPartitions() && (!c.isSpread() || c.hashesOneOfEach(choices)) {
				continue
			}
			keys := lists.Map(choices, func(keys []expression) expression { return keys[0] })
			target = &physical.HashPartitioning{Keys: keys, Partitions: model.numPartitions()}
		}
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

// counterparts returns, for each of the side's keys, those of another side's that the join equates with
// it. A repeated key has several: under x = y AND x = z, a hash of (x, x) meets one of (y, y) or of (z, y).
func (c clusteredChild) counterparts(others []expression) [][]expression {
	return lists.Map(c.need.Keys, func(key expression) (equal []expression) {
		for i, own := range c.need.Keys {
			if expressions.SemanticEquals(own, key) {
				equal = append(equal, others[i])
			}
		}
		return equal
	})
}

// hashesOneOfEach reports whether the side is hashed on keys of which each is among the choices at its position.
func (c clusteredChild) hashesOneOfEach(choices [][]expression) bool {
	return slices.ContainsFunc(c.partitionings(), func(p physical.Partitioning) bool {
		hash, ok := p.(*physical.HashPartitioning)
		return ok && slices.EqualFunc(hash.Keys, choices, func(key expression, allowed []expression) bool {
			return slices.ContainsFunc(allowed, func(e expression) bool { return expressions.SemanticEquals(e, key) })
		})
	})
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
	// hashedOrders returns, for each description of a side's partitioning, the order of its keys or nil.
	hashedOrders := func(side sparkPlan, keys []expression) [][]int {
		return lists.Map(physical.Alternatives(physical.OutputPartitioning(side)), func(p physical.Partitioning) []int {
			if hash, ok := p.(*physical.HashPartitioning); ok {
				return permutation(keys, hash.Keys)
			}
			return nil
		})
	}
	left, right := hashedOrders(join.Left, join.LeftKeys), hashedOrders(join.Right, join.RightKeys)
	// As in Spark, a side with one description goes before a side with several.
	orders := slices.Concat(left[:1], right, left[1:])
	if len(left) > 1 && len(right) == 1 {
		orders = slices.Concat(right, left)
	}
	if i := slices.IndexFunc(orders, func(order []int) bool { return order != nil }); i >= 0 {
		reorder := func(keys []expression) []expression {
			return lists.Map(orders[i], func(position int) expression { return keys[position] })
		}
		join.LeftKeys, join.RightKeys = reorder(join.LeftKeys), reorder(join.RightKeys)
	}
	return join
}

// permutation returns where in keys each wanted key stands, or nil unless the lists differ only in order.
func permutation(keys, wanted []expression) (positions []int) {
	if len(keys) != len(wanted) {
		return nil
	}
	unused := slices.Clone(keys)
	for _, key := range wanted {
		i := slices.IndexFunc(unused, func(e expression) bool { return e != nil && expressions.SemanticEquals(e, key) })
		if i < 0 {
			return nil
		}
		positions, unused[i] = append(positions, i), nil
	}
	return positions
}
