package analysis

import (
	"slices"

	"github.com/treekit/treekit/catalyst/builtin/aggregates"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// ResolvePivot replaces PIVOT by aggregation. If all results are numbers or booleans, it aggregates once for
// each value that occurs, and then gathers the results of a group in an array:
//
//	'Pivot year#2, [2023, 2024], [sum(sold#3)]
//	=>
//	Project [shop#1, sums#5[0] AS 2023#6, sums#5[1] AS 2024#7]
//	+- Aggregate [shop#1], [shop#1, pivotfirst(year#2, sum#4, 2023, 2024) AS sums#5]
//	   +- Aggregate [shop#1, year#2], [shop#1, year#2, sum(sold#3) AS sum#4]
//
// Otherwise each column is an aggregate of its own, such as max(if (year#2 <=> 2023) name#4 else null).
var ResolvePivot = Rule{
	Name: "ResolvePivot",
	Doc:  "Replaces each PIVOT by aggregations that give a column for each value.",
	Apply: operatorsUp(func(r resolver, pivot *plans.Pivot) (logicalPlan, error) {
		if !hasFinalOutput(pivot.Child) || !expressions.AllResolved(plans.Expressions[logicalPlan](pivot)) {
			return pivot, nil
		}
		if len(pivot.Values)*len(pivot.Aggregates) > maxPivotColumns {
			return nil, sqlerr.Unsupported(pivot, "a PIVOT that makes more than %d columns", maxPivotColumns)
		}
		if t := pivot.Column.DataType(); !types.IsOrderable(t) {
			return nil, sqlerr.At(pivot.Column, "INCOMPARABLE_PIVOT_COLUMN", "PIVOT cannot compare values of type %s", t.SQL())
		}
		if err := checkEach(pivot.Aggregates, checkPivotAggregate); err != nil {
			return nil, err
		}
		keys, names, err := r.pivotValues(pivot)
		if err != nil {
			return nil, err
		}
		read := expressions.References(pivot.Column).Union(expressions.References(pivot.Aggregates...))
		p := pivoting{Pivot: pivot, names: names, groups: expressions.Named(slices.DeleteFunc(slices.Clone(pivot.Child.Output()), read.Contains))}
		if lists.Every(pivot.Aggregates, func(e expression) bool { return types.IsNumeric(e.DataType()) || e.DataType() == types.Boolean }) {
			return p.inTwoSteps(keys), nil
		}
		return p.byConditions(), nil
	}),
}

// maxPivotColumns stops a short query from filling memory, as each aggregate is repeated for each value.
const maxPivotColumns = 100_000

func checkPivotAggregate(e expression) error {
	switch e := e.(type) {
	case *expressions.AggregateExpression:
		return nil
	case *attribute:
		return sqlerr.At(e, "_LEGACY_ERROR_TEMP_1006", "PIVOT takes aggregates, and %s stands in none", expressions.Quoted(e))
	}
	return checkEach(treenode.Children(e), checkPivotAggregate)
}

// pivotValues returns each value as one of the column's type, and the name that it gives to its columns.
func (r resolver) pivotValues(pivot *plans.Pivot) (keys []expression, names []string, _ error) {
	t := pivot.Column.DataType()
	for _, item := range pivot.Values {
		value := expressions.TrimAliases(item)
		if !expressions.Foldable(value) {
			return nil, nil, sqlerr.At(item, "NON_LITERAL_PIVOT_VALUES", "the values of PIVOT are constants, and %s is none", expressions.Quoted(value))
		}
		if !types.CanCast(value.DataType(), t) {
			return nil, nil, sqlerr.At(item, "PIVOT_VALUE_DATA_TYPE_MISMATCH", "%s is no value for a column of type %s", expressions.Quoted(value), t.SQL())
		}
		written, err := expressions.Eval(value, r.env())
		if err != nil {
			return nil, nil, err
		}
		key, err := expressions.Eval(expressions.NewCast(value, t), r.env())
		if err != nil {
			return nil, nil, err
		}
		keys = append(keys, expressions.NewLiteral(key, types.AsNullable(t)))
		names = append(names, nameOr(item, types.Format(written, value.DataType(), r.env().Zone)))
	}
	return keys, names, nil
}

func nameOr(e expression, otherwise string) string {
	if alias, ok := e.(*expressions.Alias); ok {
		return alias.Name
	}
	return otherwise
}

// pivoting is a PIVOT that has passed the checks.
type pivoting struct {
	*plans.Pivot
	// groups are the child's columns that it does not read.
	groups []namedExpression
	// names has one for each value.
	names []string
}

// output returns the groups, and then what cell gives for each value and each aggregate.
func (p pivoting) output(cell func(value, aggregate int) expression) []namedExpression {
	list := slices.Clone(p.groups)
	for i, name := range p.names {
		for j, aggregate := range p.Aggregates {
			suffix := ""
			if len(p.Aggregates) > 1 {
				suffix = "_" + nameOr(aggregate, expressions.PrettySQL(aggregate))
			}
			list = append(list, expressions.NewAlias(cell(i, j), name+suffix))
		}
	}
	return list
}

func (p pivoting) inTwoSteps(keys []expression) logicalPlan {
	column, named := p.Column.(namedExpression)
	if !named {
		column = expressions.NewAlias(p.Column, "__pivot_col")
	}
	// A plan shows a date, a timestamp or an interval among the keys as the number that holds it.
	keys = lists.Map(keys, func(key expression) expression {
		switch value := key.(*expressions.Literal).Value.(type) {
		case int32:
			return expressions.Lit(value)
		case int64:
			return expressions.Lit(value)
		}
		return key
	})
	results := lists.Map(p.Aggregates, func(e expression) namedExpression { return expressions.NewAlias(e, expressions.SQL(e)) })
	arrays := lists.Map(results, func(result namedExpression) namedExpression {
		gather := pivotFirst.Of(expressions.Env{}, append([]expression{column.ToAttribute(), result.ToAttribute()}, keys...)...)
		return expressions.NewAlias(expressions.NewAggregateExpression(gather.(expressions.AggregateFunction)), "__pivot_"+expressions.SQL(result))
	})
	byValue := groupedBy(append(slices.Clone(p.groups), column), results, p.Child)
	return plans.NewProject(p.output(func(value, aggregate int) expression {
		return &expressions.GetItem{Child: arrays[aggregate].ToAttribute(), Key: expressions.Lit(value)}
	}), groupedBy(p.groups, arrays, at(p.Pivot, byValue)))
}

func groupedBy(keys, aggregates []namedExpression, child logicalPlan) logicalPlan {
	return &plans.Aggregate{GroupingExpressions: expressions.List(keys), AggregateExpressions: slices.Concat(keys, aggregates), Child: child}
}

func (p pivoting) byConditions() logicalPlan {
	list := p.output(func(value, aggregate int) expression {
		matches := expressions.NewEqualNullSafe(p.Column, expressions.NewCast(p.Values[value], p.Column.DataType()))
		return treenode.TransformUp(p.Aggregates[aggregate], func(call *expressions.AggregateExpression) expression {
			return onlyWhere(matches, call)
		})
	})
	return groupedBy(p.groups, list[len(p.groups):], p.Child)
}

// onlyWhere makes the arguments of an aggregate NULL in the rows that fail a condition, and the aggregate skip them.
func onlyWhere(condition expression, call *expressions.AggregateExpression) expression {
	// A constant is an option, such as a percentile's rank, unless it is all that there is to aggregate.
	unguarded := len(call.VaryingArguments()) == 0
	call = call.MapArguments(func(arg expression) expression {
		if expressions.Foldable(arg) && !unguarded {
			return arg
		}
		unguarded = false
		return expressions.NewIf(condition, arg, expressions.Null(types.Null))
	})
	call.ResultID = expressions.NewExprID()
	for _, pick := range []*function.Definition{aggregates.First, aggregates.Last, aggregates.AnyValue} {
		if pick.Calls(call.Function) {
			value := treenode.Children[expression](call.Function)[0]
			call.Function = pick.Of(expressions.Env{}, value, expressions.Lit(true)).(expressions.AggregateFunction)
		}
	}
	return call
}
