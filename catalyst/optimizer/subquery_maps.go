package optimizer

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// PullOutNestedDataOuterRefExpressions has the outer query look up the map values that a subquery reads.
// Decorrelation groups and joins by outer columns, which it cannot do with a map.
//
//	Filter exists#1 [m]                      Project [m]
//	:  +- Filter (x < outer(m)[1])           +- Filter exists#1 [m[1]#2]
//	:     +- u                         =>       :  +- Filter (x < outer(m[1]#2))
//	+- t                                        :     +- u
//	                                            +- Project [m, m[1] AS m[1]#2]
//	                                               +- t
var PullOutNestedDataOuterRefExpressions = rules.Up[logicalPlan]("PullOutNestedDataOuterRefExpressions",
	"Computes, below a subquery, the values that it reads from the outer query's maps.",
	pullOutMapValues, treenode.WithPruning(treenode.ContainsAll(
		treenode.PatternOf[*expressions.OuterReference](), treenode.PatternOf[*expressions.GetItem]())))

func pullOutMapValues(operator logicalPlan) logicalPlan {
	if len(treenode.Children(operator)) != 1 {
		return operator
	}
	var pulled []namedExpression
	var columns expressions.ExpressionMap[*attribute]
	readPulled := func(item *expressions.GetItem) expression {
		if !match.Is[*expressions.OuterReference](item.Child) || !match.Is[types.MapType](item.Child.DataType()) || expressions.ReadsColumns(item) {
			return item
		}
		column, ok := columns.Get(item)
		if !ok {
			value := plans.StripOuterReferences(item)
			alias := expressions.NewAlias(value, expressions.PrettySQL(value))
			pulled, column = append(pulled, alias), alias.ToAttribute()
			columns.Add(item, column)
		}
		return &expressions.OuterReference{Attribute: column}
	}
	rewritten := queryplan.TransformExpressionsDown(operator, func(s plans.SubqueryExpression) expression {
		parts := s.Parts()
		if parts.Plan = queryplan.TransformAllExpressions(parts.Plan, readPulled); parts.Plan == s.Parts().Plan {
			return s
		}
		parts.OuterAttrs = expressions.List(outerColumnsIn(parts.Plan).Slice())
		return s.WithParts(parts)
	})
	if len(pulled) == 0 {
		return operator
	}
	input := treenode.OnlyChild(operator)
	input = plans.NewProject(append(expressions.Named(input.Output()), pulled...), input)
	return plans.NewProject(operator.Output(), treenode.WithChild(rewritten, input))
}
