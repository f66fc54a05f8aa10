package optimizer

import (
	"math"

	"github.com/treekit/treekit/catalyst/builtin/aggregates"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// onlyGroups reports whether an Aggregate gives just keys and constants, as DISTINCT does.
func onlyGroups(a *plans.Aggregate) bool {
	if len(a.GroupingExpressions) == 0 || expressions.AnyHolds[*expressions.AggregateExpression](a.AggregateExpressions) {
		return false
	}
	keys := expressions.NewExpressionSet(a.GroupingExpressions...)
	return lists.Every(a.AggregateExpressions, func(e namedExpression) bool {
		return expressions.Foldable(unaliased(e)) || keys.Contains(unaliased(e))
	})
}

// aggregateCalls returns the calls of aggregate functions in an Aggregate, in the order written.
func aggregateCalls(a *plans.Aggregate) []*expressions.AggregateExpression {
	var calls []*expressions.AggregateExpression
	for _, e := range a.AggregateExpressions {
		for call := range treenode.All[*expressions.AggregateExpression, expression](e) {
			calls = append(calls, call)
		}
	}
	return calls
}

// ignoresDuplicates reports whether repeating input rows leaves an Aggregate's result as it is.
func ignoresDuplicates(a *plans.Aggregate) bool {
	return lists.Every(aggregateCalls(a), func(call *expressions.AggregateExpression) bool {
		return call.Distinct || duplicateAgnostic(call.Function)
	})
}

func duplicateAgnostic(aggregate expression) bool {
	return match.Is[*expressions.Min](aggregate) || match.Is[*expressions.Max](aggregate) || function.Has(aggregate, function.IgnoresDuplicates)
}

// firstOf returns a call of first.
func firstOf(value expression, ignoreNulls bool) aggregateCall {
	first := aggregates.First.Of(expressions.Env{}, value, expressions.Lit(ignoreNulls))
	return expressions.NewAggregateExpression(first.(expressions.AggregateFunction))
}

func withGrouping(a *plans.Aggregate, keys []expression) logicalPlan {
	c := treenode.Copy(a)
	c.GroupingExpressions = keys
	return c
}

// PullOutGroupingExpressions computes each key below the Aggregate. Later rules may then simplify the
// select list without making it differ from the keys.
//
//	Aggregate [isnull(a)], [NOT isnull(a)]        Aggregate [k], [NOT k]
//	+- t                                      =>  +- Project [*, isnull(a) AS k]
//	                                                 +- t
var PullOutGroupingExpressions = rules.Down[logicalPlan]("PullOutGroupingExpressions",
	"Computes the keys of a GROUP BY in a projection below it.",
	pullOutGroupingExpressions, pure())

func pullOutGroupingExpressions(a *plans.Aggregate) logicalPlan {
	var computed []namedExpression
	var columns expressions.ExpressionMap[expression]
	keys := lists.Map(a.GroupingExpressions, func(key expression) expression {
		if len(treenode.Children(key)) == 0 || expressions.Foldable(key) {
			return key
		}
		if column, ok := columns.Get(key); ok {
			return column
		}
		alias := expressions.NewAlias(key, "_groupingexpression")
		computed = append(computed, alias)
		columns.Add(key, alias.ToAttribute())
		return alias.ToAttribute()
	})
	if len(computed) == 0 {
		return a
	}
	results := lists.Map(a.AggregateExpressions, func(result namedExpression) namedExpression {
		return replaceOutermost(result, func(e expression) (expression, bool) {
			if match.Is[*expressions.AggregateExpression](e) {
				return e, true
			}
			return columns.Get(e)
		}).(namedExpression)
	})
	child := &plans.Project{ProjectList: append(expressions.Named(a.Child.Output()), computed...), Child: a.Child}
	return &plans.Aggregate{GroupingExpressions: keys, AggregateExpressions: results, Child: child}
}

// RemoveLiteralFromGroupExpressions drops the keys that are constants. If all are, one must stay: an
// Aggregate without keys would give a row even for no input.
//
//	Aggregate [a, 'k'], [count(1)]  =>  Aggregate [a], [count(1)]
var RemoveLiteralFromGroupExpressions = rules.Down[logicalPlan]("RemoveLiteralFromGroupExpressions",
	"Removes constants from the keys of a GROUP BY.",
	func(a *plans.Aggregate) logicalPlan {
		switch keys := withoutConstants(a.GroupingExpressions); len(keys) {
		case len(a.GroupingExpressions):
			return a
		case 0:
			return withGrouping(a, []expression{expressions.Lit(0)})
		default:
			return withGrouping(a, keys)
		}
	}, pure())

// RemoveRepetitionFromGroupExpressions groups by each key once.
//
//	Aggregate [a, b, a], [count(1)]  =>  Aggregate [a, b], [count(1)]
var RemoveRepetitionFromGroupExpressions = rules.Down[logicalPlan]("RemoveRepetitionFromGroupExpressions",
	"Removes repeated keys from a GROUP BY.",
	func(a *plans.Aggregate) logicalPlan {
		if keys := expressions.NewExpressionSet(a.GroupingExpressions...); keys.Len() < len(a.GroupingExpressions) {
			return withGrouping(a, keys.Slice())
		}
		return a
	}, pure())

// RemoveRedundantAggregates removes an Aggregate that only drops duplicates, where the one above does
// not mind them or the input has none.
//
//	Aggregate [a], [a, max(b)]            Aggregate [a], [a, max(b)]
//	+- Aggregate [a, b], [a, b]       =>  +- Project [a, b]
//	   +- t                                  +- t
var RemoveRedundantAggregates = rules.Up[logicalPlan]("RemoveRedundantAggregates",
	"Removes a grouping that another one above or below makes needless.",
	removeRedundantAggregate, pure())

func removeRedundantAggregate(upper *plans.Aggregate) logicalPlan {
	if lower, ok := upper.Child.(*plans.Aggregate); ok && len(lower.GroupingExpressions) > 0 && ignoresDuplicates(upper) {
		read := lists.Filter(lower.AggregateExpressions, func(e namedExpression) bool {
			return plans.References[logicalPlan](upper).ContainsID(e.ExprID())
		})
		if expressions.AllDeterministic(read) && len(withoutAggregates(read)) == len(read) {
			return treenode.WithChild(upper, &plans.Project{ProjectList: read, Child: lower.Child})
		}
	}
	if onlyGroups(upper) && plans.UniqueOn(upper.Child, upper.GroupingExpressions) {
		return &plans.Project{ProjectList: upper.AggregateExpressions, Child: upper.Child}
	}
	return upper
}

// EliminateDistinct drops DISTINCT from a call that duplicates cannot change or cannot reach.
//
//	max(DISTINCT a)  =>  max(a)
var EliminateDistinct = rules.Down[logicalPlan]("EliminateDistinct",
	"Removes DISTINCT from an aggregate function that it makes no difference to.",
	func(a *plans.Aggregate) logicalPlan {
		return queryplan.TransformExpressionsDown[logicalPlan](a, func(call *expressions.AggregateExpression) expression {
			if call.Distinct && (duplicateAgnostic(call.Function) || plans.UniqueOn(a.Child, call.VaryingArguments())) {
				return withoutDistinct(call)
			}
			return call
		})
	}, pure())

func withoutDistinct(call *expressions.AggregateExpression) expression {
	c := treenode.Copy(call)
	c.Distinct = false
	return c
}

// EliminateAggregateFilter settles a FILTER clause that is a constant.
//
//	sum(a) FILTER (WHERE true)     =>  sum(a)
//	count(a) FILTER (WHERE false)  =>  0
var EliminateAggregateFilter = rules.Down[logicalPlan]("EliminateAggregateFilter",
	"Removes an aggregate function's FILTER that keeps every row, and folds one that keeps none.",
	func(a *plans.Aggregate) logicalPlan {
		return queryplan.TransformExpressionsDown[logicalPlan](a, eliminateAggregateFilter)
	}, treenode.ContainingAny(expressions.TrueOrFalseLiteral), pure())

func eliminateAggregateFilter(call *expressions.AggregateExpression) expression {
	switch {
	case expressions.IsTrue(call.Filter):
		c := treenode.Copy(call)
		c.Filter = nil
		return c
	case expressions.IsFalse(call.Filter):
		if result, ok := resultOfNoRows(call.Function); ok {
			return result
		}
	}
	return call
}

// resultOfNoRows returns what an aggregate function gives for an empty group: 0 for count, NULL for most.
func resultOfNoRows(function expressions.AggregateFunction) (*expressions.Literal, bool) {
	aggregator := function.Aggregator(expressions.NewCompiler(nil, expressions.Env{}))
	buffer := make(types.Row, len(function.Buffer()))
	aggregator.Init(buffer)
	result, err := aggregator.Result(buffer)
	return expressions.NewLiteral(result, function.DataType()), err == nil
}

// The digits that a long and a double hold exactly.
const (
	longDigits   = 18
	doubleDigits = 15
)

// DecimalAggregates sums small decimals as the integers that they are scaled from.
//
//	sum(m)  =>  MakeDecimal(sum(UnscaledValue(m)), 17, 2)
//	avg(m)  =>  cast((avg(UnscaledValue(m)) / 100.0) as decimal(11,6))
var DecimalAggregates = rules.Down[logicalPlan]("DecimalAggregates",
	"Computes sums and averages of small decimals with machine numbers.",
	func(plan logicalPlan) logicalPlan {
		if !match.Is[*plans.Aggregate](plan) && !match.Is[*plans.Window](plan) {
			return plan
		}
		return queryplan.MapExpressions(plan, func(e expression) expression { return replaceOutermost(e, unscaledAggregate) })
	}, containingEither[*expressions.Sum, *expressions.Average](), pure())

// unscaledAggregate rewrites a call, with its OVER clause if it has one. It reports false for any other
// node that holds one.
func unscaledAggregate(e expression) (expression, bool) {
	if !treenode.Contains[*expressions.AggregateExpression](e) {
		return e, true
	}
	window, windowed := e.(*expressions.WindowExpression)
	call, ok := e.(*expressions.AggregateExpression)
	if windowed {
		call, ok = window.Function.(*expressions.AggregateExpression)
	}
	if !ok {
		return e, windowed
	}
	calling := func(function expressions.AggregateFunction) expression {
		c := treenode.Copy(call)
		c.Function = function
		if !windowed {
			return c
		}
		w := treenode.Copy(window)
		w.Function = c
		return w
	}
	switch function := call.Function.(type) {
	case *expressions.Sum:
		// The result's ten more digits leave room for billions of rows.
		if t, ok := function.Child.DataType().(types.DecimalType); ok && t.Precision+10 <= longDigits {
			sum := calling(expressions.NewSum(expressions.NewUnscaledValue(function.Child)))
			return expressions.NewMakeDecimal(sum, types.DecimalType{Precision: t.Precision + 10, Scale: t.Scale}), true
		}
	case *expressions.Average:
		if t, ok := function.Child.DataType().(types.DecimalType); ok && t.Precision+4 <= doubleDigits {
			average := calling(expressions.NewAverage(expressions.NewUnscaledValue(function.Child)))
			scaled := expressions.NewDivide(average, expressions.Lit(math.Pow10(t.Scale)))
			return expressions.NewCast(scaled, types.DecimalType{Precision: t.Precision + 4, Scale: t.Scale + 4}), true
		}
	}
	return e, true
}
