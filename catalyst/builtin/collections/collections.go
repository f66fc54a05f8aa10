// Package collections defines the functions of arrays, maps and structs.
package collections

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

type (
	expression = expressions.Expression
	// array is the value of an array or a struct. A function never changes one that it is given.
	array = types.Row
	env   = expressions.Env
)

// Functions returns the package's definitions.
func Functions() []*function.Definition {
	return slices.Concat(constructors, lookups, arrays, sets, []*function.Definition{sequence, stringToMap}, maps, higherOrder)
}

// slotSize is the bytes that an array takes for each element, besides what the element refers to.
const slotSize = 16

// partOf returns an array's element type, or a map's key type.
func partOf(e expression) types.DataType { return types.Parts(e.DataType())[0].Type }

// prepared makes an Eval that first derives something, such as an ordering, from the [partOf] its first argument.
func prepared[P any](prepare func(types.DataType) P, eval func(P) function.Eval) function.Eval {
	return func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
		return eval(prepare(partOf(args[0])))(c, args)
	}
}

// bounded refuses a result beyond the memory limit. It is for a function that puts its arguments together,
// and so may double a value at each step of a query while it allocates next to nothing.
func bounded(eval function.Eval) function.Eval {
	return func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
		call, sizeOf, compute := c.Node(), types.Sizing(c.Node().DataType()), eval(c, args)
		return func(row types.Row) (any, error) {
			result, err := compute(row)
			if err != nil {
				return nil, err
			}
			if err := c.CheckSize(sizeOf(result), 1); err != nil {
				return nil, sqlerr.Locate(err, call)
			}
			return result, nil
		}
	}
}

// ordering is what types.Ordering returns.
type ordering = func(a, b any) int

func checkOrderable(args function.Args) *expressions.Mismatch {
	return expressions.CheckOrderable(partOf(args[0]))
}

// meeting returns the Inputs of a function whose last argument must be like the elements or the keys of its
// first. Both are widened, if they can be.
func meeting(class types.Class, widen func(a, b types.DataType) (types.DataType, bool)) func(function.Args) []types.Expected {
	return func(args function.Args) []types.Expected {
		last := len(args) - 1
		wanted := slices.Repeat([]types.Expected{types.Any}, len(args))
		if class.Accepts(args[0].DataType()) {
			if common, ok := meet(partOf(args[0]), args[last].DataType(), widen); ok {
				wanted[0], wanted[last] = withPart(args[0].DataType(), common), common
			}
		}
		return wanted
	}
}

// meet widens two types as these functions do. Unlike operators, they let an integer and a float meet at float.
func meet(a, b types.DataType, widen func(a, b types.DataType) (types.DataType, bool)) (types.DataType, bool) {
	if a == types.Float && types.IsIntegral(b) || b == types.Float && types.IsIntegral(a) {
		return types.Float, true
	}
	return widen(a, b)
}

// withPart returns the type of an array with other elements, or of a map with other keys.
func withPart(t, part types.DataType) types.DataType {
	parts := slices.Clone(types.Parts(t))
	parts[0].Type = part
	return types.WithParts(t, parts)
}

// checkMet demands what [meeting] tries to bring about.
func checkMet(class types.Class, args function.Args) *expressions.Mismatch {
	container, item := args[0].DataType(), args[len(args)-1].DataType()
	switch {
	case class.Accepts(container) && types.SameType(partOf(args[0]), item):
		return nil
	case class == types.AnyMap:
		return expressions.Mismatchf("MAP_FUNCTION_DIFF_TYPES", "%s is no map with keys of type %s", container, item)
	}
	return expressions.Mismatchf("ARRAY_FUNCTION_DIFF_TYPES", "%s is no array of %s", container, item)
}

// checkSought is checkMet for an array that is searched.
func checkSought(args function.Args) *expressions.Mismatch {
	if m := checkMet(types.AnyArray, args); m != nil {
		return m
	}
	return checkOrderable(args)
}

func checkClass(class types.Expected, args function.Args, i int) *expressions.Mismatch {
	if class.Accepts(args[i].DataType()) {
		return nil
	}
	return expressions.UnexpectedInput(i, class, args[i])
}

func checkTyped(args ...expression) *expressions.Mismatch {
	if slices.ContainsFunc(args, func(arg expression) bool { return arg.DataType() == types.Null }) {
		return expressions.Mismatchf("NULL_TYPE", "a NULL needs a cast here, to give it a type")
	}
	return nil
}

// uncast is the Inputs of a function that casts nothing, not even an untyped NULL.
func uncast(function.Args) []types.Expected { return nil }

// widened casts a list to one type, if it has one. That may take casts that are not implicit, as of strings
// in an array.
func widened(list []expression) []expression {
	common, ok := types.WiderCommonType(lists.Map(list, expression.DataType))
	if !ok {
		return list
	}
	return lists.Map(list, func(e expression) expression { return expressions.CastIfNeeded(e, common) })
}
