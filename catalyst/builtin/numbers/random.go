package numbers

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/random"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// Rand is a number drawn evenly from [0, 1).
var Rand = &function.Definition{
	Name: "rand", Aliases: []string{"random"}, Signature: "(seed int|bigint?) double",
	Nulls: function.NeverNull, Traits: function.Seeded | function.ExactTypes,
	Doc:      "A number drawn evenly from 0 up to 1. A seed gives the numbers that it gives in Spark.",
	Examples: [][2]string{{"rand(5)", "0.02390696427502892"}},
	Print: func(p *expressions.Printer, name string, args function.Args) {
		if !p.IsPlan() {
			name = "rand"
		}
		p.Call(name, args...)
	},
	Eval: drawing((*random.XORShift).Float64),
}

var randomFunctions = []*function.Definition{
	withConstantSeed(Rand),
	withConstantSeed(&function.Definition{
		Name: "randn", Signature: "(seed int|bigint?) double", Nulls: function.NeverNull, Traits: function.Seeded | function.ExactTypes,
		Doc:      "A number drawn from the standard normal distribution.",
		Examples: [][2]string{{"randn(5) BETWEEN -9 AND 9", "true"}},
		Eval:     drawing((*random.XORShift).NormFloat64),
	}),
	withConstantSeed(&function.Definition{
		Name: "uuid", Signature: "(seed int|bigint?) string", Nulls: function.NeverNull, Traits: function.Seeded | function.ExactTypes,
		Doc:      "A random identifier of 36 characters.",
		Examples: [][2]string{{"length(uuid())", "36"}},
		Print: func(p *expressions.Printer, name string, args function.Args) {
			switch {
			case !p.IsPlan():
				p.Call(name)
			case expressions.Resolved(args[0]):
				p.Printf("uuid(Some(%v))", args[0])
			default:
				p.Text("uuid(None)")
			}
		},
		Eval: func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
			generator := random.NewTwister(function.Seed(c, args))
			return func(types.Row) (any, error) { return generator.UUID(), nil }
		},
	}),
	{
		Name: "uniform", Signature: "(min const numeric|void, max const numeric|void, seed const int|bigint|void?) numeric",
		Traits: function.Seeded | function.ExactTypes, InPlans: "{drawn}",
		Doc:      "A number drawn evenly between two constants, which is whole if they both are.",
		Examples: [][2]string{{"uniform(1, 10, 3)", "3"}},
		Type:     uniformType,
		Replace: func(args function.Args, env expressions.Env) expression {
			t := uniformType(args)
			if args[0].DataType() == types.Null || args[1].DataType() == types.Null {
				return expressions.Null(t)
			}
			least, most := expressions.CastIfNeeded(args[0], types.Double), expressions.CastIfNeeded(args[1], types.Double)
			seed := args[2]
			if seed.DataType() == types.Null {
				seed = expressions.Lit(0)
			}
			return expressions.CastIfNeeded(
				expressions.NewAdd(least, expressions.NewMultiply(expressions.NewSubtract(most, least), Rand.Of(env, seed))), t)
		},
	},
	{
		Name: "randstr", Signature: "(length const int, seed const int|bigint?) string",
		Nulls: function.NeverNull, Traits: function.Seeded, InPlans: "{drawn}",
		Doc:      "So many random letters and digits.",
		Examples: [][2]string{{"randstr(5, 0)", "ceV0P"}},
		Eval: func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
			generator := random.NewXORShift(function.Seed(c, args))
			return function.Lenient(func(env *expressions.Env, v []any) (string, error) {
				length, _ := v[0].(int32)
				return randomString(env, generator, int(length))
			})(c, args[:1])
		},
	},
	{
		Name: "spark_partition_id", Prints: "SPARK_PARTITION_ID", Signature: "() int", Nulls: function.NeverNull, Traits: function.Nondeterministic,
		Doc:      "The number of the partition that holds the row.",
		Examples: [][2]string{{"spark_partition_id()", "0"}},
		Eval:     function.TryN(func(env *expressions.Env, _ []any) (int32, error) { return int32(env.Partition), nil }),
	},
	{
		Name: "monotonically_increasing_id", Signature: "() bigint", Nulls: function.NeverNull, Traits: function.Nondeterministic,
		Doc:      "A number for each row, which holds its partition in the top 31 bits and its position there in the rest.",
		Examples: [][2]string{{"monotonically_increasing_id() FROM range(2)", "0\n1"}},
		Eval: func(c *expressions.Compiler, _ function.Args) expressions.Evaluator {
			last := int64(c.Partition)<<33 - 1
			return func(types.Row) (any, error) {
				last++
				return last, nil
			}
		},
	},
}

// withConstantSeed refuses any other seed as soon as the function is looked up.
func withConstantSeed(d *function.Definition) *function.Definition {
	return function.Rewriting(d, func(args function.Args, _ expressions.Env) (function.Args, error) {
		if !expressions.AllFoldable(args) {
			return nil, sqlerr.New("SEED_EXPRESSION_IS_UNFOLDABLE", "the seed must be a constant integer, not %s", expressions.Quoted(args[0]))
		}
		return args, nil
	})
}

func drawing(draw func(*random.XORShift) float64) function.Eval {
	return func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
		generator := random.NewXORShift(function.Seed(c, args))
		return func(types.Row) (any, error) { return draw(generator), nil }
	}
}

// uniformType is the wider of two integers, and else the type of the bound that has a fraction.
func uniformType(args function.Args) types.DataType {
	switch least, most := args[0].DataType(), args[1].DataType(); {
	case least == types.Null || most == types.Null, least == types.Double || most == types.Double:
		return types.Double
	case least == types.Float || most == types.Float:
		return types.Float
	case types.IsDecimal(least) != types.IsDecimal(most) && types.IsDecimal(least):
		return least
	case types.IsDecimal(most) != types.IsDecimal(least):
		return most
	default:
		wider, _ := types.WiderType(least, most)
		return wider
	}
}

func randomString(env *expressions.Env, generator *random.XORShift, length int) (string, error) {
	const alphabet = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if length < 0 {
		return "", sqlerr.New("INVALID_PARAMETER_VALUE.LENGTH", "the length must not be negative, and is %d", length)
	}
	if err := env.CheckSize(int64(length), 1); err != nil {
		return "", err
	}
	letters := make([]byte, length)
	for i := range letters {
		n := generator.Int32() % int32(len(alphabet))
		letters[i] = alphabet[max(n, -n)]
	}
	return string(letters), nil
}
