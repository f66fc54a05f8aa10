package datetime

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/types"
)

var tries = []*function.Definition{
	tryOperator("try_add", "a + b, or NULL where that overflows.", "2147483647, 1",
		func(a, b expression, try bool) expression { e := expressions.NewAdd(a, b); e.Try = try; return e }),
	tryOperator("try_subtract", "a - b, or NULL where that overflows.", "-2, 2147483647",
		func(a, b expression, try bool) expression { e := expressions.NewSubtract(a, b); e.Try = try; return e }),
	tryOperator("try_multiply", "a * b, or NULL where that overflows.", "65536, 65536",
		func(a, b expression, try bool) expression { e := expressions.NewMultiply(a, b); e.Try = try; return e }),
	tryOperator("try_divide", "a / b, or NULL where b is zero or the result overflows.", "7, 0",
		func(a, b expression, try bool) expression { e := expressions.NewDivide(a, b); e.Try = try; return e }),
	tryOperator("try_mod", "a % b, or NULL where b is zero.", "7, 0",
		func(a, b expression, try bool) expression { e := expressions.NewRemainder(a, b); e.Try = try; return e }),
}

// tryOperator hides only the operator's own failure for two numbers. For other operands it hides theirs too,
// as Spark does.
func tryOperator(name, doc, failing string, operator func(a, b expression, try bool) expression) *function.Definition {
	return &function.Definition{
		Name: name, Signature: "(a any, b any) any",
		Doc:      "The value of " + doc,
		Examples: [][2]string{{name + "(" + failing + ")", "NULL"}},
		Define: func(args function.Args, env expressions.Env) expression {
			if types.IsNumeric(args[0].DataType()) && types.IsNumeric(args[1].DataType()) {
				return operator(args[0], args[1], true)
			}
			return function.TryEval.Of(env, operator(args[0], args[1], false))
		},
	}
}
