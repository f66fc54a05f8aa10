package optimizer

import (
	"slices"

	"github.com/treekit/treekit/catalyst/builtin/collections"
	"github.com/treekit/treekit/catalyst/conf"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// InferFiltersFromGenerate drops early the rows from which a generator makes nothing. It does so only for
// a column, as anything else would be computed twice.
//
//	Generate explode(a)       Generate explode(a)
//	+- t                  =>  +- Filter ((size(a) > 0) AND isnotnull(a))
//	                             +- t
var InferFiltersFromGenerate = rules.Up[logicalPlan]("InferFiltersFromGenerate",
	"Filters out the empty and NULL collections below a generator that makes no row of them.",
	func(g *plans.Generate) logicalPlan {
		args := treenode.Children(g.Generator)
		if g.Outer || len(args) != 1 || !match.Is[*attribute](args[0]) || !function.Has(g.Generator, function.Unnests) {
			return g
		}
		missing := expressions.NewExpressionSet[expression](
			expressions.NewGreaterThan(collections.Size.Of(expressions.Env{}, args[0]), expressions.Lit(0)),
			expressions.NewIsNotNull(args[0]),
		).Minus(Constraints(g.Child)).Slice()
		if len(missing) == 0 {
			return g
		}
		filtered := treenode.Copy(g)
		filtered.Child = &plans.Filter{Condition: expressions.AndAll(missing), Child: g.Child}
		return filtered
	})

// InferFiltersFromConstraints writes down what a condition implies, so that it can be pushed to
// places that the condition itself cannot reach.
//
//	Join Inner, (a = x)          Join Inner, (a = x)
//	:- Filter (a > 1)        =>  :- Filter (isnotnull(a) AND (a > 1))
//	:  +- t                      :  +- t
//	+- u                         +- Filter ((x > 1) AND isnotnull(x))
//	                                +- u
var InferFiltersFromConstraints = Rule{
	Name: "InferFiltersFromConstraints",
	Doc:  "Adds the filters that follow from a condition, such as a NULL check on each join key.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		if !conf.Of(run).ConstraintPropagation {
			return plan, nil
		}
		if err := deriveJoinConstraints(run, plan); err != nil {
			return plan, err
		}
		return inferFilters(run, plan)
	},
}

var inferFilters = rules.LawsDown[logicalPlan]("", "", match.Laws[logicalPlan](inferFromCondition, inferJoinFilters)).Apply

func inferFromCondition(f *plans.Filter) logicalPlan {
	stated := Constraints(f.Child).With(conjuncts(f.Condition)...)
	if inferred := Constraints(f).Minus(stated).Slice(); len(inferred) > 0 {
		return &plans.Filter{Condition: expressions.NewAnd(expressions.AndAll(inferred), f.Condition), Child: f.Child}
	}
	return f
}

// inferJoinFilters filters each side whose rows without a match are of no use.
func inferJoinFilters(j *plans.Join) logicalPlan {
	if j.JoinType == plans.FullOuter || j.JoinType == plans.LeftSingle || match.Is[plans.ExistenceJoin](j.JoinType) {
		return j
	}
	matches := j
	if !plans.IsInnerLike(j.JoinType) {
		matches = &plans.Join{Left: j.Left, Right: j.Right, JoinType: plans.Inner, Condition: j.Condition}
	}
	filtered := func(side logicalPlan) logicalPlan {
		columns, known := plans.OutputSet(side), Constraints(side)
		return plans.Where(lists.Filter(Constraints(matches).Slice(), func(e expression) bool {
			return expressions.EveryReference(e, columns.Contains) && !known.Contains(e)
		}), side)
	}
	c := treenode.Copy(j)
	if dropsUnmatchedLeft(j.JoinType) {
		c.Left = filtered(j.Left)
	}
	if dropsUnmatchedRight(j.JoinType) {
		c.Right = filtered(j.Right)
	}
	return c
}

// PruneFilters drops the tests whose outcome is known.
//
//	Filter ((a > 1) AND (b > 2))      Filter (b > 2)
//	+- Limit 5                    =>  +- Limit 5
//	   +- Filter (a > 1)                 +- Filter (a > 1)
//
//	Filter false                  =>  LocalRelation <empty>
var PruneFilters = Rule{
	Name: "PruneFilters",
	Doc:  "Removes conditions that every row meets, and empties a plan whose condition no row can meet.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		if conf.Of(run).ConstraintPropagation {
			return pruneImpliedFilters(run, plan)
		}
		return pruneConstantFilters(run, plan)
	},
}

var (
	pruneConstantFilters = rules.Down[logicalPlan]("", "", pruneConstantFilter, pure()).Apply
	prunedOfImplied      = pure()
)

func pruneImpliedFilters(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
	return treenode.TryTransformDown(plan, func(f *plans.Filter) (logicalPlan, error) {
		if match.Is[*plans.Join](f.Child) {
			if err := deriveJoinConstraints(run, f.Child); err != nil {
				return f, err
			}
		}
		return pruneImpliedFilter(f), nil
	}, prunedOfImplied, run.Option())
}

func pruneConstantFilter(f *plans.Filter) logicalPlan {
	switch {
	case expressions.IsTrue(f.Condition):
		return f.Child
	case match.Is[*expressions.Literal](f.Condition):
		return emptyLike(f)
	}
	return f
}

func pruneImpliedFilter(f *plans.Filter) logicalPlan {
	if match.Is[*expressions.Literal](f.Condition) {
		return pruneConstantFilter(f)
	}
	tests := conjuncts(f.Condition)
	if open := slices.DeleteFunc(tests, func(e expression) bool { return isImplied(e, f.Child) }); len(open) < len(tests) {
		return plans.Where(open, f.Child)
	}
	return f
}

// isImplied reports whether e is one of a plan's constraints. It does not derive them for a test of
// what the plan aggregates, since all that is ever known of that is whether it can be NULL.
func isImplied(e expression, plan logicalPlan) bool {
	if match.Is[*plans.Aggregate](plan) || match.Is[*plans.Window](plan) {
		read := expressions.References(e)
		for _, item := range selectList(plan) {
			if read.ContainsID(item.ExprID()) && (match.Is[*plans.Window](plan) || expressions.Holds[*expressions.AggregateExpression](item)) {
				return !expressions.Nullable(item) && expressions.SemanticEquals(e, notNull(item.ToAttribute()))
			}
		}
	}
	return Constraints(plan).Contains(e)
}
