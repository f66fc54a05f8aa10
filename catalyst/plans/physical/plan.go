// Package physical holds the physical operators, which say how a query is computed: in which
// partitions, in what order, with which algorithm. Spark's class names end in Exec, so its ProjectExec
// is [Project] here, as it is in a printed plan.
//
// An operator is a pointer to a struct that embeds [Node]. It must say only which columns it gives.
// Everything else has a default, which an operator changes by having the method of an optional interface,
// such as [KnowsRequirements].
package physical

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

// The names of package expressions that nearly every operator uses.
type (
	expression = expressions.Expression
	attribute  = expressions.AttributeReference
	sortOrder  = expressions.SortOrder
)

// SparkPlan is the family of physical operators.
type SparkPlan interface {
	plans.QueryPlan
	isSparkPlan()
}

// Node makes the struct that embeds it, and has an Output method, a SparkPlan.
type Node struct {
	queryplan.Base[SparkPlan, expressions.Expression]
}

func (*Node) isSparkPlan() {}

// Preserving is the mixin of an operator that leaves the rows of its only child in their partitions
// and in their order.
type Preserving struct{ Node }

func (*Preserving) preserves() {}

type preserving interface{ preserves() }

// Requirement is what an operator needs of one child. The zero value needs nothing.
type Requirement struct {
	// Distribution is nil if any will do.
	Distribution Distribution
	// Ordering is the order within each partition.
	Ordering []*expressions.SortOrder
}

// Requirements returns what an operator needs of each child, or nil if it needs nothing of any.
func Requirements(plan SparkPlan) []Requirement {
	if own, ok := plan.(KnowsRequirements); ok {
		return own.Requirements()
	}
	return nil
}

var (
	partitioningCache treenode.Lazy[Partitioning]
	orderingCache     treenode.Lazy[[]*sortOrder]
)

// OutputPartitioning returns how the rows of a plan are spread over its partitions.
func OutputPartitioning(plan SparkPlan) Partitioning {
	switch own := plan.(type) {
	case KnowsPartitioning:
		return partitioningCache.Get(plan, own.Partitioning)
	case preserving:
		return partitioningCache.Get(plan, func() Partitioning { return OutputPartitioning(treenode.OnlyChild(plan)) })
	}
	return unknownPartitioning
}

var unknownPartitioning = &UnknownPartitioning{}

// OutputOrdering returns the order of the rows within each partition of a plan.
func OutputOrdering(plan SparkPlan) []*expressions.SortOrder {
	switch own := plan.(type) {
	case KnowsOrdering:
		return orderingCache.Get(plan, own.Ordering)
	case preserving:
		return orderingCache.Get(plan, func() []*sortOrder { return OutputOrdering(treenode.OnlyChild(plan)) })
	}
	return nil
}

// SupportsCodegen reports whether Spark can fuse an operator with its neighbours into one loop.
func SupportsCodegen(plan SparkPlan) bool {
	own, ok := plan.(KnowsCodegen)
	return ok && own.Codegen()
}

// SupportsColumnar reports whether an operator gives batches of columns rather than rows.
func SupportsColumnar(plan SparkPlan) bool {
	own, ok := plan.(KnowsColumnar)
	return ok && own.Columnar()
}

// fused is the mixin of an operator that always supports codegen.
type fused struct{}

// Codegen is true.
func (fused) Codegen() bool { return true }

// Ascending returns the order that sorts by each key in turn.
func Ascending[E expressions.Expression](keys []E) []*expressions.SortOrder {
	return lists.Map(keys, func(key E) *sortOrder { return expressions.Asc(key) })
}
