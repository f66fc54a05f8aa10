package optimizer

import (
	"slices"

	"github.com/treekit/treekit/catalyst/builtin/aggregates"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// CollapseWindow computes two windows in one pass.
//
//	Window [max(b) AS hi], [a]            Window [min(b) AS lo, max(b) AS hi], [a]
//	+- Window [min(b) AS lo], [a]     =>  +- t
//	   +- t
var CollapseWindow = rules.Up[logicalPlan]("CollapseWindow",
	"Merges adjacent windows that have the same partitioning and order.",
	func(upper *plans.Window) logicalPlan {
		lower, ok := independentWindowBelow(upper)
		if !ok || len(upper.WindowExpressions) == 0 || len(lower.WindowExpressions) == 0 ||
			!slices.EqualFunc(upper.PartitionSpec, lower.PartitionSpec, expressions.SemanticEquals) ||
			!slices.EqualFunc(expressions.List(upper.OrderSpec), expressions.List(lower.OrderSpec), expressions.SemanticEquals) {
			return upper
		}
		merged := treenode.Copy(upper)
		merged.WindowExpressions, merged.Child = slices.Concat(lower.WindowExpressions, upper.WindowExpressions), lower.Child
		if match.Is[*plans.Project](upper.Child) {
			return inPlaceOf(upper, merged)
		}
		return merged
	}, pure())

// TransposeWindow runs first the window with fewer keys. Rows that are together by those are together
// by more keys too, which saves a shuffle.
//
//	Window [min(d)], [a]                  Project
//	+- Window [max(d)], [a, b]        =>  +- Window [max(d)], [a, b]
//	   +- t                                  +- Window [min(d)], [a]
//	                                            +- t
var TransposeWindow = rules.Up[logicalPlan]("TransposeWindow",
	"Swaps adjacent windows so that one shuffle serves both.",
	func(upper *plans.Window) logicalPlan {
		lower, ok := independentWindowBelow(upper)
		if !ok || len(upper.PartitionSpec) >= len(lower.PartitionSpec) ||
			!lists.Every(upper.PartitionSpec, expressions.NewExpressionSet(lower.PartitionSpec...).Contains) ||
			!expressions.AllDeterministic(plans.Expressions[logicalPlan](upper)) ||
			!expressions.AllDeterministic(plans.Expressions[logicalPlan](lower)) {
			return upper
		}
		return inPlaceOf(upper, treenode.WithChild(lower, treenode.WithChild(upper, lower.Child)))
	}, pure())

// independentWindowBelow returns the next Window down, directly or through a Project, if the upper one
// reads only columns that come from further down.
func independentWindowBelow(upper *plans.Window) (*plans.Window, bool) {
	child := upper.Child
	if p, ok := child.(*plans.Project); ok {
		child = p.Child
	}
	lower, ok := child.(*plans.Window)
	return lower, ok && plans.References[logicalPlan](upper).SubsetOf(plans.OutputSet(lower.Child))
}

// inPlaceOf returns a Project that gives the columns of a Window from a plan that has moved it down.
func inPlaceOf(w *plans.Window, moved logicalPlan) logicalPlan {
	if p, ok := w.Child.(*plans.Project); ok {
		own := expressions.Named(expressions.ToAttributes(w.WindowExpressions))
		return &plans.Project{ProjectList: slices.Concat(p.ProjectList, own), Child: moved}
	}
	return plans.NewProject(w.Output(), moved)
}

// EliminateWindowPartitions drops the keys that are the same for every row.
//
//	Window [rank()], [1, a]  =>  Window [rank()], [a]
var EliminateWindowPartitions = rules.Down[logicalPlan]("EliminateWindowPartitions",
	"Removes constants from the keys that partition a window.",
	func(w *plans.Window) logicalPlan {
		if !slices.ContainsFunc(w.PartitionSpec, expressions.Foldable) {
			return w
		}
		c := treenode.Copy(w)
		c.PartitionSpec = withoutConstants(w.PartitionSpec)
		return queryplan.TransformExpressionsUp[logicalPlan](c, func(spec *expressions.WindowSpecDefinition) expression {
			c := treenode.Copy(spec)
			c.PartitionBy = withoutConstants(spec.PartitionBy)
			return c
		})
	}, pure())

func withoutConstants(list []expression) []expression {
	return slices.DeleteFunc(slices.Clone(list), expressions.Foldable)
}

// OptimizeWindowFunctions reads the first row of a frame rather than aggregating all of it.
//
//	first(b) OVER (ORDER BY a ROWS UNBOUNDED PRECEDING)  =>  nth_value(b, 1) OVER (the same)
var OptimizeWindowFunctions = rules.Down[logicalPlan]("OptimizeWindowFunctions",
	"Rewrites first() over a frame that starts with the partition as nth_value(1).",
	func(w *plans.Window) logicalPlan {
		return queryplan.TransformExpressionsUp[logicalPlan](w, firstToNthValue)
	}, treenode.Containing[*expressions.WindowExpression](), pure())

func firstToNthValue(w *expressions.WindowExpression) expression {
	call, ok := w.Function.(*expressions.AggregateExpression)
	if !ok || len(w.Spec.OrderBy) == 0 || call.Filter != nil ||
		!rowsFromStartTo[*expressions.CurrentRow](w) && !rowsFromStartTo[*expressions.UnboundedFollowing](w) {
		return w
	}
	if !aggregates.First.Calls(call.Function) {
		return w
	}
	args := treenode.Children[expression](call.Function)
	c := treenode.Copy(w)
	c.Function = aggregates.NthValue.Of(expressions.Env{}, args[0], expressions.Lit(1), args[1])
	return c
}

// rowsFromStartTo reports whether the frame is ROWS BETWEEN UNBOUNDED PRECEDING AND End.
func rowsFromStartTo[End any](w *expressions.WindowExpression) bool {
	frame := w.Spec.Frame
	return frame != nil && frame.Type == expressions.RowFrame && match.Is[*expressions.UnboundedPreceding](frame.Lower) && match.Is[End](frame.Upper)
}
