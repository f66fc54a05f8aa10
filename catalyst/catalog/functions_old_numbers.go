package catalog

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

var _ = undefined(
	// Numbers.
	fn(1, 1, unary(expressions.NewAbs), "abs"),
	fn(1, 1, unary(expressions.NewSignum), "signum", "sign"),
	fn(1, 2, round, "round"),
	fn(1, 2, roundToward(types.Ceiling), "ceil", "ceiling"),
	fn(1, 2, roundToward(types.Floor), "floor"),
	fn(1, 1, unaryOf(expressions.NewUnaryMath, expressions.Sqrt), "sqrt"),
	fn(1, 1, unaryOf(expressions.NewUnaryMath, expressions.Exp), "exp"),
	fn(1, 1, unaryOf(expressions.NewUnaryMath, expressions.Ln), "ln"),
	fn(1, 1, unaryOf(expressions.NewUnaryMath, expressions.Log10), "log10"),
	fn(2, 2, binary(expressions.NewPow), "power", "pow"),
	fn(2, 2, binary(expressions.NewRemainder), "%", "mod"),
	fn(2, 2, binary(expressions.NewPmod), "pmod"),
	fn(0, 1, seeded(expressions.NewRand), "rand", "random"),
	fn(0, 1, seeded(expressions.NewRandn), "randn"),

	fn(0, 1, uuid, "uuid"),
)

func round(args []expression, _ expressions.Env) (expression, error) {
	return expressions.NewRound(types.HalfUp, args[0], optional(args, 1, expressions.Lit(0))), nil
}

func roundToward(mode types.Rounding) builder {
	return func(args []expression, env expressions.Env) (expression, error) {
		if len(args) == 1 {
			return expressions.NewRoundToWhole(mode, args[0]), nil
		}
		_, err := function.Constant[int32]("the scale", args[1], types.Integer, env)
		return expressions.NewRound(mode, args[0], args[1]), err
	}
}

func seeded[N expression](construct func(seed expression) N) builder {
	return func(args []expression, _ expressions.Env) (expression, error) {
		if !expressions.AllFoldable(args) {
			return nil, unfoldableSeed(args[0])
		}
		return construct(optional(args, 0, nil)), nil
	}
}

func uuid(args []expression, env expressions.Env) (expression, error) {
	node := &expressions.UUID{}
	if len(args) == 0 || expressions.IsNullLiteral(args[0]) {
		return node, nil
	}
	if t := args[0].DataType(); t != types.Integer && t != types.Long || !expressions.Foldable(args[0]) {
		return nil, unfoldableSeed(args[0])
	}
	seed, err := function.Constant[int64]("the seed", expressions.NewCast(args[0], types.Long), types.Long, env)
	return node.WithSeed(seed), err
}

func unfoldableSeed(seed expression) error {
	return sqlerr.New("SEED_EXPRESSION_IS_UNFOLDABLE", "the seed must be a constant integer, not %s", expressions.Quoted(seed))
}
