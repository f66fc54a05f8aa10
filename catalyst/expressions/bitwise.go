package expressions

import "github.com/treekit/treekit/catalyst/types"

// bitwise is the mixin of an operator on the bits of an integer. The analyzer reads grouping ids with
// them, and the planner packs join keys.
type bitwise struct{ Binary }

// IsTotal marks the node as [Total].
func (*bitwise) IsTotal() {}

func (b *bitwise) DataType() types.DataType { return b.Left.DataType() }

// compile keeps as many low bits of the result as the type has.
func (b *bitwise) compile(c *Compiler, op func(x, y int64) int64) Evaluator {
	t := b.DataType()
	return Lift2(c, b.Left, b.Right, func(x, y any) any {
		result, _ := types.FromInt64(op(types.Int64(x), types.Int64(y)), t)
		return result
	})
}

// BitwiseAnd is left & right.
type BitwiseAnd struct{ bitwise }

// NewBitwiseAnd returns left & right.
func NewBitwiseAnd(left, right Expression) *BitwiseAnd {
	return &BitwiseAnd{bitwise{Binary{Left: left, Right: right}}}
}

// Symbol is "&".
func (*BitwiseAnd) Symbol() string { return "&" }

// OperandType is an integer.
func (*BitwiseAnd) OperandType() types.Expected { return types.Integral }

// IsCommutative marks the order of the operands as cosmetic.
func (*BitwiseAnd) IsCommutative() {}

// Compile keeps the bits that both operands have.
func (e *BitwiseAnd) Compile(c *Compiler) Evaluator {
	return e.compile(c, func(x, y int64) int64 { return x & y })
}

// BitwiseOr is left | right.
type BitwiseOr struct{ bitwise }

// NewBitwiseOr returns left | right.
func NewBitwiseOr(left, right Expression) *BitwiseOr {
	return &BitwiseOr{bitwise{Binary{Left: left, Right: right}}}
}

// Symbol is "|".
func (*BitwiseOr) Symbol() string { return "|" }

// OperandType is an integer.
func (*BitwiseOr) OperandType() types.Expected { return types.Integral }

// IsCommutative marks the order of the operands as cosmetic.
func (*BitwiseOr) IsCommutative() {}

// Compile keeps the bits that either operand has.
func (e *BitwiseOr) Compile(c *Compiler) Evaluator {
	return e.compile(c, func(x, y int64) int64 { return x | y })
}

type bitShift struct{ bitwise }

func (*bitShift) InputTypes() []types.Expected {
	return []types.Expected{types.OneOf{types.Integer, types.Long}, types.Integer}
}

// distanceMask wraps the distance at the width of the type, as Java does.
func (s *bitShift) distanceMask() int64 { return int64(s.DataType().DefaultSize()*8 - 1) }

// ShiftLeft moves the bits of left up by right places.
type ShiftLeft struct{ bitShift }

// NewShiftLeft returns shiftleft(value, distance).
func NewShiftLeft(value, distance Expression) *ShiftLeft {
	return &ShiftLeft{bitShift{bitwise{Binary{Left: value, Right: distance}}}}
}

// Compile drops the bits that pass the top.
func (e *ShiftLeft) Compile(c *Compiler) Evaluator {
	mask := e.distanceMask()
	return e.compile(c, func(x, y int64) int64 { return x << (y & mask) })
}

// ShiftRight moves the bits of left down by right places, and keeps the sign.
type ShiftRight struct{ bitShift }

// NewShiftRight returns shiftright(value, distance).
func NewShiftRight(value, distance Expression) *ShiftRight {
	return &ShiftRight{bitShift{bitwise{Binary{Left: value, Right: distance}}}}
}

// Compile drops the bits that pass the bottom.
func (e *ShiftRight) Compile(c *Compiler) Evaluator {
	mask := e.distanceMask()
	return e.compile(c, func(x, y int64) int64 { return x >> (y & mask) })
}
