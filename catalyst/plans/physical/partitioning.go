package physical

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode/match"
)

// Distribution is what an operator needs to know about where rows are: [AllTuples],
// [ClusteredDistribution], [OrderedDistribution] or [BroadcastDistribution].
type Distribution interface {
	// NewPartitioning returns the partitioning that an exchange makes to meet the need.
	NewPartitioning(numPartitions int) Partitioning
}

type (
	// AllTuples needs all rows in one partition.
	AllTuples struct{}
	// ClusteredDistribution needs rows with equal Keys in the same partition.
	ClusteredDistribution struct{ Keys []expressions.Expression }
	// OrderedDistribution needs every row of a partition to sort before those of the next.
	OrderedDistribution struct{ Ordering []*expressions.SortOrder }
	// BroadcastDistribution needs a copy of all rows in every partition.
	BroadcastDistribution struct{ Mode BroadcastMode }
)

// ClusteredOn returns the distribution that keeps groups together. Without keys all rows are one group.
func ClusteredOn[E expressions.Expression](keys []E) Distribution {
	if len(keys) == 0 {
		return AllTuples{}
	}
	return ClusteredDistribution{Keys: expressions.List(keys)}
}

// NewPartitioning returns a SinglePartition.
func (AllTuples) NewPartitioning(int) Partitioning { return &SinglePartition{} }

// NewPartitioning returns a HashPartitioning.
func (d ClusteredDistribution) NewPartitioning(numPartitions int) Partitioning {
	return &HashPartitioning{Keys: d.Keys, Partitions: numPartitions}
}

// NewPartitioning returns a RangePartitioning.
func (d OrderedDistribution) NewPartitioning(numPartitions int) Partitioning {
	return &RangePartitioning{Ordering: d.Ordering, Partitions: numPartitions}
}

// NewPartitioning returns a BroadcastPartitioning.
func (d BroadcastDistribution) NewPartitioning(int) Partitioning {
	return &BroadcastPartitioning{Mode: d.Mode}
}

// Partitioning is what is known about where an operator's rows are. It is an expression, so that
// whatever rewrites columns rewrites its keys too.
type Partitioning interface {
	expressions.Expression
	// NumPartitions is zero if it is unknown.
	NumPartitions() int
	// Satisfies reports whether rows spread this way meet a need.
	Satisfies(Distribution) bool
}

// partitioner is the mixin of a Partitioning.
type partitioner struct{ expressions.Node }

// DataType is that of a partition's number.
func (*partitioner) DataType() types.DataType { return types.Integer }

// keepsTogether reports whether rows placed by keys alone meet d. Rows that agree on all that d asks
// for agree on any part of it, so fewer keys will do.
func keepsTogether(keys []expression, d Distribution) bool {
	clustered, ok := d.(ClusteredDistribution)
	if ok && slices.EqualFunc(keys, clustered.Keys, expressions.SemanticEquals) {
		return true
	}
	return ok && expressions.NewExpressionSet(keys...).SubsetOf(expressions.NewExpressionSet(clustered.Keys...))
}

// UnknownPartitioning promises nothing.
type UnknownPartitioning struct {
	partitioner
	Partitions int
}

// NumPartitions returns Partitions.
func (p *UnknownPartitioning) NumPartitions() int { return p.Partitions }

// Satisfies only AllTuples, and only with one partition.
func (p *UnknownPartitioning) Satisfies(d Distribution) bool {
	return p.Partitions == 1 && match.Is[AllTuples](d)
}

// Print writes UnknownPartitioning(0).
func (p *UnknownPartitioning) Print(out *expressions.Printer) {
	out.Printf("UnknownPartitioning(%v)", p.Partitions)
}

// SinglePartition has all rows in one place.
type SinglePartition struct{ partitioner }

// NumPartitions is one.
func (*SinglePartition) NumPartitions() int { return 1 }

// Satisfies every need but a broadcast.
func (*SinglePartition) Satisfies(d Distribution) bool { return !match.Is[BroadcastDistribution](d) }

// Print writes SinglePartition.
func (*SinglePartition) Print(out *expressions.Printer) { out.Text("SinglePartition") }

// RoundRobinPartitioning deals rows out evenly.
type RoundRobinPartitioning struct{ UnknownPartitioning }

// Print writes RoundRobinPartitioning(200).
func (p *RoundRobinPartitioning) Print(out *expressions.Printer) {
	out.Printf("RoundRobinPartitioning(%v)", p.Partitions)
}

// HashPartitioning places each row by the Murmur3 hash of its Keys.
type HashPartitioning struct {
	partitioner
	Keys       []expressions.Expression
	Partitions int
}

// NumPartitions returns Partitions.
func (p *HashPartitioning) NumPartitions() int { return p.Partitions }

// Satisfies a clustering that includes all of its keys.
func (p *HashPartitioning) Satisfies(d Distribution) bool {
	return p.Partitions == 1 && match.Is[AllTuples](d) || keepsTogether(p.Keys, d)
}

// Print writes hashpartitioning(id#1, 200).
func (p *HashPartitioning) Print(out *expressions.Printer) {
	out.Call("hashpartitioning", append(slices.Clip(p.Keys), expressions.Lit(p.Partitions))...)
}

// RangePartitioning gives each partition one stretch of an ordering.
type RangePartitioning struct {
	partitioner
	Ordering   []*expressions.SortOrder
	Partitions int
}

// NumPartitions returns Partitions.
func (p *RangePartitioning) NumPartitions() int { return p.Partitions }

// Satisfies a clustering that includes all of its keys, and an ordering that starts as its own does.
func (p *RangePartitioning) Satisfies(d Distribution) bool {
	if ordered, ok := d.(OrderedDistribution); ok {
		shared := min(len(ordered.Ordering), len(p.Ordering))
		return expressions.OrderingSatisfies(p.Ordering, ordered.Ordering[:shared])
	}
	return p.Partitions == 1 && match.Is[AllTuples](d) || keepsTogether(expressions.SortKeys(p.Ordering), d)
}

// Print writes rangepartitioning(id#1 ASC NULLS FIRST, 200).
func (p *RangePartitioning) Print(out *expressions.Printer) {
	out.Call("rangepartitioning", append(expressions.List(p.Ordering), expressions.Lit(p.Partitions))...)
}

// BroadcastPartitioning has all rows everywhere.
type BroadcastPartitioning struct {
	partitioner
	Mode BroadcastMode `tree:"-"`
}

// NumPartitions is one.
func (*BroadcastPartitioning) NumPartitions() int { return 1 }

// Satisfies a broadcast in the same mode.
func (p *BroadcastPartitioning) Satisfies(d Distribution) bool {
	broadcast, ok := d.(BroadcastDistribution)
	return ok && p.Mode.NullAware == broadcast.Mode.NullAware &&
		slices.EqualFunc(p.Mode.Keys, broadcast.Mode.Keys, expressions.SemanticEquals)
}

// PartitioningCollection is several descriptions of one placement. After an inner join on a = b, rows
// are partitioned by a and also by b.
type PartitioningCollection struct {
	partitioner
	Partitionings []Partitioning
}

// NumPartitions is that of each member.
func (p *PartitioningCollection) NumPartitions() int { return p.Partitionings[0].NumPartitions() }

// Satisfies what any member does.
func (p *PartitioningCollection) Satisfies(d Distribution) bool {
	return slices.ContainsFunc(p.Partitionings, func(member Partitioning) bool { return member.Satisfies(d) })
}

// Alternatives returns the members of a collection, or else p alone.
func Alternatives(p Partitioning) []Partitioning {
	if collection, ok := p.(*PartitioningCollection); ok {
		return collection.Partitionings
	}
	return []Partitioning{p}
}

// collect is the inverse of Alternatives. With no alternative, only the number of partitions is known.
func collect(alternatives []Partitioning, numPartitions int) Partitioning {
	switch len(alternatives) {
	case 0:
		return &UnknownPartitioning{Partitions: numPartitions}
	case 1:
		return alternatives[0]
	}
	return &PartitioningCollection{Partitionings: alternatives}
}
