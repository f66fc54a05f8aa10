package physical

import "github.com/treekit/treekit/catalyst/plans"

// UnionLoop runs a recursive query level by level. It is a leaf, and shows its parts as logical plans, because
// Spark plans each level only when the rows of the last are known. Here each part is planned once.
type UnionLoop struct {
	Node
	ID                plans.CTEID
	Anchor, Recursion plans.LogicalPlan `tree:"inner"`
	Attributes        []*attribute
	plans.LoopBounds
	// FirstLevel and NextLevel are Anchor and Recursion, ready to run.
	FirstLevel, NextLevel SparkPlan `tree:"-" product:"-"`
}

// Output returns Attributes.
func (l *UnionLoop) Output() []*attribute { return l.Attributes }

// Canonical has the canonical parts, which decide the columns.
func (l *UnionLoop) Canonical() SparkPlan {
	return &UnionLoop{ID: l.ID, Anchor: plans.Canonicalized(l.Anchor), Recursion: plans.Canonicalized(l.Recursion), LoopBounds: l.LoopBounds}
}

// StringArgs are the id, the columns and the bounds.
func (l *UnionLoop) StringArgs() []any { return append([]any{l.ID, l.Attributes}, l.Args()...) }

// UnionLoopRef reads the last level of the running UnionLoop with the same id.
type UnionLoopRef struct {
	Node
	LoopID     plans.CTEID
	Attributes []*attribute
}

// Output returns Attributes.
func (r *UnionLoopRef) Output() []*attribute { return r.Attributes }
