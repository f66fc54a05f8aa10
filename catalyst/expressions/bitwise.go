package expressions

import "github.com/treekit/treekit/catalyst/types"

// bitwise is the mixin of an operator on the bits of an integer.
type bitwise struct{ Binary }

// IsTotal marks the node as [Total].
func (*bitwise) IsTotal() {}

func (b *bitwise) DataType() types.DataType { return b.Left.DataType() }

func (*bitwise) OperandType() types.Expected { return types.Integral }
func (*bitwise) IsCommutative()              {}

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

// Compile keeps the bits that either operand has.
func (e *BitwiseOr) Compile(c *Compiler) Evaluator {
	return e.compile(c, func(x, y int64) int64 { return x | y })
}

// BitwiseXor is left ^ right.
type BitwiseXor struct{ bitwise }

// NewBitwiseXor returns left ^ right.
func NewBitwiseXor(left, right Expression) *BitwiseXor {
	return &BitwiseXor{bitwise{Binary{Left: left, Right: right}}}
}

// Symbol is "^".
func (*BitwiseXor) Symbol() string { return "^" }

// Compile keeps the bits that just one operand has.
func (e *BitwiseXor) Compile(c *Compiler) Evaluator {
	return e.compile(c, func(x, y int64) int64 { return x ^ y })
}
