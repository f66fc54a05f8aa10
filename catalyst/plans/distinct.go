package plans

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/treenode"
)

type distinctKey = *expressions.ExpressionSet

var distinctKeysCache treenode.Lazy[[]distinctKey]

// UniqueOn reports whether no two rows of a plan are known to agree on all of the expressions.
func UniqueOn(plan LogicalPlan, list []expressions.Expression) bool {
	keys := DistinctKeys(plan)
	return len(keys) > 0 && coversKey(expressions.NewExpressionSet(list...), keys)
}

// DistinctKeys returns sets of columns, each of which tells all rows of a plan apart. The empty set
// is the key of a plan with one row at most.
func DistinctKeys(plan LogicalPlan) []*expressions.ExpressionSet {
	return distinctKeysCache.Get(plan, func() []distinctKey { return slices.Clip(deriveDistinctKeys(plan)) })
}

func deriveDistinctKeys(plan LogicalPlan) []distinctKey {
	switch p := plan.(type) {
	case *Aggregate:
		return projectKeys(addKey(DistinctKeys(p.Child), expressions.NewExpressionSet(p.GroupingExpressions...)), p.AggregateExpressions)
	case *Project:
		return projectKeys(DistinctKeys(p.Child), p.ProjectList)
	case *Join:
		return joinKeys(p)
	case *Distinct:
		return wholeRowKey(p, true)
	case *Except:
		return wholeRowKey(p, !p.IsAll)
	case *Intersect:
		return wholeRowKey(p, !p.IsAll)
	case *WithCTE:
		return DistinctKeys(p.Plan)
	case *GlobalLimit, *Offset:
		if rows, known := MaxRows(p); known && rows <= 1 {
			return lists.Map(p.Output(), func(a *attribute) distinctKey { return expressions.NewExpressionSet(a) })
		}
	}
	if !Has(plan, KeepsKeys) {
		return nil
	}
	return DistinctKeys(treenode.OnlyChild(plan))
}

func wholeRowKey(plan LogicalPlan, distinct bool) []distinctKey {
	if !distinct {
		return nil
	}
	return []distinctKey{expressions.NewExpressionSet(plan.Output()...)}
}

func coversKey(set distinctKey, keys []distinctKey) bool {
	return slices.ContainsFunc(keys, func(key distinctKey) bool { return key.SubsetOf(set) })
}

// addKey keeps only the smallest keys, since every superset of a key is one.
func addKey(keys []distinctKey, key distinctKey) []distinctKey {
	if coversKey(key, keys) {
		return keys
	}
	return append(slices.DeleteFunc(slices.Clone(keys), key.SubsetOf), key)
}

// projectKeys returns the keys that survive a select list, under their aliases or as they are.
func projectKeys(keys []distinctKey, list []expressions.NamedExpression) []distinctKey {
	if len(keys) == 0 {
		return nil
	}
	var aliases expressions.ExpressionMap[*attribute]
	// Of several aliases for one expression, Spark knows the last as a key.
	for _, item := range slices.Backward(list) {
		if alias, ok := item.(*expressions.Alias); ok {
			aliases.Add(alias.Child, alias.ToAttribute())
		}
	}
	output := expressions.NewExpressionSet(expressions.ToAttributes(list)...)
	var projected []distinctKey
	for _, key := range keys {
		renamed := expressions.NewExpressionSet(lists.Map(key.Slice(), func(e expression) expression {
			if column, ok := aliases.Get(e); ok {
				return column
			}
			return e
		})...)
		for _, candidate := range []distinctKey{renamed, key} {
			if candidate.SubsetOf(output) {
				projected = addKey(projected, candidate)
			}
		}
	}
	return projected
}

// joinKeys keeps the keys of a side whose rows each find one match at most.
func joinKeys(join *Join) []distinctKey {
	left, right := DistinctKeys(join.Left), DistinctKeys(join.Right)
	if IsLeftSemiOrAnti(join.JoinType) {
		return left
	}
	if len(left) == 0 || len(right) == 0 {
		return nil
	}
	on, ok := ExtractEquiJoinKeys(join)
	var keys []distinctKey
	if ok && (join.JoinType == Inner || join.JoinType == LeftOuter) && UniqueOn(join.Right, on.RightKeys) {
		keys = append(keys, left...)
	}
	if ok && (join.JoinType == Inner || join.JoinType == RightOuter) && UniqueOn(join.Left, on.LeftKeys) {
		keys = append(keys, right...)
	}
	return keys
}
