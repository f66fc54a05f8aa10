package numbers

import (
	"math/bits"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// The operators on bits that are also functions. The parser and some rules build them.
var (
	ShiftLeft = shift("shiftleft", "<<", func(n int64, places, _ int) int64 { return n << places },
		"Moves the bits of a number up.", "3 << 2", "12")
	ShiftRight = shift("shiftright", ">>", func(n int64, places, _ int) int64 { return n >> places },
		"Moves the bits of a number down, and keeps its sign.", "-12 >> 2", "-3")
	ShiftRightUnsigned = shift("shiftrightunsigned", ">>>",
		func(n int64, places, width int) int64 {
			return int64(uint64(n) << (64 - width) >> (64 - width + places))
		},
		"Moves the bits of a number down, and fills the top with zeros.", "-1 >>> 28", "15")

	BitwiseNot = &function.Definition{
		Name: "~", Signature: "(n T:integral) T", Nulls: function.Strict, Traits: function.ExactTypes | function.EntersBranches,
		Doc:      "Flips every bit of a number.",
		Examples: [][2]string{{"~5", "-6"}},
		Print:    func(p *expressions.Printer, _ string, args function.Args) { p.Printf("~%v", args[0]) },
		Eval: func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
			t := args[0].DataType()
			return expressions.Lift1(c, args[0], func(n any) any { return lowBits(^types.Int64(n), t) })
		},
	}
)

var bitFunctions = []*function.Definition{
	ShiftLeft, ShiftRight, ShiftRightUnsigned, BitwiseNot,
	{
		Name: "bit_count", Signature: "(n integral|boolean) int", Nulls: function.Strict, Traits: function.ExactTypes | function.EntersBranches,
		Doc:      "How many bits are set in a number, taken as a bigint.",
		Examples: [][2]string{{"bit_count(7)", "3"}},
		Eval: function.Of1(func(v any) int32 {
			switch v {
			case true:
				return 1
			case false:
				return 0
			}
			return int32(bits.OnesCount64(uint64(types.Int64(v))))
		}),
	},
	{
		Name: "bit_get", Aliases: []string{"getbit"}, Signature: "(n integral, position int) tinyint", Nulls: function.Strict,
		Doc:      "One bit of a number. The lowest is at position 0.",
		Examples: [][2]string{{"bit_get(4, 2)", "1"}},
		Eval: func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
			width := widthOf(args[0].DataType())
			return expressions.TryLift2(c, args[0], args[1], func(n any, position int32) (int8, error) {
				if position < 0 || int(position) >= width {
					return 0, sqlerr.New("INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE", "the position must lie from 0 to %d, and is %d", width-1, position)
				}
				return int8(types.Int64(n) >> position & 1), nil
			})
		},
	},
}

// shift defines an operator that wraps its distance at the width of the type, as Java does.
func shift(name, symbol string, move func(n int64, places, width int) int64, doc, example, result string) *function.Definition {
	return &function.Definition{
		Name: name, Aliases: []string{symbol}, Signature: "(n T:int|bigint, places int) T", Nulls: function.Strict,
		Doc: doc, Examples: [][2]string{{example, result}},
		Print: func(p *expressions.Printer, called string, args function.Args) {
			if called == symbol {
				p.Infix(args[0], symbol, args[1])
			} else {
				p.Call(called, args...)
			}
		},
		Eval: func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
			t := args[0].DataType()
			width := widthOf(t)
			return expressions.Lift2(c, args[0], args[1], func(n any, places int32) any {
				return lowBits(move(types.Int64(n), int(places)&(width-1), width), t)
			})
		},
	}
}

func widthOf(t types.DataType) int { return 8 * t.DefaultSize() }

func lowBits(n int64, t types.DataType) any {
	value, _ := types.FromInt64(n, t)
	return value
}
