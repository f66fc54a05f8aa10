package coercion

import (
	"math"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// promoteStrings reads a string as the kind of value that it meets.
//
//	id + '1'   =>   cast(id as bigint) + cast('1' as bigint)
func promoteStrings(op expressions.BinaryOperator) expression {
	left, right := operandTypes(op)
	common, ok := types.WiderType(left, right)
	if !ok || left != types.String && right != types.String {
		return op
	}
	return treenode.MapChildren[expression](op, func(operand expression) expression {
		if operand.DataType() == types.Null {
			return expressions.Null(common)
		}
		return expressions.CastIfNeeded(operand, common)
	})
}

// decimalPrecision brings a decimal and another number together. Arithmetic takes any two decimals,
// but a comparison needs one type.
//
//	amount + tiny    =>   amount + cast(tiny as decimal(3,0))
//	amount + dbl     =>   cast(amount as double) + dbl
//	amount > 1.5     =>   amount > cast(1.5 as decimal(10,3))
func decimalPrecision(op expressions.BinaryOperator) expression {
	left, right := operandTypes(op)
	comparison, compares := op.(expressions.BinaryComparison)
	switch {
	case !types.IsNumeric(left) || !types.IsNumeric(right) || !types.IsDecimal(left) && !types.IsDecimal(right):
		return op
	case compares && types.IsDecimal(left) && types.IsDecimal(right):
		return castChildren(op, types.WiderDecimal(types.DecimalFor(left), types.DecimalFor(right)))
	case compares:
		if whole, ok := compareAsIntegers(comparison); ok {
			return whole
		}
	}
	floating := types.IsFloating(left) || types.IsFloating(right)
	return treenode.MapChildren[expression](op, func(operand expression) expression {
		switch t := operand.DataType(); {
		case types.IsIntegral(t):
			return expressions.NewCast(operand, smallestDecimal(operand))
		case types.IsDecimal(t) && floating:
			return expressions.NewCast(operand, types.Double)
		}
		return operand
	})
}

// smallestDecimal gives a literal only the digits that it has, which leaves more for the result's fraction.
func smallestDecimal(integer expression) types.DecimalType {
	if lit, ok := integer.(*expressions.Literal); ok && lit.Value != nil && lit.Type != types.Byte {
		return types.NewDecimal(types.Int64(lit.Value), 0).Type()
	}
	return types.DecimalFor(integer.DataType())
}

// compareAsIntegers rounds a decimal literal that bounds an integer, so that the integer needs no cast.
//
//	id > 2.5    =>   id > 2
//	id >= 2.5   =>   id >= 3
func compareAsIntegers(c expressions.BinaryComparison) (expression, bool) {
	integer, bound := c.Operands()
	if types.IsDecimal(integer.DataType()) && types.IsIntegral(bound.DataType()) {
		mirrored, ok := compareAsIntegers(c.Mirrored())
		if m, isComparison := mirrored.(expressions.BinaryComparison); isComparison {
			return m.Mirrored(), ok
		}
		return mirrored, ok
	}
	lit, ok := bound.(*expressions.Literal)
	if !ok || lit.Value == nil || !types.IsIntegral(integer.DataType()) {
		return nil, false
	}
	var rounding types.Rounding
	switch c.(type) {
	case *expressions.GreaterThan, *expressions.LessThanOrEqual:
		rounding = types.Floor
	case *expressions.GreaterThanOrEqual, *expressions.LessThan:
		rounding = types.Ceiling
	default:
		return nil, false
	}
	value, isLowerBound := lit.Value.(types.Decimal), c.Symbol()[0] == '>'
	switch {
	case value.Cmp(types.NewDecimal(math.MinInt64, 0)) < 0:
		return expressions.Lit(isLowerBound), true
	case value.Cmp(types.NewDecimal(math.MaxInt64, 0)) > 0:
		return expressions.Lit(!isLowerBound), true
	}
	whole, _ := value.Round(0, rounding).Int64()
	return withOperands(c, integer, expressions.Lit(whole)), true
}

// division makes / fractional.
//
//	a / b   =>   cast(a as double) / cast(b as double)
func division(d *expressions.Divide) expression {
	isNumber := func(t types.DataType) bool { return types.IsNumeric(t) || t == types.Null }
	left, right := operandTypes(d)
	if left == types.Double || types.IsDecimal(left) || !isNumber(left) || !isNumber(right) {
		return d
	}
	return wrapChildren(d, types.Double)
}

// integralDivision widens the integers of a div to bigint.
func integralDivision(d *expressions.IntegralDivide) expression {
	return treenode.MapChildren[expression](d, func(operand expression) expression {
		if types.IsIntegral(operand.DataType()) {
			return expressions.CastIfNeeded(operand, types.Long)
		}
		return operand
	})
}

// operandCasts gives both operands the tightest type that holds them, if the operator takes it.
//
//	tiny + num    =>   cast(tiny as int) + num
//	NULL + NULL   =>   two NULLs of type double
func operandCasts(op expressions.BinaryOperator) expression {
	left, right := operandTypes(op)
	if left == types.Null && right == types.Null {
		null := expressions.Null(op.OperandType().Default())
		return withOperands(op, null, null)
	}
	// A decimal meets other numbers in decimalPrecision alone.
	if (types.IsDecimal(left) || types.IsDecimal(right)) && left != types.Null && right != types.Null {
		return op
	}
	if common, ok := types.TightestCommonType(left, right); ok && op.OperandType().Accepts(common) {
		return treenode.MapChildren[expression](op, func(operand expression) expression {
			if types.Equal(operand.DataType(), common) {
				return operand
			}
			return expressions.NewCast(operand, common)
		})
	}
	return op
}
