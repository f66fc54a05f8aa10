package optimizer

import (
	"math"
	"slices"

	"github.com/treekit/treekit/catalyst/conf"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/internal/match"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

// CollapseWindow computes two windows in one pass.
//
//	Window [max(b) AS hi], [a]            Window [min(b) AS lo, max(b) AS hi], [a]
//	+- Window [min(b) AS lo], [a]     =>  +- t
//	   +- t
var CollapseWindow = Rule{
	Name: "CollapseWindow",
	Doc:  "Merges adjacent windows that have the same partitioning and order.",
	Apply: bottomUp(func(upper *plans.Window) logicalPlan {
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
	}),
}

// TransposeWindow runs first the window with fewer keys. Rows that are together by those are together
// by more keys too, which saves a shuffle.
//
//	Window [min(d)], [a]                  Project
//	+- Window [max(d)], [a, b]        =>  +- Window [max(d)], [a, b]
//	   +- t                                  +- Window [min(d)], [a]
//	                                            +- t
var TransposeWindow = Rule{
	Name: "TransposeWindow",
	Doc:  "Swaps adjacent windows so that one shuffle serves both.",
	Apply: bottomUp(func(upper *plans.Window) logicalPlan {
		lower, ok := independentWindowBelow(upper)
		if !ok || len(upper.PartitionSpec) >= len(lower.PartitionSpec) ||
			!lists.Every(upper.PartitionSpec, expressions.NewExpressionSet(lower.PartitionSpec...).Contains) ||
			!expressions.AllDeterministic(plans.Expressions[logicalPlan](upper)) ||
			!expressions.AllDeterministic(plans.Expressions[logicalPlan](lower)) {
			return upper
		}
		return inPlaceOf(upper, plans.WithChild(lower, plans.WithChild(upper, lower.Child)))
	}),
}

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
var EliminateWindowPartitions = Rule{
	Name: "EliminateWindowPartitions",
	Doc:  "Removes constants from the keys that partition a window.",
	Apply: topDown(func(w *plans.Window) logicalPlan {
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
	}),
}

func withoutConstants(list []expression) []expression {
	return slices.DeleteFunc(slices.Clone(list), expressions.Foldable)
}

// OptimizeWindowFunctions reads the first row of a frame rather than aggregating all of it.
//
//	first(b) OVER (ORDER BY a ROWS UNBOUNDED PRECEDING)  =>  nth_value(b, 1) OVER (the same)
var OptimizeWindowFunctions = Rule{
	Name: "OptimizeWindowFunctions",
	Doc:  "Rewrites first() over a frame that starts with the partition as nth_value(1).",
	Apply: topDown(func(w *plans.Window) logicalPlan {
		return queryplan.TransformExpressionsUp[logicalPlan](w, firstToNthValue)
	}, treenode.Containing[*expressions.First]()),
}

func firstToNthValue(w *expressions.WindowExpression) expression {
	call, ok := w.Function.(*expressions.AggregateExpression)
	if !ok || len(w.Spec.OrderBy) == 0 || call.Filter != nil ||
		!rowsFromStartTo[*expressions.CurrentRow](w) && !rowsFromStartTo[*expressions.UnboundedFollowing](w) {
		return w
	}
	first, ok := call.Function.(*expressions.First)
	if !ok {
		return w
	}
	c := treenode.Copy(w)
	c.Function = expressions.NewNthValue(first.Child, expressions.Lit(1), first.IgnoreNulls)
	return c
}

// rowsFromStartTo reports whether the frame is ROWS BETWEEN UNBOUNDED PRECEDING AND End.
func rowsFromStartTo[End any](w *expressions.WindowExpression) bool {
	frame := w.Spec.Frame
	return frame != nil && frame.Type == expressions.RowFrame && match.Is[*expressions.UnboundedPreceding](frame.Lower) && match.Is[End](frame.Upper)
}

// runningFunction returns the function of a window's column if its value in a row depends on no later row.
func runningFunction(column namedExpression) (expression, bool) {
	w, ok := unaliased(column).(*expressions.WindowExpression)
	if !ok || !rowsFromStartTo[*expressions.CurrentRow](w) {
		return nil, false
	}
	switch w.Function.(type) {
	case *expressions.PercentRank, *expressions.CumeDist, *expressions.NTile:
		return nil, false
	}
	return w.Function, true
}

func isRunning(column namedExpression) bool {
	_, ok := runningFunction(column)
	return ok
}

func isRanking(column namedExpression) bool {
	function, _ := runningFunction(column)
	return match.Is[*expressions.RowNumber](function) || match.Is[*expressions.Rank](function) || match.Is[*expressions.DenseRank](function)
}

// LimitPushDownThroughWindow ranks only the rows that a limit keeps.
//
//	LocalLimit 5                              Window [rank()], [a ASC]
//	+- Window [rank()], [a ASC]           =>  +- Limit 5
//	   +- t                                      +- Sort [a ASC], true
//	                                                +- t
var LimitPushDownThroughWindow = Rule{
	Name: "LimitPushDownThroughWindow",
	Doc:  "Turns a limit over a ranking of all rows into a top-N below it.",
	Apply: topDown(func(l *plans.LocalLimit) logicalPlan {
		if p, ok := l.Child.(*plans.Project); ok {
			if w, ok := rankTopRows(l.Limit, p.Child); ok {
				return plans.WithChild(p, w)
			}
		} else if w, ok := rankTopRows(l.Limit, l.Child); ok {
			return w
		}
		return l
	}, treenode.Containing[*plans.Window]()),
}

// maxTopRows is the largest limit for which Spark keeps the top rows in one array.
const maxTopRows = math.MaxInt32 - 16

func rankTopRows(limit expression, plan logicalPlan) (logicalPlan, bool) {
	w, ok := plan.(*plans.Window)
	n, constant := plans.RowCount(limit)
	if !ok || !constant || n > maxTopRows || len(w.PartitionSpec) > 0 || !lists.Every(w.WindowExpressions, isRanking) || atMost(w.Child, n) {
		return nil, false
	}
	return plans.WithChild(w, plans.NewLimit(limit, &plans.Sort{Order: w.OrderSpec, Global: true, Child: w.Child})), true
}

// InferWindowGroupLimit drops early the rows whose rank is too high for a Filter above.
//
//	Filter (r <= 3)                           Filter (r <= 3)
//	+- Window [rank() AS r], [a], [b]     =>  +- Window [rank() AS r], [a], [b]
//	   +- t                                      +- WindowGroupLimit [a], [b], rank(b), 3
//	                                                +- t
var InferWindowGroupLimit = Rule{
	Name: "InferWindowGroupLimit",
	Doc:  "Keeps only the top rows of each partition when a filter bounds their rank.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		threshold := int64(conf.Of(run).WindowGroupLimitThreshold)
		if threshold < 0 {
			return plan, nil
		}
		return treenode.TransformDown(plan, func(f *plans.Filter) logicalPlan {
			return limitWindowGroups(f, threshold)
		}, treenode.Containing[*plans.Window](), run.Option()), nil
	},
}

func limitWindowGroups(f *plans.Filter, threshold int64) logicalPlan {
	w, ok := f.Child.(*plans.Window)
	if !ok || match.Is[*plans.WindowGroupLimit](w.Child) || len(w.OrderSpec) == 0 || !lists.Every(w.WindowExpressions, isRunning) {
		return f
	}
	function, limit := tightestRanking(w, conjuncts(f.Condition))
	switch {
	case function == nil || limit > threshold || atMost(w.Child, limit):
		return f
	case limit <= 0:
		return emptyLike(f)
	case match.Is[*expressions.RowNumber](function) && len(w.PartitionSpec) == 0 && limit <= maxTopRows:
		return plans.WithChild(f, plans.NewLimit(expressions.Lit(int(limit)), w))
	}
	return plans.WithChild(f, plans.WithChild(w, &plans.WindowGroupLimit{
		PartitionSpec: w.PartitionSpec, OrderSpec: w.OrderSpec, RankLikeFunction: function, Limit: int(limit), Child: w.Child,
	}))
}

// tightestRanking returns the ranking function with the lowest bound, or nil. It prefers row_number,
// which lets no ties through.
func tightestRanking(w *plans.Window, tests []expression) (best expression, limit int64) {
	for _, column := range lists.Filter(w.WindowExpressions, isRanking) {
		function, _ := runningFunction(column)
		exact, bestExact := match.Is[*expressions.RowNumber](function), match.Is[*expressions.RowNumber](best)
		for _, test := range tests {
			bound, ok := upperBound(test, column.ToAttribute())
			if ok && (best == nil || exact && !bestExact || exact == bestExact && bound < limit) {
				best, limit, bestExact = function, bound, exact
			}
		}
	}
	return best, limit
}

// upperBound returns the highest value of an integer column that passes a comparison with a literal.
func upperBound(test expression, column *attribute) (int64, bool) {
	comparison, ok := test.(expressions.BinaryComparison)
	if !ok {
		return 0, false
	}
	if left, _ := comparison.Operands(); match.Is[*expressions.Literal](left) {
		comparison = comparison.Mirrored()
	}
	left, right := comparison.Operands()
	literal, ok := right.(*expressions.Literal)
	if !ok || !expressions.SemanticEquals(left, column) {
		return 0, false
	}
	bound, ok := literal.Value.(int32)
	switch comparison.(type) {
	case *expressions.EqualTo, *expressions.LessThanOrEqual:
		return int64(bound), ok
	case *expressions.LessThan:
		return int64(bound) - 1, ok
	}
	return 0, false
}
