package plans

import "github.com/treekit/treekit/catalyst/expressions"

// PipeOperator stands between |> WHERE, ORDER BY or LIMIT and its input. It keeps the clause from reading
// what that input does not give, as the same clause of a SELECT may.
type PipeOperator struct {
	Node
	Child LogicalPlan
}

// Output is the child's.
func (p *PipeOperator) Output() []*expressions.AttributeReference { return p.Child.Output() }

// Traits are those of a mark, but that Spark allows no correlation below it.
func (*PipeOperator) Traits() Traits { return Marks &^ PassesCorrelation }

// PipeExpression holds an item of |> SELECT, EXTEND, SET or AGGREGATE until the analyzer knows whether it
// aggregates, as those of the last must and the others must not.
type PipeExpression struct {
	expressions.Unresolved
	Child expressions.Expression
	// Clause is the operator's keyword.
	Clause string
}

// MustAggregate reports whether the operator is AGGREGATE.
func (e *PipeExpression) MustAggregate() bool { return e.Clause == "AGGREGATE" }

// Print writes pipeexpression(child, false, SELECT).
func (e *PipeExpression) Print(p *expressions.Printer) {
	if p.IsPlan() {
		p.Printf("pipeexpression(%v, %v, %v)", e.Child, e.MustAggregate(), e.Clause)
	} else {
		p.Print(e.Child)
	}
}

// UnresolvedPipeAggregateOrdinal is a position in the GROUP BY of |> AGGREGATE, from 1. It counts the columns
// of the input.
type UnresolvedPipeAggregateOrdinal struct {
	expressions.Unresolved
	Ordinal int
}

// Print writes unresolvedpipeaggregateordinal(2).
func (u *UnresolvedPipeAggregateOrdinal) Print(p *expressions.Printer) {
	p.Printf("unresolvedpipeaggregateordinal(%v)", u.Ordinal)
}
