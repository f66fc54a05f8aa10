package coercion

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// inConversion casts the value and the whole list to one type.
//
//	tiny IN (1, 2)   =>   cast(tiny as int) IN (cast(1 as int), cast(2 as int))
func inConversion(in *expressions.In) expression {
	all := typesOf(treenode.Children[expression](in))
	if lists.Every(all, func(t types.DataType) bool { return types.Equal(t, all[0]) }) {
		return in
	}
	if common, ok := types.WiderCommonType(all); ok {
		return wrapChildren(in, common)
	}
	return in
}

// inSubqueryConversion casts each value and the subquery's column for it to one type.
func inSubqueryConversion(in *plans.InSubquery) expression {
	columns := in.Query.Plan.Output()
	agree := func(value expression, column *expressions.AttributeReference) bool {
		return types.SameShape(value.DataType(), column.Type)
	}
	if len(columns) != len(in.Values) || slices.EqualFunc(in.Values, columns, agree) {
		return in
	}
	values, common := make([]expression, len(columns)), make([]types.DataType, len(columns))
	for i, value := range in.Values {
		var ok bool
		if common[i], ok = types.WiderType(value.DataType(), columns[i].DataType()); !ok {
			return in
		}
		values[i] = expressions.CastIfNeeded(value, common[i])
	}
	query := plans.WithPlan(in.Query, castColumns(in.Query.Plan, common))
	return &plans.InSubquery{Values: values, Query: query.(*plans.ListQuery)}
}

// functionArgumentConversion widens the arguments of functions such as coalesce to one type, and lets
// timestamps be summed, as seconds.
func functionArgumentConversion(e expression) expression {
	widen := types.WiderType
	switch e.(type) {
	case *expressions.Sum, *expressions.Average:
		if treenode.Children(e)[0].DataType() == types.Timestamp {
			return castChildren(e, types.Double)
		}
	case *expressions.Greatest, *expressions.Least:
		widen = types.WiderTypeWithoutStringPromotion
	}
	if merging, ok := e.(expressions.MergesArgs); ok && len(merging.MergedArgs()) > 0 {
		if common, ok := types.CommonType(typesOf(merging.MergedArgs()), widen); ok {
			return castChildren(e, common)
		}
	}
	return e
}

// caseWhenCoercion widens the values of all branches to one type.
func caseWhenCoercion(e *expressions.CaseWhen) expression {
	common, ok := types.WiderCommonType(typesOf(e.Values()))
	if !ok {
		return e
	}
	return mapChildrenAt(e, func(i int, child expression) expression {
		if isCondition := i%2 == 0 && i/2 < len(e.Branches); isCondition {
			return child
		}
		return expressions.CastIfNeeded(child, common)
	})
}

// ifCoercion widens both branches to one type, and makes an untyped NULL condition a boolean.
func ifCoercion(e *expressions.If) expression {
	common, ok := types.WiderType(e.Then.DataType(), e.Else.DataType())
	if !ok {
		return e
	}
	predicate := e.Predicate
	switch {
	case predicate.DataType() != types.Null:
	case expressions.IsNullLiteral(predicate):
		predicate = expressions.Null(types.Boolean)
	default:
		predicate = expressions.NewCast(predicate, types.Boolean)
	}
	return expressions.NewIf(predicate, expressions.CastIfNeeded(e.Then, common), expressions.CastIfNeeded(e.Else, common))
}

// implicitTypeCasts casts each argument to the type that its function declares.
//
//	sqrt(id)   =>   sqrt(cast(id as double))
func implicitTypeCasts(e expressions.ExpectsInputTypes) expression {
	wanted := e.InputTypes()
	own, ok := e.(expressions.ExactInputTypes)
	exact := ok && own.NoImplicitCasts()
	return mapChildrenAt(e, func(i int, arg expression) expression {
		switch {
		case i >= len(wanted) || wanted[i].Accepts(arg.DataType()):
		case !exact:
			if to, ok := ImplicitCast(arg.DataType(), wanted[i]); ok {
				return expressions.NewCast(arg, to)
			}
		case arg.DataType() == types.Null:
			return expressions.Null(wanted[i].Default())
		}
		return arg
	})
}

// ImplicitCast returns the type to which an argument is cast where a function wants another. The casts
// are those of INSERT, and also those from a string.
func ImplicitCast(from types.DataType, want types.Expected) (types.DataType, bool) {
	if want.Accepts(from) {
		return from, true
	}
	switch want := want.(type) {
	case types.OneOf:
		for _, member := range want {
			if to, ok := ImplicitCast(from, member); ok {
				return to, true
			}
		}
		return nil, false
	case types.Class:
		switch {
		case want == types.AnyDecimal && types.IsNumeric(from):
			return types.DecimalFor(from), true
		case want == types.Integral && types.IsNumeric(from):
			return nil, false
		case from == types.String:
			return want.Default(), want == types.Numeric || want == types.AnyDecimal
		}
	}
	to := want.Default()
	return to, types.CanStoreAssign(from, to) || from == types.String && types.IsAtomic(to)
}

// windowFrameCoercion casts the offsets of a RANGE frame to the type of its key. A date or a timestamp
// keeps its offsets, which are days or intervals.
func windowFrameCoercion(spec *expressions.WindowSpecDefinition) expression {
	if spec.Frame == nil || spec.Frame.Type != expressions.RangeFrame || len(spec.OrderBy) != 1 ||
		!expressions.Resolved(spec.OrderBy[0]) || types.IsDatetime(spec.OrderBy[0].DataType()) {
		return spec
	}
	key := spec.OrderBy[0].DataType()
	frame := treenode.MapChildren[expression](spec.Frame, func(bound expression) expression {
		_, special := bound.(expressions.SpecialFrameBoundary)
		if special || !expressions.Resolved(bound) || !types.CanCast(bound.DataType(), key) {
			return bound
		}
		return expressions.CastIfNeeded(bound, key)
	})
	coerced := treenode.Copy(spec)
	coerced.Frame = frame.(*expressions.WindowFrame)
	return coerced
}
