package function

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/types"
)

type generatorCall struct{ typedCall }

func (c *generatorCall) DataType() types.DataType { return types.ArrayType{Element: typeOf(c)} }
func (*generatorCall) Nullable() bool             { return false }
func (c *generatorCall) IsOuter() bool            { return c.Function.Traits&Outer != 0 }

func (c *generatorCall) Generate(compiler *expressions.Compiler) expressions.Evaluator {
	return c.Function.Eval(compiler, c.Args)
}
