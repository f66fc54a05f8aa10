package plans

import "github.com/treekit/treekit/catalyst/expressions"

// Repartition deals the rows out to NumPartitions partitions. Without Shuffle it only merges whole
// partitions, and so never makes more of them.
type Repartition struct {
	Node
	NumPartitions int
	Shuffle       bool
	Child         LogicalPlan
}

// Traits are those of a shuffle.
func (*Repartition) Traits() Traits { return MovesRows | Repartitions }

// Output is the child's.
func (r *Repartition) Output() []*expressions.AttributeReference { return r.Child.Output() }

// MaxRows is the child's.
func (r *Repartition) MaxRows() (int64, bool) { return MaxRows(r.Child) }
