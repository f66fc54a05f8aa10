package connector

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/types"
)

// TranslateFilter restates a predicate over a table's columns as a Filter with
// the same meaning. It reports false if any part of it has no such form.
func TranslateFilter(predicate expressions.Expression) (Filter, bool) {
	switch e := predicate.(type) {
	case *expressions.And:
		left, right, ok := translateBoth(e.Left, e.Right)
		return And{left, right}, ok
	case *expressions.Or:
		left, right, ok := translateBoth(e.Left, e.Right)
		return Or{left, right}, ok
	case *expressions.Not:
		child, ok := TranslateFilter(e.Child)
		return Not{child}, ok
	case *expressions.IsNull:
		column, ok := columnName(e.Child)
		return IsNull{column}, ok
	case *expressions.IsNotNull:
		column, ok := columnName(e.Child)
		return IsNotNull{column}, ok
	case *expressions.In:
		return translateIn(e)
	case *expressions.InSet:
		return translateInSet(e)
	case *expressions.AttributeReference:
		return Comparison{EqualTo, e.Name, expressions.Lit(true)}, e.Type == types.Boolean
	case *expressions.EqualTo:
		return compareEitherWay(EqualTo, EqualTo, e.Left, e.Right)
	case *expressions.EqualNullSafe:
		return compareEitherWay(EqualNullSafe, EqualNullSafe, e.Left, e.Right)
	case *expressions.LessThan:
		return compareEitherWay(LessThan, GreaterThan, e.Left, e.Right)
	case *expressions.LessThanOrEqual:
		return compareEitherWay(LessThanOrEqual, GreaterThanOrEqual, e.Left, e.Right)
	case *expressions.GreaterThan:
		return compareEitherWay(GreaterThan, LessThan, e.Left, e.Right)
	case *expressions.GreaterThanOrEqual:
		return compareEitherWay(GreaterThanOrEqual, LessThanOrEqual, e.Left, e.Right)
	case *expressions.StartsWith:
		return compare(StringStartsWith, e.Left, e.Right)
	case *expressions.EndsWith:
		return compare(StringEndsWith, e.Left, e.Right)
	case *expressions.Contains:
		return compare(StringContains, e.Left, e.Right)
	}
	return nil, false
}

func translateBoth(a, b expressions.Expression) (left, right Filter, ok bool) {
	if left, ok = TranslateFilter(a); ok {
		right, ok = TranslateFilter(b)
	}
	return left, right, ok
}

func translateIn(in *expressions.In) (Filter, bool) {
	column, ok := columnName(in.Value)
	values := make([]*expressions.Literal, len(in.List))
	for i := 0; ok && i < len(values); i++ {
		values[i], ok = in.List[i].(*expressions.Literal)
	}
	return In{column, values}, ok
}

func translateInSet(in *expressions.InSet) (Filter, bool) {
	column, ok := columnName(in.Child)
	if !ok {
		return nil, false
	}
	values := make([]*expressions.Literal, len(in.Values))
	for i, value := range in.Values {
		values[i] = expressions.NewLiteral(value, in.Child.DataType())
	}
	return In{column, values}, true
}

// compareEitherWay puts the column on the left, where 3 < a becomes a > 3.
func compareEitherWay(operator, mirrored Operator, left, right expressions.Expression) (Filter, bool) {
	if filter, ok := compare(operator, left, right); ok {
		return filter, true
	}
	return compare(mirrored, right, left)
}

func compare(operator Operator, left, right expressions.Expression) (Filter, bool) {
	column, isColumn := columnName(left)
	value, isConstant := right.(*expressions.Literal)
	return Comparison{operator, column, value}, isColumn && isConstant
}

func columnName(e expressions.Expression) (string, bool) {
	if column, ok := e.(*expressions.AttributeReference); ok {
		return column.Name, true
	}
	return "", false
}
