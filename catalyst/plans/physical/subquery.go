package physical

import (
	"fmt"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/types"
)

// ScalarSubquery is the one value that a physical plan gives, or NULL if it gives no row. It is never
// correlated, since the optimizer has turned those into joins.
type ScalarSubquery struct {
	expressions.Node
	// Plan is a Subquery or a ReusedSubquery.
	Plan SparkPlan `tree:"inner"`
	ID   expressions.ExprID
}

// DataType is the type of the plan's one column.
func (s *ScalarSubquery) DataType() types.DataType { return s.Plan.Output()[0].DataType() }

// Nullable is true.
func (*ScalarSubquery) Nullable() bool { return true }

// Canonical has the canonical plan and no id.
func (s *ScalarSubquery) Canonical() expressions.Expression {
	return &ScalarSubquery{Plan: plans.Canonicalized(s.Plan)}
}

// Print writes the first line of the plan.
func (s *ScalarSubquery) Print(p *expressions.Printer) {
	p.Text(plans.SimpleString(s.Plan, expressions.DefaultMaxFields))
}

// Subquery is the root of a subquery's plan, which runs once.
type Subquery struct {
	Preserving
	Name  string
	Child SparkPlan
	ID    PlanID `product:"-"`
}

// Output is the child's.
func (s *Subquery) Output() []*attribute { return s.Child.Output() }

// Canonical has neither name nor id.
func (s *Subquery) Canonical() SparkPlan { return &Subquery{Child: plans.Canonicalized(s.Child)} }

// StringArgs are the name and the id.
func (s *Subquery) StringArgs() []any { return []any{s.Name, fmt.Sprintf("[id=#%d]", s.ID)} }

// ReusedSubquery reads the result of a subquery that stands elsewhere in the plan.
type ReusedSubquery struct {
	Node
	Subquery *Subquery `tree:"-"`
}

// Output is the subquery's.
func (r *ReusedSubquery) Output() []*attribute { return r.Subquery.Output() }

// Canonical is the subquery's.
func (r *ReusedSubquery) Canonical() SparkPlan { return plans.Canonicalized[SparkPlan](r.Subquery) }

// StringArgs is the subquery's own line.
func (r *ReusedSubquery) StringArgs() []any {
	return []any{plans.SimpleString[SparkPlan](r.Subquery, expressions.DefaultMaxFields)}
}
