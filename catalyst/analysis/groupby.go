package analysis

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// resolveAggregate binds the names of an aggregation. GROUP BY may name an item of the select list,
// or be ALL, so it waits with what the input lacks until that list is resolved.
func (r resolver) resolveAggregate(aggregate *plans.Aggregate) (logicalPlan, error) {
	input := r.outputOf(aggregate.Child)
	keys, err := tryRewriteList(aggregate.GroupingExpressions, lookup(input.columnOrFunction).resolve)
	if err != nil {
		return nil, err
	}
	list, err := r.resolveSelectList(aggregate.AggregateExpressions, input)
	if err != nil {
		return nil, err
	}
	if expressions.AllResolved(list) && slices.ContainsFunc(keys, hasUnresolvedName) {
		if keys, err = tryRewriteList(r.keysFromSelectList(keys, list), r.outerColumns().resolve); err != nil {
			return nil, err
		}
	}
	return withKeys(&plans.Aggregate{AggregateExpressions: list, Child: aggregate.Child}, keys)
}

func (r resolver) keysFromSelectList(keys []expression, list []namedExpression) []expression {
	items := make(map[string]namedExpression, len(list))
	for _, item := range slices.Backward(list) {
		items[r.settings().FoldName(item.ColumnName())] = item
	}
	keys = lists.Map(keys, func(key expression) expression {
		return treenode.TransformUp(key, func(name *expressions.UnresolvedAttribute) expression {
			if item, ok := items[r.settings().FoldName(name.ColumnName())]; ok {
				return item
			}
			return name
		})
	})
	if isAll(keys) {
		if inferred, ok := inferGroupingKeys(list); ok {
			return inferred
		}
	}
	return keys
}

// inferGroupingKeys returns the keys of GROUP BY ALL: the items that aggregate nothing. It fails if
// there are none although some item, such as a + sum(b), needs one.
func inferGroupingKeys(list []namedExpression) (keys []expression, ok bool) {
	keys = slices.DeleteFunc(expressions.List(list), expressions.Holds[*expressions.AggregateExpression])
	return keys, len(keys) > 0 || !slices.ContainsFunc(expressions.List(list), readsUnaggregatedColumn)
}

func readsUnaggregatedColumn(e expression) bool {
	return match.Is[*attribute](e) ||
		!match.Is[*expressions.AggregateExpression](e) && slices.ContainsFunc(treenode.Children(e), readsUnaggregatedColumn)
}

// withKeys returns the aggregation grouped by keys that may come from its select list. They lose
// their aliases, except in grouping sets, whose columns are named after them.
func withKeys(aggregate *plans.Aggregate, keys []expression) (logicalPlan, error) {
	grouped := treenode.Copy(aggregate)
	grouped.GroupingExpressions = make([]expression, len(keys))
	for i, key := range keys {
		if alias, ok := firstLateralAlias(key); ok {
			return nil, sqlerr.At(alias, "UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_GROUP_BY",
				"a key of GROUP BY cannot read the alias %s from the same select list", alias.ColumnName())
		}
		if !match.Is[*expressions.GroupingAnalytics](key) {
			key = expressions.TrimAliases(key)
		}
		grouped.GroupingExpressions[i] = key
	}
	return grouped, nil
}

// ResolveOrdinalInOrderByAndGroupBy replaces a position in the select list by what stands there.
//
//	'Sort [unresolvedordinal(2) ASC]   =>   Sort [name#2 ASC]
//	+- Project [id#1, name#2]               +- Project [id#1, name#2]
var ResolveOrdinalInOrderByAndGroupBy = Rule{
	Name: "ResolveOrdinalInOrderByAndGroupBy",
	Doc:  "Replaces each position in ORDER BY and GROUP BY by that item of the select list.",
	Apply: operatorsUp(func(_ resolver, plan logicalPlan) (logicalPlan, error) {
		switch p := plan.(type) {
		case *plans.Sort:
			if hasFinalOutput(p.Child) {
				return queryplan.TryTransformExpressionsUp(plan, func(position *expressions.UnresolvedOrdinal) (expression, error) {
					return sortKeyAt(position, p)
				})
			}
		case *plans.Aggregate:
			if plans.Resolved(p.Child) && expressions.AllResolved(p.AggregateExpressions) {
				return resolveGroupingOrdinals(p)
			} else if hasFinalOutput(p.Child) {
				return resolvePipeOrdinals(p)
			}
		}
		return plan, nil
	}, treenode.Containing[*expressions.UnresolvedOrdinal]()),
}

func sortKeyAt(position *expressions.UnresolvedOrdinal, sort *plans.Sort) (expression, error) {
	return itemAt(position, sort.Child.Output(), "ORDER_BY_POS_OUT_OF_RANGE")
}

func resolveGroupingOrdinals(aggregate *plans.Aggregate) (logicalPlan, error) {
	if !expressions.AnyHolds[*expressions.UnresolvedOrdinal](aggregate.GroupingExpressions) {
		return aggregate, nil
	}
	keys, err := tryRewriteList(aggregate.GroupingExpressions, func(key expression) (expression, error) {
		return treenode.TryTransformUp(key, func(position *expressions.UnresolvedOrdinal) (expression, error) {
			item, err := itemAt(position, aggregate.AggregateExpressions, "GROUP_BY_POS_OUT_OF_RANGE")
			if err == nil && expressions.Holds[*expressions.AggregateExpression](item) {
				return nil, sqlerr.At(position, "GROUP_BY_POS_AGGREGATE", "item %d of the select list is an aggregate, and cannot be a key: %s",
					position.Ordinal, expressions.Quoted(expressions.TrimAliases(item)))
			}
			return item, err
		})
	})
	if err != nil {
		return nil, err
	}
	return withKeys(aggregate, keys)
}

func itemAt[E expression](position *expressions.UnresolvedOrdinal, list []E, errorClass string) (expression, error) {
	if position.Ordinal < 1 || position.Ordinal > len(list) {
		return nil, sqlerr.At(position, errorClass, "the select list has items 1 to %d, and none at %d", len(list), position.Ordinal)
	}
	return list[position.Ordinal-1], nil
}
