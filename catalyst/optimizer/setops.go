package optimizer

import (
	"slices"

	"github.com/treekit/treekit/catalyst/builtin/generators"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// ReplaceDistinctWithAggregate groups by every column.
//
//	Distinct           Aggregate [a, b], [a, b]
//	+- t [a, b]    =>  +- t [a, b]
var ReplaceDistinctWithAggregate = rules.Down[logicalPlan]("ReplaceDistinctWithAggregate",
	"Rewrites DISTINCT as a GROUP BY of every column.",
	func(d *plans.Distinct) logicalPlan {
		return groupBy(d.Output(), expressions.Named(d.Output()), d.Child)
	}, pure())

func groupBy(keys []*attribute, results []namedExpression, child logicalPlan) *plans.Aggregate {
	return &plans.Aggregate{GroupingExpressions: expressions.List(keys), AggregateExpressions: results, Child: child}
}

// ReplaceIntersectWithSemiJoin keeps the left rows that the right side has too. To a set operation
// two NULLs are the same, hence <=>.
//
//	Intersect        Distinct
//	:- t [a]     =>  +- Join LeftSemi, (a <=> x)
//	+- u [x]            :- t [a]
//	                    +- u [x]
var ReplaceIntersectWithSemiJoin = rules.Down[logicalPlan]("ReplaceIntersectWithSemiJoin",
	"Rewrites INTERSECT as a distinct semi join.",
	func(i *plans.Intersect) logicalPlan {
		if i.IsAll {
			return i
		}
		return distinctJoinOnRows(i.Left, i.Right, plans.LeftSemi)
	}, pure())

// ReplaceExceptWithAntiJoin keeps the left rows that the right side lacks.
//
//	Except           Distinct
//	:- t [a]     =>  +- Join LeftAnti, (a <=> x)
//	+- u [x]            :- t [a]
//	                    +- u [x]
var ReplaceExceptWithAntiJoin = rules.Down[logicalPlan]("ReplaceExceptWithAntiJoin",
	"Rewrites EXCEPT as a distinct anti join.",
	func(e *plans.Except) logicalPlan {
		if e.IsAll {
			return e
		}
		return distinctJoinOnRows(e.Left, e.Right, plans.LeftAnti)
	}, pure())

func distinctJoinOnRows(left, right logicalPlan, t plans.JoinType) logicalPlan {
	var same []expression
	for i, column := range left.Output() {
		same = append(same, expressions.NewEqualNullSafe(column, right.Output()[i]))
	}
	return &plans.Distinct{Child: &plans.Join{Left: left, Right: right, JoinType: t, Condition: expressions.AndAll(same)}}
}

// ReplaceExceptWithFilter needs no join where both sides filter the same rows.
//
//	Except                      Distinct
//	:- t                    =>  +- Filter NOT coalesce((a > 1), false)
//	+- Filter (a > 1)              +- t
//	   +- t
var ReplaceExceptWithFilter = rules.Down[logicalPlan]("ReplaceExceptWithFilter",
	"Rewrites EXCEPT as a filter where both sides select from the same rows.",
	replaceExceptWithFilter, pure())

func replaceExceptWithFilter(e *plans.Except) logicalPlan {
	if e.IsAll || treenode.Contains[plans.SubqueryExpression](e) || hasRepeatedNames(e.Left.Output()) {
		return e
	}
	left, right := asSelection(e.Left), asSelection(e.Right)
	if right.filter == nil || !right.deterministic || !plans.SameResult[logicalPlan](left.unfiltered, right.unfiltered) {
		return e
	}
	// The test must depend on the result's columns alone, for equal rows to pass or fail it together.
	if !canEvaluate(right.filter.Condition, e.Right) {
		return e
	}
	removed := byPosition(e.Right.Output(), e.Left.Output())(right.filter.Condition)
	kept := expressions.NewNot(expressions.NewCoalesce(removed, expressions.Lit(false)))
	return &plans.Distinct{Child: &plans.Filter{Condition: kept, Child: e.Left}}
}

// selection is a Project over Filters, either of which may be missing.
type selection struct {
	unfiltered    *plans.Project
	filter        *plans.Filter // all of them in one
	deterministic bool
}

func asSelection(plan logicalPlan) selection {
	s := selection{unfiltered: plans.NewProject(plan.Output(), plan), deterministic: true}
	if p, ok := plan.(*plans.Project); ok {
		s.unfiltered.ProjectList, plan = p.ProjectList, p.Child
	}
	for f, ok := plan.(*plans.Filter); ok; f, ok = plan.(*plans.Filter) {
		plan, s.deterministic = f.Child, s.deterministic && expressions.Deterministic(f.Condition)
		if s.filter == nil || !s.deterministic {
			s.filter = f
		} else {
			s.filter = combineFilters(s.filter, f).(*plans.Filter)
		}
	}
	s.unfiltered.Child = plan
	return s
}

func hasRepeatedNames(columns []*attribute) bool {
	names := lists.Map(columns, (*attribute).ColumnName)
	slices.Sort(names)
	return len(slices.Compact(names)) < len(columns)
}

// RewriteExceptAll counts each left row as 1 and each right row as -1, and repeats a row as often as
// its sum says.
//
//	Except All        Project [a]
//	:- t [a]      =>  +- Generate replicaterows(sum, a)
//	+- u [x]             +- Filter (sum > 0)
//	                        +- Aggregate [a], [a, sum(vcol) AS sum]
//	                           +- Union
//	                              :- Project [1 AS vcol, a]
//	                              +- Project [-1 AS vcol, x]
var RewriteExceptAll = rules.Down[logicalPlan]("RewriteExceptAll",
	"Rewrites EXCEPT ALL as a count of each row's surplus on the left.",
	rewriteExceptAll, pure())

func rewriteExceptAll(e *plans.Except) logicalPlan {
	if !e.IsAll {
		return e
	}
	weight := func(w int64) namedExpression { return expressions.NewAlias(expressions.Lit(w), "vcol") }
	first := plans.SeparateRepeatedColumns(e.Left)
	both := &plans.Union{Children: []logicalPlan{marked(first, weight(1)), marked(e.Right, weight(-1))}}
	columns := first.Output()
	sum := expressions.NewAlias(expressions.NewAggregateExpression(expressions.NewSum(both.Output()[0])), "sum")
	return replicated(e.Left.Output(), columns, sum.ToAttribute(), &plans.Filter{
		Condition: expressions.NewGreaterThan(sum.ToAttribute(), expressions.Lit[int64](0)),
		Child:     groupBy(columns, append(expressions.Named(columns), sum), both),
	})
}

// RewriteIntersectAll counts each row on either side, and repeats it as often as the smaller count says.
//
//	Intersect All     Project [a]
//	:- t [a]      =>  +- Generate replicaterows(min_count, a)
//	+- u [x]             +- Project [a, if (n1 > n2) n2 else n1 AS min_count]
//	                        +- Filter ((n1 >= 1) AND (n2 >= 1))
//	                           +- Aggregate [a], [count(vcol1) AS n1, count(vcol2) AS n2, a]
//	                              +- Union
//	                                 :- Project [true AS vcol1, null AS vcol2, a]
//	                                 +- Project [null AS vcol1, true AS vcol2, x]
var RewriteIntersectAll = rules.Down[logicalPlan]("RewriteIntersectAll",
	"Rewrites INTERSECT ALL as the smaller of each row's counts on the two sides.",
	rewriteIntersectAll, pure())

func rewriteIntersectAll(i *plans.Intersect) logicalPlan {
	if !i.IsAll {
		return i
	}
	here, absent := expressions.Lit(true), expressions.Null(types.Boolean)
	first := plans.SeparateRepeatedColumns(i.Left)
	both := &plans.Union{Children: []logicalPlan{
		marked(first, expressions.NewAlias(here, "vcol1"), expressions.NewAlias(absent, "vcol2")),
		marked(i.Right, expressions.NewAlias(absent, "vcol1"), expressions.NewAlias(here, "vcol2")),
	}}
	counts := lists.Map(both.Output()[:2], func(mark *attribute) namedExpression {
		return expressions.NewAlias(expressions.NewAggregateExpression(expressions.NewCount(mark)), mark.Name+"_count")
	})
	columns, left, right, one := first.Output(), counts[0].ToAttribute(), counts[1].ToAttribute(), expressions.Lit[int64](1)
	onBothSides := &plans.Filter{
		Condition: expressions.NewAnd(expressions.NewGreaterThanOrEqual(left, one), expressions.NewGreaterThanOrEqual(right, one)),
		Child:     groupBy(columns, append(counts, expressions.Named(columns)...), both),
	}
	smaller := expressions.NewAlias(expressions.NewIf(expressions.NewGreaterThan(left, right), right, left), "min_count")
	return replicated(i.Left.Output(), columns, smaller.ToAttribute(),
		&plans.Project{ProjectList: append(expressions.Named(columns), smaller), Child: onBothSides})
}

// marked puts columns before those of a plan.
func marked(plan logicalPlan, marks ...namedExpression) logicalPlan {
	return &plans.Project{ProjectList: append(marks, expressions.Named(plan.Output())...), Child: plan}
}

// replicated gives the columns of each row as many times as its count says, and selects the output from them.
func replicated(output, columns []*attribute, count *attribute, child logicalPlan) logicalPlan {
	generator := generators.ReplicateRows.Of(expressions.Env{}, append([]expression{count}, expressions.List(columns)...)...)
	return plans.NewProject(output, &plans.Generate{Generator: generator, GeneratorOutput: columns, Child: child})
}
