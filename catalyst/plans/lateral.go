package plans

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// LateralJoin pairs each row of Left with the rows that a subquery gives for it. The subquery is an
// expression and no child, so that the rules for subqueries resolve and decorrelate it.
type LateralJoin struct {
	Node
	Left  LogicalPlan
	Right *LateralSubquery
	// JoinType is Inner, Cross or LeftOuter.
	JoinType JoinType `tree:"-"`
	// Condition is nil if every pair matches.
	Condition expressions.Expression
}

// Output is the left side's, then the subquery's.
func (j *LateralJoin) Output() []*expressions.AttributeReference {
	return CachedOutput(j, func() []*attribute { return JoinOutput(j.JoinType, j.Left.Output(), j.Right.Plan.Output()) })
}

// Traits let it stand in a correlated subquery, and hold a nondeterministic one.
func (*LateralJoin) Traits() Traits { return PassesCorrelation | AllowsRandom }

// ProducedAttributes are the subquery's.
func (j *LateralJoin) ProducedAttributes() expressions.AttributeSet { return OutputSet(j.Right.Plan) }

// DuplicateResolved reports whether the two sides share no column, as far as the subquery's are known.
func (j *LateralJoin) DuplicateResolved() bool {
	return !Resolved(j.Right.Plan) || disjoint(j.Left, j.Right.Plan)
}

// WellFormed asks for a boolean condition and sides that share no column.
func (j *LateralJoin) WellFormed() bool {
	return j.DuplicateResolved() && (j.Condition == nil || j.Condition.DataType() == types.Boolean)
}

// WithRight returns the join with another plan in its subquery.
func (j *LateralJoin) WithRight(plan LogicalPlan) *LateralJoin {
	c := treenode.Copy(j)
	c.Right = WithPlan(j.Right, plan).(*LateralSubquery)
	return c
}

// LateralSubquery is the right side of a LateralJoin.
type LateralSubquery struct {
	expressions.Node
	Subquery
}

// DataType is a struct of the plan's columns.
func (l *LateralSubquery) DataType() types.DataType { return expressions.SchemaOf(l.Plan.Output()) }

// WithParts returns a copy with other parts.
func (l *LateralSubquery) WithParts(parts Subquery) SubqueryExpression {
	c := treenode.Copy(l)
	c.Subquery = parts
	return c
}

// Canonical has the canonical plan and no id.
func (l *LateralSubquery) Canonical() expressions.Expression {
	return &LateralSubquery{Subquery: l.canonical()}
}

// Print writes lateral-subquery#1 [outer columns && join condition].
func (l *LateralSubquery) Print(p *expressions.Printer) {
	l.print(p, "lateral-subquery", "lateralsubquery")
}
