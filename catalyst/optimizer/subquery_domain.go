package optimizer

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// newDomain makes a column to stand in for each outer one. NULL is a value of the domain like any
// other, so the two are joined by <=>.
func newDomain(outer []*attribute) (domain []*attribute, result decorrelated) {
	domain = plans.NewInstances(outer)
	result.standIns = standIns(expressions.ZipAttributes(outer, domain))
	for i, column := range outer {
		result.joinCond = append(result.joinCond, expressions.NewEqualNullSafe(domain[i], &expressions.OuterReference{Attribute: column}))
	}
	return domain, result
}

// checkDomains refuses a subquery whose decorrelated plan would have to compare values that have no order.
func checkDomains(plan logicalPlan, subquery expression) error {
	for join := range treenode.All[*plans.DomainJoin](plan) {
		for _, column := range join.DomainAttrs {
			if !types.IsOrderable(column.Type) {
				return sqlerr.At(subquery, "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_REFERENCE_DATA_TYPE",
					"the subquery cannot be joined on the outer column %s, since it is of type %s", types.Quote(column.Name), column.Type.SQL())
			}
		}
	}
	return nil
}

// rewriteDomainJoins makes each DomainJoin of a subquery a real join, now that the outer plan is known.
// The subquery's join conditions say which outer value each column of a domain stands for.
//
//	DomainJoin [a']          Join Inner
//	+- u               =>    :- Aggregate [a], [a AS a']
//	                         :  +- t
//	                         +- u
func rewriteDomainJoins(outer, inner logicalPlan, conditions []expression) (logicalPlan, error) {
	if !treenode.Contains[*plans.DomainJoin](inner) {
		return inner, nil
	}
	if d, ok := inner.(*plans.DomainJoin); ok {
		return joinWithDomain(outer, d, conditions)
	}
	return treenode.TryMapChildren(inner, func(child logicalPlan) (logicalPlan, error) {
		return rewriteDomainJoins(outer, child, conditionsBelow(inner, child, conditions, plans.OutputSet(outer)))
	})
}

// conditionsBelow restates the conditions for a child that has a domain of its own: a branch of a set
// operation, what is left of one under an alias, or a side of a join that equates its domain with the
// other side's. Outer columns stay, although a subquery that selects one gives it under the same id.
func conditionsBelow(parent, child logicalPlan, conditions []expression, outer attributeSet) []expression {
	restate := func(below func(expression) expression) []expression {
		restated := lists.Map(conditions, func(condition expression) expression {
			return treenode.TransformUp(condition, func(column *attribute) expression {
				if outer.Contains(column) {
					return column
				}
				return below(column)
			})
		})
		// What is said of a column itself counts before what is said of an alias for it.
		same, changed := lists.Partition(restated, func(e expression) bool { return slices.Contains(conditions, e) })
		return append(same, changed...)
	}
	switch p := parent.(type) {
	case *plans.Union, *plans.Intersect, *plans.Except:
		return restate(byPosition(p.Output(), child.Output()))
	case *plans.Project:
		return restate(expressions.AliasesOf(p.ProjectList).Inline)
	case *plans.Aggregate:
		return restate(expressions.AliasesOf(p.AggregateExpressions).Inline)
	case *plans.Join:
		conditions = slices.Clip(conditions)
		// What was a set operation equates the two domains last.
		for _, condition := range slices.Backward(conjuncts(p.Condition)) {
			for _, operands := range equalityOperands(condition) {
				known, other := nullSafeOperands(operands[0], operands[1])
				if value, ok := equatedWith(known, conditions); ok && match.Is[*attribute](other) {
					conditions = append(conditions, expressions.NewEqualNullSafe(other, value))
				}
			}
		}
	}
	return conditions
}

// nullSafeOperands sees through isnull(a) = isnull(a'), which is part of what NormalizeFloatingNumbers
// makes of a <=> a'.
func nullSafeOperands(left, right expression) (a, b expression) {
	if match.Is[*expressions.IsNull](left) && match.Is[*expressions.IsNull](right) {
		a, aIsColumn := treenode.OnlyChild(left).(*attribute)
		b, bIsColumn := treenode.OnlyChild(right).(*attribute)
		if aIsColumn && bIsColumn && a.Name == b.Name {
			return a, b
		}
	}
	return left, right
}

func joinWithDomain(outer logicalPlan, d *plans.DomainJoin, conditions []expression) (logicalPlan, error) {
	domain := &plans.Aggregate{Child: outer}
	for _, column := range d.DomainAttrs {
		value, ok := equatedWith(column, lists.Filter(conditions, func(e expression) bool {
			return expressions.References(e).Minus(plans.OutputSet(outer)).Len() == 1
		}))
		if !ok {
			return nil, sqlerr.Unsupported(d, "this use of the outer column %s in a subquery", column.Name)
		}
		domain.GroupingExpressions = append(domain.GroupingExpressions, value)
		domain.AggregateExpressions = append(domain.AggregateExpressions, &expressions.Alias{Child: value, Name: column.Name, ID: column.ID})
	}
	child, err := rewriteDomainJoins(outer, d.Child, lists.Map(conjuncts(d.Condition), expressions.AliasesOf(domain.AggregateExpressions).Inline))
	switch {
	case err != nil:
		return nil, err
	case match.Is[*plans.OneRowRelation](child):
		return domain, nil
	}
	return &plans.Join{Left: domain, Right: child, JoinType: d.JoinType, Condition: d.Condition}, nil
}

// equatedWith finds column <=> value among the conditions, or what constant folding has left of it.
func equatedWith(column expression, conditions []expression) (value expression, ok bool) {
	for _, condition := range conditions {
		switch c := condition.(type) {
		case *expressions.EqualNullSafe:
			if expressions.SemanticEquals(c.Left, column) {
				return c.Right, true
			}
		case *attribute:
			if expressions.SemanticEquals(c, column) {
				return expressions.Lit(true), true
			}
		case *expressions.Not:
			if expressions.SemanticEquals(c.Child, column) {
				return expressions.Lit(false), true
			}
		case *expressions.IsNull:
			if expressions.SemanticEquals(c.Child, column) {
				return expressions.Null(column.DataType()), true
			}
		}
	}
	return nil, false
}
