package physical

import "github.com/treekit/treekit/catalyst/plans"

// The operators here change no row. They mark where Spark changes its way of passing rows on.

// WholeStageCodegen stands over operators that Spark compiles into one loop. A printed plan does not
// show it, but starts the line of each of those operators with *(Stage).
type WholeStageCodegen struct {
	Preserving
	Child SparkPlan
	Stage int `product:"-"`
}

// Output is the child's.
func (w *WholeStageCodegen) Output() []*attribute { return w.Child.Output() }

// Canonical is the child's.
func (w *WholeStageCodegen) Canonical() SparkPlan { return plans.Canonicalized(w.Child) }

// InputAdapter is the lower edge of a WholeStageCodegen: its child runs on its own. A printed plan
// does not show it.
type InputAdapter struct {
	Preserving
	Child SparkPlan
}

// Output is the child's.
func (a *InputAdapter) Output() []*attribute { return a.Child.Output() }

// Canonical is the child's.
func (a *InputAdapter) Canonical() SparkPlan { return plans.Canonicalized(a.Child) }

// ColumnarToRow turns its child's batches of columns into rows.
type ColumnarToRow struct {
	Preserving
	fused
	Child SparkPlan
}

// Output is the child's.
func (c *ColumnarToRow) Output() []*attribute { return c.Child.Output() }

// Canonical is the child's.
func (c *ColumnarToRow) Canonical() SparkPlan { return plans.Canonicalized(c.Child) }

// StringArgs is empty.
func (*ColumnarToRow) StringArgs() []any { return nil }
