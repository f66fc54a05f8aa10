package nested

import (
	"github.com/treekit/treekit/catalyst/builtin/collections"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

var (
	normalizeNaNAndZero = &function.Definition{
		Name: "normalizenanandzero", Signature: "(x T:float|double) T", Nulls: function.NullFromArgs,
		Eval: func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
			if args[0].DataType() == types.Float {
				return expressions.Lift1(c, args[0], types.NormalizeFloat[float32])
			}
			return expressions.Lift1(c, args[0], types.NormalizeFloat[float64])
		},
	}
	// knownNormalized marks an expression that needs no further normalizing.
	knownNormalized = &function.Definition{
		Name: "knownfloatingpointnormalized", Signature: "(x T) T", Nulls: function.NullFromArgs,
		Eval: func(c *expressions.Compiler, args function.Args) expressions.Evaluator { return c.Compile(args[0]) },
	}
)

// HoldsFloats reports whether values of a type are floating-point numbers, or may have some inside.
func HoldsFloats(t types.DataType) bool {
	return types.Contains(t, types.Double) || types.Contains(t, types.Float)
}

// NormalizeFloats returns a key in which all NaNs have one bit pattern, and so have 0.0 and -0.0, at any
// depth. A key that holds no such number, or is normalized already, comes back as it is.
func NormalizeFloats(key expressions.Expression) expressions.Expression {
	t := key.DataType()
	if !HoldsFloats(t) || knownNormalized.Calls(key) {
		return key
	}
	var normalized expression
	switch {
	case isMadeOfChildren(key):
		return treenode.MapChildren(key, NormalizeFloats)
	case types.IsFloating(t):
		normalized = normalizeNaNAndZero.Of(expressions.Env{}, key)
	case types.AnyStruct.Accepts(t):
		normalized = MapFields(key, func(_ int, field expression) expression { return NormalizeFloats(field) })
	default:
		normalized = MapElements(key, "arg", NormalizeFloats)
	}
	return knownNormalized.Of(expressions.Env{}, normalized)
}

// isMadeOfChildren reports whether e is normalized by normalizing its children, without taking it apart.
func isMadeOfChildren(e expression) bool {
	switch e.(type) {
	case *expressions.Alias, *expressions.CreateNamedStruct, *expressions.CreateArray:
		return true
	case *expressions.If, *expressions.CaseWhen, *expressions.Coalesce:
		return types.IsNested(e.DataType())
	}
	return collections.CreateMap.Calls(e)
}
