package coercion

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

// ResolveBinaryArithmetic finds what + - * and / mean for dates, timestamps and intervals.
//
//	Project [(hired#1 + 7)]   =>   Project [date_add(hired#1, 7)]
var ResolveBinaryArithmetic = rules.Rule[plans.LogicalPlan]{
	Name: "ResolveBinaryArithmetic",
	Doc:  "Replaces arithmetic on dates, timestamps and intervals by the functions that do it.",
	Apply: func(run *rules.Run, root plan) (plan, error) {
		return queryplan.ResolveExpressions(root, func(op expressions.BinaryArithmetic) expression {
			if !awaitsCasts(op) {
				return op
			}
			switch op := op.(type) {
			case *expressions.Add:
				return resolveAdd(op)
			case *expressions.Subtract:
				return resolveSubtract(op)
			case *expressions.Multiply:
				return resolveMultiply(op)
			case *expressions.Divide:
				return resolveDivide(op)
			}
			return op
		}, treenode.BottomUp(), run.Option(), treenode.WithRuleID(arithmeticID)), nil
	},
}

var arithmeticID = treenode.NewRuleID()

var (
	isYearMonth = types.AnyYearMonthInterval.Accepts
	isDayTime   = types.AnyDayTimeInterval.Accepts
	wholeDays   = types.DayTimeIntervalType{Start: types.Day, End: types.Day}
)

func resolveAdd(add *expressions.Add) expression {
	if withNull, ok := intervalAndNull(add); ok {
		return withNull
	}
	if sum, ok := plusInterval(add.Left, add.Right); ok {
		return sum
	}
	if sum, ok := plusInterval(add.Right, add.Left); ok {
		return sum
	}
	switch left, right := operandTypes(add); {
	case types.IsDatetime(left) && right == types.Null:
		return resolveAdd(expressions.NewAdd(add.Left, expressions.NewCast(add.Right, types.DayTimeInterval)))
	case left == types.Null && types.IsDatetime(right):
		return resolveAdd(expressions.NewAdd(add.Right, add.Left))
	case left == types.Date && right != types.String:
		return expressions.NewDateAdd(add.Left, add.Right)
	case right == types.Date && left != types.String:
		return expressions.NewDateAdd(add.Right, add.Left)
	}
	return add
}

// plusInterval returns start + interval, if that moves a point in time. A date stays one only when it
// moves by whole days or months.
func plusInterval(start, interval expression) (expression, bool) {
	switch from, by := start.DataType(), interval.DataType(); {
	case from == types.Date && by == wholeDays:
		return expressions.NewDateAdd(start, expressions.NewExtractANSIIntervalDays(interval)), true
	case from == types.Date && isDayTime(by):
		return expressions.NewTimestampAddInterval(expressions.NewCast(start, types.Timestamp), interval), true
	case from == types.Date && isYearMonth(by):
		return expressions.NewDateAddYMInterval(start, interval), true
	case from == types.Timestamp && isYearMonth(by):
		return expressions.NewTimestampAddYMInterval(start, interval), true
	case !isDayTime(from) && isDayTime(by):
		return expressions.NewCast(expressions.NewTimestampAddInterval(start, interval), from), true
	}
	return nil, false
}

func resolveSubtract(sub *expressions.Subtract) expression {
	if withNull, ok := intervalAndNull(sub); ok {
		return withNull
	}
	left, right := operandTypes(sub)
	if left == types.Date && right == wholeDays {
		return expressions.NewDateAdd(sub.Left, expressions.NewUnaryMinus(expressions.NewExtractANSIIntervalDays(sub.Right)))
	}
	// The sum with the opposite interval is wrapped, so that it still prints as a difference.
	if sum, ok := plusInterval(sub.Left, expressions.NewUnaryMinus(sub.Right)); ok {
		if cast, ok := sum.(*expressions.Cast); ok {
			return expressions.NewCast(expressions.NewDatetimeSub(sub.Left, sub.Right, cast.Child), cast.To)
		}
		return expressions.NewDatetimeSub(sub.Left, sub.Right, sum)
	}
	switch {
	case left == types.Timestamp || right == types.Timestamp:
		return expressions.NewSubtractTimestamps(sub.Left, sub.Right)
	case right == types.Date, left == types.Date && right == types.Null:
		return expressions.NewSubtractDates(sub.Left, sub.Right)
	case left == types.Date && right != types.String:
		return expressions.NewDateSub(sub.Left, sub.Right)
	}
	return sub
}

// intervalAndNull takes an untyped NULL beside an interval for another interval.
func intervalAndNull(op expressions.BinaryOperator) (expression, bool) {
	switch left, right := operandTypes(op); {
	case left == types.Null && types.IsInterval(right):
		return castChildren(op, right), true
	case right == types.Null && types.IsInterval(left):
		return castChildren(op, left), true
	}
	return nil, false
}

func resolveMultiply(product *expressions.Multiply) expression {
	switch left, right := operandTypes(product); {
	case isYearMonth(left):
		return expressions.NewMultiplyYMInterval(product.Left, product.Right)
	case isYearMonth(right):
		return expressions.NewMultiplyYMInterval(product.Right, product.Left)
	case isDayTime(left):
		return expressions.NewMultiplyDTInterval(product.Left, product.Right)
	case isDayTime(right):
		return expressions.NewMultiplyDTInterval(product.Right, product.Left)
	}
	return product
}

func resolveDivide(quotient *expressions.Divide) expression {
	switch left, _ := operandTypes(quotient); {
	case isYearMonth(left):
		return expressions.NewDivideYMInterval(quotient.Left, quotient.Right)
	case isDayTime(left):
		return expressions.NewDivideDTInterval(quotient.Left, quotient.Right)
	}
	return quotient
}
