// Package plans holds the logical operators, which say what a query computes but not how, and the
// expressions that hold a subquery.
//
// An operator is a pointer to a struct that embeds [Node]. It must say only which columns it gives.
// Everything else has a default, which an operator changes by having the method of an optional interface,
// such as [KnowsMaxRows]. Its [Traits] tell the rules what they may do with it.
//
// The functions over [QueryPlan] serve the physical operators too.
package plans

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

// The names of package expressions that nearly every operator uses.
type (
	expression   = expressions.Expression
	attribute    = expressions.AttributeReference
	attributeSet = expressions.AttributeSet
)

// QueryPlan is what the logical and the physical family of operators have in common.
type QueryPlan interface {
	// Output returns the columns of the result. The caller must not change the slice.
	Output() []*expressions.AttributeReference
}

// LogicalPlan is the family of logical operators.
type LogicalPlan interface {
	QueryPlan
	isLogicalPlan()
}

// Node makes the struct that embeds it, and has an Output method, a LogicalPlan.
type Node struct {
	queryplan.Base[LogicalPlan, expressions.Expression]
}

func (*Node) isLogicalPlan() {}

// Unresolved is the mixin of a placeholder that the analyzer must replace.
type Unresolved struct{ Node }

// Output is empty.
func (*Unresolved) Output() []*expressions.AttributeReference { return nil }

// WellFormed is false, so that the operator is never resolved.
func (*Unresolved) WellFormed() bool { return false }

func (*Unresolved) isPlaceholder() {}

type placeholder interface{ isPlaceholder() }

// MultiInstanceRelation is a leaf that may stand in a plan more than once, as in a self-join.
type MultiInstanceRelation interface {
	LogicalPlan
	// NewInstance returns the same relation with new ids for its columns.
	NewInstance() LogicalPlan
}

var (
	resolvedCache treenode.Lazy[bool]
	outputCache   treenode.Lazy[[]*attribute]
	maxRowsCache  treenode.Lazy[rowBound]
)

// CachedOutput keeps an operator's computed output, clipped so that appending to it never writes in place.
func CachedOutput(plan QueryPlan, compute func() []*attribute) []*attribute {
	return outputCache.Get(plan, func() []*attribute { return slices.Clip(compute()) })
}

// Resolved reports whether analysis has nothing left to do in a plan: its children and expressions
// are resolved, and then its own WellFormed method, if it has one, agrees.
func Resolved(plan LogicalPlan) bool {
	if awaitsNames(treenode.PatternsOf(plan)) {
		return false
	}
	return resolvedCache.Get(plan, func() bool {
		if !ChildrenResolved(plan) {
			return false
		}
		for e := range queryplan.EachExpression[expression](plan) {
			if !expressions.Resolved(e) {
				return false
			}
		}
		own, ok := plan.(KnowsWellFormed)
		return !ok || own.WellFormed()
	})
}

// awaitsNames tells most unresolved plans at a glance, which matters as the analyzer asks again about
// each operator that it has rebuilt. A WITH clause's definitions do not count before they are used.
func awaitsNames(patterns treenode.PatternBits) bool {
	return patterns.ContainsAnyPattern(placeholders...) && !patterns.ContainsPattern(withClause)
}

var (
	placeholders = []treenode.Pattern{
		treenode.PatternOf[*expressions.UnresolvedAttribute](), treenode.PatternOf[*expressions.UnresolvedFunction](),
		treenode.PatternOf[*expressions.UnresolvedAlias](), treenode.PatternOf[placeholder](),
	}
	withClause = treenode.PatternOf[*UnresolvedWith]()
)

// ChildrenResolved reports whether the inputs of an operator are resolved, so that its own names can be.
func ChildrenResolved(plan LogicalPlan) bool {
	for child := range treenode.EachChild(plan) {
		if !Resolved(child) {
			return false
		}
	}
	return true
}

type rowBound struct {
	rows  int64
	known bool
}

// MaxRows returns a number of rows that the plan cannot exceed, if one is known.
func MaxRows(plan LogicalPlan) (int64, bool) {
	own, ok := plan.(KnowsMaxRows)
	if !ok {
		return 0, false
	}
	bound := maxRowsCache.Get(plan, func() (b rowBound) {
		b.rows, b.known = own.MaxRows()
		return b
	})
	return bound.rows, bound.known
}

// MaxRowsPerPartition is MaxRows for each partition.
func MaxRowsPerPartition(plan LogicalPlan) (int64, bool) {
	if own, ok := plan.(KnowsMaxRowsPerPartition); ok {
		return own.MaxRowsPerPartition()
	}
	return MaxRows(plan)
}

// addRows and multiplyRows report false on overflow. Their arguments are not negative.
func addRows(a, b int64) (int64, bool) { return a + b, a+b >= 0 }

func multiplyRows(a, b int64) (int64, bool) { return a * b, a == 0 || a*b/a == b }
