package optimizer

import (
	"slices"

	"github.com/treekit/treekit/catalyst/builtin/numbers"
	"github.com/treekit/treekit/catalyst/conf"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

var (
	simplifyComparisonID   = treenode.NewRuleID()
	withNeedlessComparison = treenode.ContainingAny(expressions.SelfComparison, expressions.TrueOrFalseLiteral)
)

// SimplifyBinaryComparison settles the comparisons that need no comparing.
//
//	Filter ((a <=> a) AND ((b > 1) = false))  =>  Filter (true AND NOT (b > 1))
var SimplifyBinaryComparison = Rule{
	Name: "SimplifyBinaryComparison",
	Doc:  "Replaces a comparison of a value with itself, or of a condition with true or false.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		return treenode.TransformDown(plan, func(operator logicalPlan) logicalPlan {
			return queryplan.TransformExpressionsUp(operator, func(comparison expressions.BinaryComparison) expression {
				return simplifyComparison(comparison, operator)
			}, withNeedlessComparison, run.Option())
		}, withNeedlessComparison, treenode.WithRuleID(simplifyComparisonID), run.Option()), nil
	},
}

func simplifyComparison(comparison expressions.BinaryComparison, operator logicalPlan) expression {
	left, right := comparison.Operands()
	nullSafe := match.Is[*expressions.EqualNullSafe](comparison)
	if expressions.SemanticEquals(left, right) && (nullSafe || !expressions.Nullable(left) && !expressions.Nullable(right) || filtersOutNull(operator, left)) {
		return expressions.Lit(holdsAt(comparison, 0))
	}
	if isInequality(comparison) {
		return comparison
	}
	if isLiteral(left) && !expressions.IsTrue(right) && !expressions.IsFalse(right) {
		left, right = right, left
	}
	switch {
	case nullSafe && expressions.Nullable(left):
	case expressions.IsTrue(right):
		return left
	case expressions.IsFalse(right):
		return expressions.NewNot(left)
	}
	return comparison
}

// filtersOutNull reports whether the operator is a filter that drops the rows where e is NULL.
func filtersOutNull(operator logicalPlan, e expression) bool {
	filter, ok := operator.(*plans.Filter)
	return ok && slices.ContainsFunc(conjuncts(filter.Condition), func(conjunct expression) bool {
		check, ok := conjunct.(*expressions.IsNotNull)
		return ok && expressions.SemanticEquals(check.Child, e)
	})
}

// holdsAt reports whether a comparison is true when its left side is below, at or above its right,
// which an order of -1, 0 or 1 says.
func holdsAt(comparison expressions.BinaryComparison, order int) bool {
	switch comparison.(type) {
	case *expressions.LessThan:
		return order < 0
	case *expressions.LessThanOrEqual:
		return order <= 0
	case *expressions.GreaterThan:
		return order > 0
	case *expressions.GreaterThanOrEqual:
		return order >= 0
	}
	return order == 0
}

// isInequality reports whether e is <, <=, > or >=.
func isInequality(e expression) bool {
	comparison, ok := e.(expressions.BinaryComparison)
	return ok && holdsAt(comparison, -1) != holdsAt(comparison, 1)
}

// oppositeInequality returns a >= b for a < b, and so on.
func oppositeInequality(e expressions.BinaryComparison) expression {
	left, right := e.Operands()
	return compareSo(left, right, !holdsAt(e, -1), !holdsAt(e, 0), !holdsAt(e, 1))
}

// compareSo returns the test that gives these three answers when left is below, at and above right,
// and NULL when left is.
func compareSo(left, right expression, below, at, above bool) expression {
	switch {
	case below && at && above:
		return expressions.NewOr(expressions.NewIsNotNull(left), unknown())
	case below && at:
		return expressions.NewLessThanOrEqual(left, right)
	case below && above:
		return expressions.NewNot(expressions.NewEqualTo(left, right))
	case below:
		return expressions.NewLessThan(left, right)
	case at && above:
		return expressions.NewGreaterThanOrEqual(left, right)
	case at:
		return expressions.NewEqualTo(left, right)
	case above:
		return expressions.NewGreaterThan(left, right)
	}
	return falseUnlessNull(left)
}

func falseUnlessNull(e expression) expression {
	return expressions.NewAnd(expressions.NewIsNull(e), unknown())
}

// OptimizeIn picks the cheapest test for a list of literals.
//
//	Filter (a IN (1,1) OR b IN (1,2,2))  =>  Filter ((a = 1) OR b IN (1,2))
var OptimizeIn = Rule{
	Name: "OptimizeIn",
	Doc:  "Removes repeats from an IN list of literals, and turns one value into an equality and many into a set.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		return queryplan.TryTransformAllExpressions(plan, func(in *expressions.In) (expression, error) {
			if !lists.Every(in.List, isLiteral) {
				return in, nil
			}
			switch list := expressions.NewExpressionSet(in.List...).Slice(); {
			case len(list) == 0:
				return expressions.Lit(false), nil
			case len(list) == 1 && !match.Is[*expressions.CreateNamedStruct](in.Value):
				return expressions.NewEqualTo(in.Value, list[0]), nil
			case len(list) > conf.Of(run).InSetConversionThreshold:
				return &expressions.InSet{Child: in.Value, Values: lists.Map(list, literalValue), Zone: conf.Of(run).TimeZone}, nil
			case len(list) < len(in.List):
				return expressions.NewIn(in.Value, list...), nil
			}
			return in, nil
		}, run.Option())
	},
}

// isEquality reports whether e is = or <=>.
func isEquality(e expression) bool {
	return match.Is[*expressions.EqualTo](e) || match.Is[*expressions.EqualNullSafe](e)
}

func literalValue(e expression) any { return e.(*expressions.Literal).Value }

// OptimizeRand uses the fact that rand lies in [0, 1).
//
//	Filter (rand(7) < 1.0)  =>  Filter true
var OptimizeRand = rules.Down[logicalPlan]("OptimizeRand",
	"Replaces a comparison of rand with a literal outside its range by the answer.",
	func(comparison expressions.BinaryComparison) expression {
		if left, right := comparison.Operands(); numbers.Rand.Calls(right) && isDoubleLiteral(left) && isInequality(comparison) {
			comparison = comparison.Mirrored()
		}
		left, right := comparison.Operands()
		if !numbers.Rand.Calls(left) || !isDoubleLiteral(right) || !isInequality(comparison) {
			return comparison
		}
		switch bound := literalValue(right).(float64); {
		case bound >= 1:
			return expressions.Lit(holdsAt(comparison, -1))
		case bound < 0, bound == 0 && holdsAt(comparison, 0) == holdsAt(comparison, 1):
			return expressions.Lit(holdsAt(comparison, 1))
		}
		return comparison
	}, treenode.ContainingAll(expressions.ExpressionWithRandomSeed, literalPattern, comparisonPattern), pure())

func isDoubleLiteral(e expression) bool {
	literal, ok := e.(*expressions.Literal)
	if ok {
		_, ok = literal.Value.(float64)
	}
	return ok
}
