package analysis

import (
	"slices"
	"strings"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// expandStars writes out * and t.*, as items of a select list and as arguments of a call. It returns
// the operator itself if it has none to expand.
func (r resolver) expandStars(plan logicalPlan) (logicalPlan, error) {
	if !treenode.Contains[*expressions.UnresolvedStar](plan) || !takesStars(plan) {
		return plan, nil
	}
	input := r.inputOf(plan)
	expanded, err := queryplan.TryTransformExpressionsUp(plan, input.expandWithin, treenode.Containing[*expressions.UnresolvedStar]())
	if err != nil {
		return nil, err
	}
	switch p := expanded.(type) {
	case *plans.Project:
		if hasStarItem(p.ProjectList) {
			list, err := expandList(input, p.ProjectList)
			return &plans.Project{ProjectList: list, Child: p.Child}, err
		}
	case *plans.Aggregate:
		if hasStarItem(p.AggregateExpressions) {
			if expressions.AnyHolds[*expressions.UnresolvedOrdinal](p.GroupingExpressions) {
				return nil, sqlerr.At(p, "STAR_GROUP_BY_POS", "GROUP BY cannot count positions in a select list that has a star")
			}
			list, err := expandList(input, p.AggregateExpressions)
			return &plans.Aggregate{GroupingExpressions: p.GroupingExpressions, AggregateExpressions: list, Child: p.Child}, err
		}
	}
	return expanded, nil
}

func takesStars(plan logicalPlan) bool {
	if aggregate, ok := plan.(*plans.Aggregate); ok {
		return !expressions.AnyHolds[*expressions.UnresolvedStar](aggregate.GroupingExpressions)
	}
	return match.Is[*plans.Project](plan) || match.Is[*plans.Filter](plan)
}

func hasStarItem[E expression](list []E) bool {
	return slices.ContainsFunc(list, func(e E) bool { return match.Is[*expressions.UnresolvedStar](e) })
}

// expandWithin expands the stars among the operands of an expression that takes any number.
func (c *columns) expandWithin(e expression) (expression, error) {
	switch e := e.(type) {
	case *expressions.UnresolvedFunction:
		return c.expandArguments(e)
	case *expressions.In:
		if hasStarItem(e.List) {
			list, err := expandList(c, e.List)
			return &expressions.In{Value: e.Value, List: list}, err
		}
	case *expressions.CreateNamedStruct:
		if hasStarItem(e.Values) {
			return c.expandFields(e)
		}
	}
	return e, nil
}

// expandFields names the new fields after their columns. The others keep the names that they had.
func (c *columns) expandFields(row *expressions.CreateNamedStruct) (expression, error) {
	expanded := treenode.Copy(row)
	expanded.Names, expanded.Values = nil, nil
	for i := range row.Values {
		names := row.Names[i : i+1]
		values, err := expandList(c, row.Values[i:i+1])
		if err != nil {
			return nil, err
		}
		if match.Is[*expressions.UnresolvedStar](row.Values[i]) {
			names = expressions.NewStruct(values...).Names
		}
		expanded.Names, expanded.Values = append(expanded.Names, names...), append(expanded.Values, values...)
	}
	return expanded, nil
}

func (c *columns) expandArguments(call *expressions.UnresolvedFunction) (_ expression, err error) {
	if !hasStarItem(call.Args) {
		return call, nil
	}
	if star, _ := call.Args[0].(*expressions.UnresolvedStar); len(call.Args) == 1 && star.Except == nil && !call.Distinct && strings.EqualFold(types.QuoteParts(call.NameParts), "count") {
		return nil, sqlerr.At(call, "_LEGACY_ERROR_TEMP_1021",
			"count(%s) is unclear: write count(*) to count rows, or list the columns", expressions.SQL(call.Args[0]))
	}
	expanded := treenode.Copy(call)
	expanded.Args, err = expandList(c, call.Args)
	return expanded, err
}

func expandList[E expression](input *columns, list []E) (expanded []E, err error) {
	for _, item := range list {
		star, ok := expression(item).(*expressions.UnresolvedStar)
		if !ok {
			expanded = append(expanded, item)
			continue
		}
		columns, err := input.expand(star)
		if err == nil && star.Except != nil {
			columns, err = input.applyExcept(star, columns)
		}
		if err != nil {
			return nil, err
		}
		for _, column := range columns {
			expanded = append(expanded, expression(column).(E))
		}
	}
	return expanded, nil
}

func (c *columns) expand(star *expressions.UnresolvedStar) ([]namedExpression, error) {
	if len(star.Target) == 0 {
		return expressions.Named(c.visible()), nil
	}
	if own := c.ofRelation(star.Target); len(own) > 0 {
		return expressions.Named(own), nil
	}
	name := types.QuoteParts(star.Target)
	switch target, err := c.column(star.Target); {
	case err != nil:
		return nil, sqlerr.Locate(err, star)
	case target != nil && types.AnyStruct.Accepts(target.DataType()):
		return fieldsOf(target), nil
	case target != nil:
		return nil, sqlerr.At(star, "_LEGACY_ERROR_TEMP_1050", "%s is no struct, and has no fields for a star to expand", name)
	}
	if outer := c.expandOuter(star); len(outer) > 0 {
		return outer, nil
	}
	var relations []string
	for _, column := range c.visible() {
		relations = append(relations, column.Qualifier[max(len(column.Qualifier)-1, 0):]...)
	}
	return nil, sqlerr.At(star, "CANNOT_RESOLVE_STAR_EXPAND", "FROM has no relation %s%s", name, sqlerr.DidYouMean(name, relations))
}

// ofRelation returns the columns that have the qualifier, with the hidden keys of USING first.
func (c *columns) ofRelation(qualifier []string) []*attribute {
	visible := c.visible()
	hidden := expressions.NewAttributeSet(c.hidden()...).Minus(expressions.NewAttributeSet(visible...))
	return slices.DeleteFunc(slices.Concat(hidden.Slice(), visible), func(column *attribute) bool {
		return !endsWith(c.settings(), column.Qualifier, qualifier)
	})
}
