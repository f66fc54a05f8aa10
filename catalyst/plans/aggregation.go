package plans

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// PhysicalAggregation is an Aggregate taken apart into the work for each row and that for each group.
// GROUP BY a + 1 with the list sum(b) * 2, a + 1 has the key a + 1 AS k, the aggregate sum(b), and the
// results sum(b)#1 * 2, k.
type PhysicalAggregation struct {
	// Grouping has a name for each key.
	Grouping []expressions.NamedExpression
	// Aggregates has each different call once.
	Aggregates []*expressions.AggregateExpression
	// Results read only the columns of Grouping and the ResultAttribute of each call.
	Results []expressions.NamedExpression
}

// SplitAggregate takes an Aggregate apart.
func SplitAggregate(aggregate *Aggregate) PhysicalAggregation {
	var (
		parts   PhysicalAggregation
		columns expressions.ExpressionMap[*attribute]
	)
	for _, key := range aggregate.GroupingExpressions {
		named := AsNamed(key)
		parts.Grouping = append(parts.Grouping, named)
		columns.Add(key, named.ToAttribute())
	}
	parts.Results = lists.Map(aggregate.AggregateExpressions, func(item expressions.NamedExpression) expressions.NamedExpression {
		return treenode.TransformDown[expression](item, func(e expression) expression {
			if _, isAlias := e.(*expressions.Alias); isAlias || expressions.Foldable(e) {
				return e
			}
			if column, ok := columns.Get(e); ok {
				return column
			}
			call, ok := e.(*expressions.AggregateExpression)
			if !ok {
				return e
			}
			column := call.ResultAttribute()
			parts.Aggregates = append(parts.Aggregates, call)
			columns.Add(call, column)
			return column
		}).(expressions.NamedExpression)
	})
	return parts
}

// AsNamed returns e if it has a name, and else a new alias that is named by the text of e.
func AsNamed(e expressions.Expression) expressions.NamedExpression {
	if named, ok := e.(expressions.NamedExpression); ok {
		return named
	}
	return expressions.NewAlias(e, expressions.String(e))
}

// SupportsHashAggregate reports whether the state of every call has a fixed width, so that Spark can
// update it in place in a hash table.
func SupportsHashAggregate(calls []*expressions.AggregateExpression) bool {
	return !slices.ContainsFunc(calls, func(call *expressions.AggregateExpression) bool {
		return slices.ContainsFunc(call.Function.Buffer(), func(field types.StructField) bool { return !IsFixedWidth(field.Type) })
	})
}

// IsFixedWidth reports whether all values of a type take the same room in one of Spark's rows.
func IsFixedWidth(t types.DataType) bool {
	switch t.(type) {
	case types.Atomic, types.DecimalType, types.YearMonthIntervalType, types.DayTimeIntervalType:
		return t != types.String && t != types.Binary
	}
	return false
}
