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
	"github.com/treekit/treekit/treenode"
)

// InsertMapSortInGroupingExpressions groups by maps with their entries sorted, since the order of the
// entries is no part of a map's value.
//
//	Aggregate [m], [m, count(1)]      Aggregate [k], [k, count(1)]
//	+- t                          =>  +- Project [*, mapsort(m) AS k]
//	                                     +- t
var InsertMapSortInGroupingExpressions = Rule{
	Name: "InsertMapSortInGroupingExpressions",
	Doc:  "Sorts the entries of the maps in the keys of a GROUP BY.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		return plans.TransformUpWithNewOutput(plan, groupBySortedMaps, treenode.Containing[*plans.Aggregate](), run.Option())
	},
}

func holdsMap(e expression) bool { return types.Contains(e.DataType(), types.AnyMap) }

func groupBySortedMaps(a *plans.Aggregate) (logicalPlan, plans.Renames, error) {
	if !slices.ContainsFunc(a.GroupingExpressions, holdsMap) {
		return a, nil, nil
	}
	var columns expressions.ExpressionMap[expression]
	computed := expressions.Named(a.Child.Output())
	for _, key := range a.GroupingExpressions {
		if _, seen := columns.Get(key); holdsMap(key) && !seen {
			sorted := expressions.NewAlias(sortMaps(key), "_groupingmapsort")
			computed = append(computed, sorted)
			columns.Add(key, sorted.ToAttribute())
		}
	}
	reading := func(e expression) expression { return replaceOutermost(e, columns.Get) }
	grouped := &plans.Aggregate{
		GroupingExpressions: lists.Map(a.GroupingExpressions, reading),
		AggregateExpressions: lists.Map(a.AggregateExpressions, func(item namedExpression) namedExpression {
			if alias, ok := item.(*expressions.Alias); ok {
				return treenode.MapChildren[expression](alias, reading).(namedExpression)
			}
			return reading(item).(*attribute).WithName(item.ColumnName())
		}),
		Child: &plans.Project{ProjectList: computed, Child: a.Child},
	}
	return grouped, plans.RenamesBetween(a.Output(), grouped.Output()), nil
}

// InsertMapSortInRepartitionExpressions sends equal maps to one partition, whatever the order of their entries.
//
//	RepartitionByExpression [m]  =>  RepartitionByExpression [mapsort(m)]
var InsertMapSortInRepartitionExpressions = rules.Up[logicalPlan]("InsertMapSortInRepartitionExpressions",
	"Sorts the entries of the maps in the keys of a DISTRIBUTE BY.",
	func(r *plans.RepartitionByExpression) logicalPlan {
		if !slices.ContainsFunc(r.PartitionExpressions, holdsMap) {
			return r
		}
		c := treenode.Copy(r)
		c.PartitionExpressions = lists.Map(r.PartitionExpressions, sortMaps)
		return c
	}, pure())

// sortMaps returns e with every map in it sorted by its keys, so that equal values are held alike. It
// returns e itself if its type holds no map.
func sortMaps(e expression) expression {
	if !holdsMap(e) {
		return e
	}
	var env expressions.Env
	switch t := e.DataType().(type) {
	case types.MapType:
		if types.Contains(t.Value, types.AnyMap) {
			e = collections.MapFromArrays.Of(env, collections.MapKeys.Of(env, e), sortMaps(collections.MapValues.Of(env, e)))
		}
		return mapSort.Of(env, e)
	case types.ArrayType:
		x := expressions.NewLambdaVariable("x", types.Parts(t)[0])
		return collections.Transform.Of(env, e, &expressions.Lambda{Body: sortMaps(x), Parameters: []*expressions.LambdaVariable{x}})
	}
	sorted := &expressions.CreateNamedStruct{}
	for i, field := range types.Parts(e.DataType()) {
		sorted.Names = append(sorted.Names, field.Name)
		sorted.Values = append(sorted.Values, sortMaps(expressions.NewGetStructField(e, i)))
	}
	if !expressions.Nullable(e) {
		return sorted
	}
	return expressions.NewIf(expressions.NewIsNull(e), expressions.Null(sorted.DataType()), sorted)
}

// mapSort puts the entries of a map in the order of their keys. No query can call it.
var mapSort = &function.Definition{
	Name: "mapsort", Signature: "(m M:map) M", Nulls: function.Strict,
	Eval: func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
		compare := types.Ordering(args[0].DataType().(types.MapType).Key)
		return expressions.Lift1(c, args[0], func(m types.Map) types.Map {
			order := make([]int, len(m.Keys))
			for i := range order {
				order[i] = i
			}
			slices.SortFunc(order, func(i, j int) int { return compare(m.Keys[i], m.Keys[j]) })
			inOrder := func(items types.Row) types.Row { return lists.Map(order, func(i int) any { return items[i] }) }
			return types.Map{Keys: inOrder(m.Keys), Values: inOrder(m.Values)}
		})
	},
}
