package analysis

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

// ValidateAndStripPipeExpressions makes each item of a pipe operator a plain one, once it shows whether it aggregates.
//
//	pipeexpression(sum(price#3), true, AGGREGATE)   =>   sum(price#3)
var ValidateAndStripPipeExpressions = Rule{
	Name: "ValidateAndStripPipeExpressions",
	Doc:  "Checks that the items of |> AGGREGATE aggregate, and that those of the other pipe operators do not.",
	Apply: expressionsUp(func(_ resolver, item *plans.PipeExpression) (expression, error) {
		switch aggregates := aggregatesGroup(item.Child); {
		case !expressions.Resolved(item.Child):
			return item, nil
		case aggregates && !item.MustAggregate():
			return nil, sqlerr.At(item, "PIPE_OPERATOR_CONTAINS_AGGREGATE_FUNCTION",
				"|> %s cannot compute the aggregate in %s: use |> AGGREGATE", item.Clause, expressions.Quoted(item.Child))
		case !aggregates && item.MustAggregate():
			return nil, sqlerr.At(item, "PIPE_OPERATOR_AGGREGATE_EXPRESSION_CONTAINS_NO_AGGREGATE_FUNCTION",
				"%s aggregates nothing: put it in GROUP BY, whose keys are columns of the result", expressions.Quoted(item.Child))
		}
		return item.Child, nil
	}),
}

// resolvePipeOrdinals replaces each position in the GROUP BY of |> AGGREGATE by that column of the input.
func resolvePipeOrdinals(aggregate *plans.Aggregate) (logicalPlan, error) {
	input := aggregate.Child.Output()
	return queryplan.TryTransformExpressionsUp[logicalPlan](aggregate, func(position *plans.UnresolvedPipeAggregateOrdinal) (expression, error) {
		if position.Ordinal < 1 || position.Ordinal > len(input) {
			return nil, sqlerr.At(position, "GROUP_BY_POS_OUT_OF_RANGE", "the input has columns 1 to %d, and none at %d", len(input), position.Ordinal)
		}
		return input[position.Ordinal-1], nil
	}, treenode.Containing[*plans.UnresolvedPipeAggregateOrdinal]())
}
