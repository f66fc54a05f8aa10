package plans

import (
	"github.com/treekit/treekit/catalyst/expressions"
)

// UnresolvedRelation is the name of a table, a view, a common table expression or some files.
type UnresolvedRelation struct {
	Unresolved
	NameParts []string
}

// StringArgs includes Spark's options and isStreaming, which are never set here.
func (u *UnresolvedRelation) StringArgs() []any { return []any{u.NameParts, "[]", false} }

// UnresolvedTableValuedFunction is a call in FROM, such as range(10).
type UnresolvedTableValuedFunction struct {
	Unresolved
	NameParts []string
	Args      []expressions.Expression
}

// StringArgs includes Spark's isStreaming, which is never set here.
func (u *UnresolvedTableValuedFunction) StringArgs() []any { return []any{u.NameParts, u.Args, false} }

// UnresolvedTVFAliases renames the columns of a call in FROM, as in range(10) AS t(n).
type UnresolvedTVFAliases struct {
	Unresolved
	NameParts   []string
	Child       LogicalPlan
	OutputNames []string
}

// UnresolvedSubqueryColumnAliases renames the columns of a relation, as in pairs AS p(x, y).
type UnresolvedSubqueryColumnAliases struct {
	Unresolved
	OutputNames []string
	Child       LogicalPlan
}

// UnresolvedHaving is HAVING, whose condition may read what only the Aggregate below can compute.
type UnresolvedHaving struct {
	Unresolved
	Condition expressions.Expression
	Child     LogicalPlan
}

// Output is the child's.
func (u *UnresolvedHaving) Output() []*expressions.AttributeReference { return u.Child.Output() }

// WithWindowDefinition is the WINDOW clause.
type WithWindowDefinition struct {
	Node
	// Definitions are resolved where they are used, so rules over expressions pass them by.
	Definitions []WindowDefinition `tree:"-"`
	// ForPipe says that the clause belongs to a |> SELECT, and means nothing to the operators before that.
	ForPipe bool
	Child   LogicalPlan
}

// WindowDefinition is one named window.
type WindowDefinition struct {
	Name string
	Spec *expressions.WindowSpecDefinition
}

func (d WindowDefinition) String() string { return d.Name + "=" + expressions.String(d.Spec) }

// Traits are none, since the analyzer replaces it first.
func (*WithWindowDefinition) Traits() Traits { return NoTraits }

// Output is the child's.
func (w *WithWindowDefinition) Output() []*expressions.AttributeReference { return w.Child.Output() }

// StringArgs are the definitions and ForPipe.
func (w *WithWindowDefinition) StringArgs() []any { return []any{w.Definitions, w.ForPipe} }
