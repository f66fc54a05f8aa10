package optimizer

import (
	"slices"

	"github.com/treekit/treekit/catalyst/builtin/collections"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// NullPropagation uses what is known to be NULL, or never to be.
//
//	Project [(a + null), coalesce(null, b, 0, a)]  =>  Project [null, coalesce(b, 0)]
var NullPropagation = rules.Up[logicalPlan]("NullPropagation",
	"Simplifies expressions over a NULL literal, and null checks and counts of what cannot be NULL.",
	propagateNull, treenode.ContainingAny(expressions.NullLiteral, expressions.UnusualNullTest,
		treenode.PatternOf[*expressions.Coalesce](), treenode.PatternOf[*expressions.Count]()), pure())

func propagateNull(e expression) expression {
	switch e := e.(type) {
	case *expressions.AggregateExpression:
		return simplifyCount(e)
	case *expressions.WindowExpression:
		if expressions.Foldable(e.Function) { // a count that simplifyCount has just found to be 0
			return e.Function
		}
	case *expressions.IsNull:
		if !expressions.Nullable(e.Child) {
			return expressions.Lit(false)
		}
	case *expressions.IsNotNull:
		if !expressions.Nullable(e.Child) {
			return expressions.Lit(true)
		}
	case *expressions.EqualNullSafe:
		if expressions.IsNullLiteral(e.Left) {
			return expressions.NewIsNull(e.Right)
		}
		if expressions.IsNullLiteral(e.Right) {
			return expressions.NewIsNull(e.Left)
		}
	case *expressions.Coalesce:
		return shortenCoalesce(e)
	case *expressions.In:
		if expressions.IsNullLiteral(e.Value) && len(e.List) > 0 {
			return unknown()
		}
	case *plans.InSubquery:
		// NULL is in no empty set, and may be in any other.
		if len(e.Values) == 1 && expressions.IsNullLiteral(e.Values[0]) && len(e.Query.JoinCond) == 0 && len(e.Query.OuterAttrs) == 0 {
			return expressions.NewIf(&plans.Exists{Subquery: plans.NewSubquery(e.Query.Plan)}, unknown(), expressions.Lit(false))
		}
	default:
		if expressions.NullIntolerant(e) && slices.ContainsFunc(treenode.Children(e), expressions.IsNullLiteral) {
			return expressions.Null(e.DataType())
		}
	}
	return e
}

// unknown is the NULL of type boolean.
func unknown() expression { return expressions.Null(types.Boolean) }

func simplifyCount(aggregate *expressions.AggregateExpression) expression {
	switch count, ok := aggregate.Function.(*expressions.Count); {
	case ok && lists.Every(count.Args, expressions.IsNullLiteral):
		return expressions.NewCast(expressions.Lit(int64(0)), types.Long)
	case ok && product.Equal(count, countRows):
	case ok && !aggregate.Distinct && !slices.ContainsFunc(count.Args, expressions.Nullable):
		rows := treenode.Copy(aggregate)
		rows.Function = expressions.NewCount(expressions.Lit(1))
		return rows
	}
	return aggregate
}

// shortenCoalesce drops the NULLs, and all that follows an argument that cannot be NULL.
// A call that equals countRows stays the same object, which copies of a plan share with its buffer's columns.
var countRows = expressions.NewCount(expressions.Lit(1))

func shortenCoalesce(coalesce *expressions.Coalesce) expression {
	args := slices.DeleteFunc(slices.Clone(coalesce.Args), expressions.IsNullLiteral)
	switch len(args) {
	case 0:
		return expressions.Null(coalesce.DataType())
	case 1:
		return args[0]
	}
	if last := slices.IndexFunc(args, func(e expression) bool { return !expressions.Nullable(e) }); last >= 0 {
		args = args[:last+1]
	}
	return expressions.NewCoalesce(args...)
}

// NullDownPropagation turns a null check into checks of columns, which a scan can take over.
//
//	Filter isnull((a > b))  =>  Filter (isnull(a) OR isnull(b))
var NullDownPropagation = rules.Down[logicalPlan]("NullDownPropagation",
	"Moves a null check of a NOT or an inequality to its operands.",
	func(e expression) expression {
		switch e := e.(type) {
		case *expressions.IsNull:
			if operands := nullSources(e.Child); operands != nil {
				return expressions.OrAll(expressions.List(lists.Map(operands, expressions.NewIsNull)))
			}
		case *expressions.IsNotNull:
			if operands := nullSources(e.Child); operands != nil {
				return expressions.AndAll(expressions.List(lists.Map(operands, expressions.NewIsNotNull)))
			}
		}
		return e
	}, treenode.ContainingAny(expressions.UnusualNullTest), pure())

// nullSources returns the operands of e if it is NULL exactly when one of them is. Equalities are left
// out, because the planner knows the join of a NOT IN by its isnull(a = b).
func nullSources(e expression) []expression {
	if match.Is[*expressions.Not](e) || isInequality(e) && expressions.Deterministic(e) {
		return treenode.Children(e)
	}
	return nil
}

// ReplaceNullWithFalseInPredicate gives BooleanSimplification a literal that it can use.
//
//	Filter ((a > 1) AND null)  =>  Filter ((a > 1) AND false)
var ReplaceNullWithFalseInPredicate = rules.Down[logicalPlan]("ReplaceNullWithFalseInPredicate",
	"Replaces NULL with false in conditions, where only true counts.",
	func(operator logicalPlan) logicalPlan {
		if !mayHaveNullCondition(treenode.PatternsOf(operator)) {
			return operator
		}
		switch operator.(type) {
		case *plans.Filter, *plans.Join:
			return queryplan.MapExpressions(operator, nullAsFalse)
		}
		return queryplan.TransformExpressionsDown(operator, nullAsFalseInConditions,
			treenode.ContainingAny(expressions.NullLiteral, expressions.TrueOrFalseLiteral))
	}, treenode.WithPruning(mayHaveNullCondition), pure())

// mayHaveNullCondition is part of the rule's meaning, and not only its pruning: as in Spark, a CASE
// gets its ELSE false only in a plan that has one of these.
var mayHaveNullCondition = treenode.ContainsAny(
	expressions.NullLiteral, expressions.TrueOrFalseLiteral, treenode.PatternOf[*expressions.InSet]())

// nullAsFalseInConditions finds the conditions within an expression whose own NULL does matter.
func nullAsFalseInConditions(e expression) expression {
	switch e := e.(type) {
	case *expressions.EqualNullSafe:
		if expressions.IsTrue(e.Left) || expressions.IsTrue(e.Right) {
			return treenode.MapChildren[expression](e, nullAsFalse)
		}
	case *expressions.If:
		return expressions.NewIf(nullAsFalse(e.Predicate), e.Then, e.Else)
	case *expressions.CaseWhen:
		return withBranches(e, lists.Map(e.Branches, func(b expressions.Branch) expressions.Branch {
			return expressions.Branch{When: nullAsFalse(b.When), Then: b.Then}
		}), e.Else)
	case function.HigherOrder:
		if collections.Filter.Calls(e) || collections.MapFilter.Calls(e) {
			return treenode.MapChildren[expression](e, func(arg expression) expression {
				if match.Is[*expressions.Lambda](arg) {
					return treenode.MapChildren(arg, nullAsFalse)
				}
				return arg
			})
		}
	}
	return e
}

// nullAsFalse rewrites a condition of which it only matters whether it is true.
func nullAsFalse(condition expression) expression {
	switch e := condition.(type) {
	case *expressions.Literal:
		if e.Value == nil {
			return expressions.Lit(false)
		}
	case *expressions.Not:
		if neverFalse(e.Child) {
			return expressions.Lit(false)
		}
	case *expressions.And, *expressions.Or, *expressions.If:
		return treenode.MapChildren(condition, nullAsFalse)
	case *expressions.CaseWhen:
		if e.Else == nil {
			condition = withBranches(e, e.Branches, expressions.Lit(false))
		}
		return treenode.MapChildren(condition, nullAsFalse)
	}
	return condition
}

// neverFalse reports whether e is an IN with a NULL on either side.
func neverFalse(e expression) bool {
	switch e := e.(type) {
	case *expressions.In:
		return expressions.IsNullLiteral(e.Value) || slices.ContainsFunc(e.List, expressions.IsNullLiteral)
	case *expressions.InSet:
		return expressions.IsNullLiteral(e.Child) || slices.Contains(e.Values, nil)
	}
	return false
}
