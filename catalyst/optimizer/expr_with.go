package optimizer

import (
	"fmt"
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// RewriteWithExpression computes a value that BETWEEN or nullif uses twice in a projection below. A
// cheap value is repeated instead.
//
//	Filter ((a * b) BETWEEN 1 AND 5)  =>  Project [a, b]
//	                                      +- Filter ((_common_expr_7 >= 1) AND (_common_expr_7 <= 5))
//	                                         +- Project [a, b, (a * b) AS _common_expr_7]
var RewriteWithExpression = rules.Up[logicalPlan]("RewriteWithExpression",
	"Inlines each common expression, or computes it once in a projection under its operator.",
	func(operator logicalPlan) logicalPlan {
		if !slices.ContainsFunc(plans.Expressions(operator), hasWith) {
			return operator
		}
		if aggregate, ok := operator.(*plans.Aggregate); ok {
			return rewriteWithInAggregate(aggregate)
		}
		return rewriteWith(operator)
	}, treenode.Containing[*expressions.With](), queryplan.WithSubqueries[expression](), pure())

func hasWith(e expression) bool { return treenode.Contains[*expressions.With](e) }

// rewriteWithInAggregate first moves what is computed from the aggregates to a projection above, since a
// common expression there could not go below the aggregation.
func rewriteWithInAggregate(aggregate *plans.Aggregate) logicalPlan {
	const name = "_aggregateexpression"
	parts := plans.SplitAggregate(aggregate)
	columns := slices.Clone(parts.Grouping)
	renames := plans.Renames{}
	for _, function := range parts.Aggregates {
		alias := &expressions.Alias{Child: function, Name: name, ID: function.ResultID}
		columns, renames[alias.ID] = append(columns, alias), alias.ToAttribute()
	}
	results := lists.Map(parts.Results, func(result namedExpression) namedExpression {
		return withColumns(result, renames).(namedExpression)
	})
	return rewriteWith(plans.NewProject(results, rewriteWith(&plans.Aggregate{
		GroupingExpressions: expressions.List(parts.Grouping), AggregateExpressions: columns, Child: aggregate.Child,
	})))
}

func rewriteWith(operator logicalPlan) logicalPlan {
	h := &hoister{
		inputs:  treenode.Children(operator),
		uses:    map[expressions.ExprID]int{},
		columns: map[expressions.ExprID]expression{},
	}
	h.added = make([][]namedExpression, len(h.inputs))
	for _, e := range plans.Expressions(operator) {
		treenode.Foreach(e, func(ref *expressions.CommonExpressionRef) { h.uses[ref.ID]++ })
	}
	position := -1
	rewritten := treenode.MapChildren(queryplan.MapExpressions(operator, h.rewrite), func(input logicalPlan) logicalPlan {
		if position++; len(h.added[position]) == 0 {
			return input
		}
		return plans.NewProject(append(expressions.Named(input.Output()), h.added[position]...), input)
	})
	if output := operator.Output(); len(rewritten.Output()) > len(output) {
		return plans.NewProject(output, rewritten)
	}
	return rewritten
}

// A hoister moves the common expressions of one operator to projections over its inputs.
type hoister struct {
	inputs  []logicalPlan
	added   [][]namedExpression // for each input
	uses    map[expressions.ExprID]int
	columns map[expressions.ExprID]expression
	// nested is set within a With. One that is found there waits for the rule's next run, which puts
	// its projection in the right order with the outer one's.
	nested bool
}

func (h *hoister) rewrite(e expression) expression {
	if !hasWith(e) {
		return e
	}
	if match.Is[*expressions.With](e) && !h.nested {
		h.nested = true
		with := treenode.MapChildren(e, h.rewrite).(*expressions.With)
		h.nested = false
		return inlineUnlessLarge(&expressions.With{Child: with.Child, Defs: lists.Map(with.Defs, h.hoist)})
	}
	if !isConditional(e) {
		return treenode.MapChildren(e, h.rewrite)
	}
	// Only the first child of a conditional is evaluated for every row, as a projection would be.
	position := -1
	e = treenode.MapChildren(e, func(child expression) expression {
		if position++; position == 0 {
			return h.rewrite(child)
		}
		return child
	})
	return treenode.TransformUp(e, inlineUnlessLarge)
}

// inlineUnlessLarge leaves a With in the plan, where it is evaluated as it stands, if a definition is too
// large to repeat.
func inlineUnlessLarge(with *expressions.With) expression {
	if slices.ContainsFunc(with.Defs, func(def *expressions.CommonExpressionDef) bool {
		return expressions.Size(def) > expressions.MaxRepeatedSize
	}) {
		return with
	}
	return with.Inline()
}

// hoist returns the definition with a column of a new projection for its value, where that is possible
// and worthwhile.
func (h *hoister) hoist(def *expressions.CommonExpressionDef) *expressions.CommonExpressionDef {
	if expressions.IsCheap(def.Child) || h.uses[def.ID] < 2 || !fitsProjection(def.Child) {
		return def
	}
	if h.columns[def.ID] == nil {
		at := slices.IndexFunc(h.inputs, func(input logicalPlan) bool { return canEvaluate(def.Child, input) })
		if at < 0 {
			return def
		}
		alias := expressions.NewAlias(def.Child, fmt.Sprintf("_common_expr_%d", def.ID))
		h.added[at], h.columns[def.ID] = append(h.added[at], alias), alias.ToAttribute()
	}
	return &expressions.CommonExpressionDef{Child: h.columns[def.ID], ID: def.ID}
}

func fitsProjection(e expression) bool {
	return !expressions.Holds[*expressions.AggregateExpression](e) && !expressions.Holds[*expressions.WindowExpression](e)
}
