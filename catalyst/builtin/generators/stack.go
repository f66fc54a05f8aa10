package generators

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/types"
)

var stack = &function.Definition{
	Name: "stack", Signature: "(rows const int, first any, rest any...) struct", Traits: function.Generates | function.ExactTypes,
	Doc:      "Deals the values into so many rows, and fills the last ones up with NULLs.",
	Examples: [][2]string{{"stack(2, 'a', 1, 'b')", "a\t1\nb\tNULL"}},
	Inputs:   func(function.Args) []types.Expected { return nil },
	Check:    checkStack,
	Type: func(args function.Args) types.DataType {
		return numbered(stackWidth(args), func(column int) types.DataType { return stackedType(args, column) })
	},
	Eval: func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
		width := stackWidth(args)
		return function.Lenient(func(_ *expressions.Env, v []any) (rows, error) {
			return counted(int64(v[0].(int32)), func(i int64) types.Row {
				row := make(types.Row, width)
				copy(row, v[min(1+i*int64(width), int64(len(v))):])
				return row
			}), nil
		})(c, args)
	},
}

// stackHeight is 0 for a number of rows that cannot be computed.
func stackHeight(args function.Args) int {
	value, _ := expressions.Eval(args[0], expressions.Env{})
	height, _ := value.(int32)
	return int(height)
}

func stackWidth(args function.Args) int { return (len(args)-2)/stackHeight(args) + 1 }

// stackedType is that of the column's first value that is not an untyped NULL.
func stackedType(args function.Args, column int) types.DataType {
	for i, width := 1+column, stackWidth(args); i < len(args); i += width {
		if t := args[i].DataType(); t != types.Null {
			return t
		}
	}
	return types.Null
}

func checkStack(args function.Args) *expressions.Mismatch {
	if args[0].DataType() != types.Integer {
		return expressions.UnexpectedInput(0, types.Integer, args[0])
	}
	if stackHeight(args) < 1 {
		return expressions.Mismatchf("VALUE_OUT_OF_RANGE", "the number of rows must be positive")
	}
	width := stackWidth(args)
	for i, value := range args[1:] {
		if t, want := value.DataType(), stackedType(args, i%width); t != types.Null && !types.SameType(t, want) {
			return expressions.Mismatchf("STACK_COLUMN_DIFF_TYPES", "column %d holds both %s and %s", i%width, want, t)
		}
	}
	return nil
}
