package collections

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// The higher-order functions that rules build or match.
var (
	// Transform maps each element of an array.
	Transform = &function.Definition{
		Name: "transform", Signature: "(list array<T>, f (T, int!?) -> R) array<R>", Nulls: function.NullFromArgs, Traits: function.ExactTypes,
		Doc:      "The results of a lambda for each element, and perhaps its position from 0.",
		Examples: [][2]string{{"transform(array(4, 5), (x, i) -> x * 10 + i)", "[40,51]"}},
		Eval: mapping(func(m mapper) function.Eval {
			return function.Try2(func(_ *env, list array, f function.Lambda) (array, error) {
				return m.each(len(list), func(i int) (any, error) { return f(list[i], int32(i)) })
			})
		}),
	}
	// TransformValues maps each value of a map.
	TransformValues = &function.Definition{
		Name: "transform_values", Signature: "(m map<K,V>, f (K, V) -> R) map<K,R>", Nulls: function.NullFromArgs, Traits: function.ExactTypes,
		Doc:      "The map with each value replaced by the result of a lambda for its entry.",
		Examples: [][2]string{{"transform_values(map('fig', 3), (k, v) -> v * 2)", `{"fig":6}`}},
		Eval:     mappingEntries(func(m types.Map, values array) types.Map { return types.Map{Keys: m.Keys, Values: values} }),
	}
	// Filter keeps some elements of an array.
	Filter = &function.Definition{
		Name: "filter", Signature: "(list A:array<T>, keep (T, int!?) -> boolean) A", Nulls: function.NullFromArgs, Traits: function.ExactTypes,
		Doc:      "The elements for which a lambda is true. It may take their position from 0 too.",
		Examples: [][2]string{{"filter(array(4, 5, 6), x -> x % 2 = 0)", "[4,6]"}},
		Eval: function.Try2(func(_ *env, list array, keep function.Lambda) (kept array, _ error) {
			for i, element := range list {
				if ok, err := keep(element, int32(i)); err != nil {
					return nil, err
				} else if ok == true {
					kept = append(kept, element)
				}
			}
			return kept, nil
		}),
	}
	// MapFilter keeps some entries of a map.
	MapFilter = &function.Definition{
		Name: "map_filter", Signature: "(m M:map<K,V>, keep (K, V) -> boolean) M", Nulls: function.NullFromArgs, Traits: function.ExactTypes,
		Doc:      "The entries for which a lambda is true.",
		Examples: [][2]string{{"map_filter(map('fig', 3, 'plum', 5), (k, v) -> v > 4)", `{"plum":5}`}},
		Eval: mappingEntries(func(m types.Map, keep array) (kept types.Map) {
			for i, ok := range keep {
				if ok == true {
					kept.Keys, kept.Values = append(kept.Keys, m.Keys[i]), append(kept.Values, m.Values[i])
				}
			}
			return kept
		}),
	}
)

var higherOrder = []*function.Definition{
	Transform,
	Filter,
	{
		Name: "exists", Signature: "(list array<T>, test (T) -> boolean) boolean", Traits: function.ExactTypes,
		Doc:      "Whether a lambda is true for some element: the OR of its results.",
		Examples: [][2]string{{"exists(array(4, NULL, 6), x -> x > 5), exists(array(4, NULL), x -> x > 5)", "true\tNULL"}},
		Nullable: listOrResultNullable,
		Eval:     quantifier(true),
	},
	{
		Name: "forall", Signature: "(list array<T>, test (T) -> boolean) boolean", Traits: function.ExactTypes,
		Doc:      "Whether a lambda is true for every element: the AND of its results.",
		Examples: [][2]string{{"forall(array(4, 6), x -> x > 5)", "false"}},
		Nullable: listOrResultNullable,
		Eval:     quantifier(false),
	},
	function.Rewriting(&function.Definition{
		Name: "aggregate", Aliases: []string{"reduce"}, Traits: function.ExactTypes,
		Signature: "(list array<T>, start S, merge (S or NULL, T) -> S, finish (S or NULL) -> R?) R",
		Doc:       "Folds the elements into a state that has the type of start. A last lambda may make the result of the state.",
		Examples:  [][2]string{{"aggregate(array(4, 5), 0, (sum, x) -> sum + x, sum -> sum * 10)", "90"}},
		Inputs: func(args function.Args) []types.Expected {
			return []types.Expected{types.AnyArray, types.Any, shapeOf{args[1].DataType()}}
		},
		Nullable: listOrResultNullable,
		Eval:     fold,
	}, defaultLambda(3, func(v ...expression) expression { return v[0] }, "id")),
	{
		Name: "zip_with", Signature: "(a array<T>, b array<U>, f (T or NULL, U or NULL) -> R) array<R>",
		Nulls: function.NullFromArgs, Traits: function.ExactTypes,
		Doc:      "The results of a lambda for the elements that two arrays have at each position. NULLs pad the shorter array.",
		Examples: [][2]string{{"zip_with(array(4, 5), array(10), (x, y) -> x + y)", "[14,null]"}},
		Eval: mapping(func(m mapper) function.Eval {
			return function.Try3(func(env *env, a, b array, f function.Lambda) (array, error) {
				pairs, err := zip(env, a, b)
				if err != nil {
					return nil, err
				}
				return m.each(len(pairs), func(i int) (any, error) { return f(pairs[i].(array)...) })
			})
		}),
	},
	function.Rewriting(&function.Definition{
		Name: "array_sort", Signature: "(list A:array<T>, compare (T, T) -> R?) A",
		Nulls: function.NullFromArgs, Traits: function.ExactTypes, InPlans: "false",
		Doc:      "The array in order, with NULLs last. A lambda may give the order, by an int that is negative if its first argument comes first.",
		Examples: [][2]string{{"array_sort(array(5, NULL, 4)), array_sort(array(4, 5), (a, b) -> b - a)", "[4,5,null]\t[5,4]"}},
		Check: func(args function.Args) *expressions.Mismatch {
			if t := args[1].DataType(); t != types.Integer {
				return expressions.Mismatchf("UNEXPECTED_RETURN_TYPE", "the lambda must give an int, not %s", t)
			}
			return nil
		},
		Eval: function.Try2(sortBy),
	}, defaultLambda(1, nullsLast, "left", "right")),
	MapFilter,
	TransformValues,
	{
		Name: "transform_keys", Signature: "(m map<K,V>, f (K, V) -> R) map<R,V>", Nulls: function.NullFromArgs, Traits: function.ExactTypes,
		Doc:      "The map with each key replaced by the result of a lambda for its entry.",
		Examples: [][2]string{{"transform_keys(map('fig', 3), (k, v) -> upper(k))", `{"FIG":3}`}},
		Check:    func(args function.Args) *expressions.Mismatch { return checkKeyType(args[1].DataType()) },
		Eval:     checkingKeys(mappingEntries(func(m types.Map, keys array) types.Map { return types.Map{Keys: keys, Values: m.Values} })),
	},
	function.Rewriting(&function.Definition{
		Name: "map_zip_with", Signature: "(a map<K,V>, b map<K,W>, f (K, V or NULL, W or NULL) -> R) map<K,R>",
		Nulls: function.NullFromArgs, Traits: function.ExactTypes,
		Doc:      "A map with the keys of two, and for each the result of a lambda for the key and its two values.",
		Examples: [][2]string{{"map_zip_with(map('fig', 3), map('fig', 1, 'plum', 5), (k, a, b) -> nvl(a, 0) + b)", `{"fig":4,"plum":5}`}},
		Eval: mapping(func(m mapper) function.Eval {
			return prepared(types.Keying, func(key keying) function.Eval {
				return function.Try3(func(_ *env, a, b types.Map, f function.Lambda) (types.Map, error) {
					keys, rows := outerJoin(key, a, b)
					values, err := m.each(len(rows), func(i int) (any, error) { return f(rows[i]...) })
					return types.Map{Keys: keys, Values: values}, err
				})
			})
		}),
	}, widenKeys),
}

// A mapper gathers the results of a call's lambda, within the memory limit.
type mapper struct {
	env    *env
	sizeOf func(value any) int64
}

func mapping(eval func(mapper) function.Eval) function.Eval {
	return func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
		return eval(mapper{&c.Env, types.Sizing(args[len(args)-1].DataType())})(c, args)
	}
}

func (m mapper) each(count int, compute func(i int) (any, error)) (_ array, err error) {
	results, size := make(array, count), int64(0)
	for i := 0; i < count && err == nil; i++ {
		if results[i], err = compute(i); err == nil {
			size += m.sizeOf(results[i])
			err = m.env.CheckSize(1, size)
		}
	}
	return results, err
}

// mappingEntries makes a map from another and the results of a lambda for its entries.
func mappingEntries(combine func(m types.Map, results array) types.Map) function.Eval {
	return mapping(func(mapper mapper) function.Eval {
		return function.Try2(func(_ *env, m types.Map, f function.Lambda) (types.Map, error) {
			results, err := mapper.each(len(m.Keys), func(i int) (any, error) { return f(m.Keys[i], m.Values[i]) })
			return combine(m, results), err
		})
	})
}

// listOrResultNullable reports whether the first argument may be NULL, or the result of the last, which is a lambda.
func listOrResultNullable(args function.Args) bool {
	lambda, ok := args[len(args)-1].(*expressions.Lambda)
	return !ok || expressions.Nullable(args[0]) || expressions.Nullable(lambda.Body)
}

// quantifier stops at the first result that settles the answer.
func quantifier(decisive bool) function.Eval {
	return function.Try2(func(_ *env, list array, test function.Lambda) (answer any, _ error) {
		answer = !decisive
		for _, element := range list {
			switch result, err := test(element); {
			case err != nil || result == decisive:
				return result, err
			case result == nil:
				answer = nil
			}
		}
		return answer, nil
	})
}

// shapeOf accepts a type whatever the names of its fields.
type shapeOf struct{ types.DataType }

func (s shapeOf) Accepts(t types.DataType) bool { return types.SameShape(s.DataType, t) }

func fold(c *expressions.Compiler, args function.Args) expressions.Evaluator {
	sizeOf := types.Sizing(args[1].DataType())
	return function.Lenient(func(env *env, v []any) (state any, err error) {
		list, ok := v[0].(array)
		if !ok {
			return nil, nil
		}
		state, merge, finish := v[1], v[2].(function.Lambda), v[3].(function.Lambda)
		for _, element := range list {
			if state, err = merge(state, element); err == nil {
				err = env.CheckSize(1, sizeOf(state)) // It may double at each step.
			}
			if err != nil {
				return nil, err
			}
		}
		return finish(state)
	})(c, args)
}

// defaultLambda supplies the argument at a position, as if the query had written it.
func defaultLambda(position int, body func(parameters ...expression) expression, names ...string) function.Rewrite {
	return func(args function.Args, _ env) (function.Args, error) {
		if len(args) > position {
			return args, nil
		}
		parameters := lists.Map(names, func(name string) *expressions.LambdaVariable {
			return &expressions.LambdaVariable{NameParts: []string{name}}
		})
		return append(slices.Clip(args), &expressions.Lambda{Body: body(expressions.List(parameters)...), Parameters: parameters}), nil
	}
}

// nullsLast is the comparison that array_sort makes by default.
func nullsLast(operands ...expression) expression {
	left, right := operands[0], operands[1]
	when := func(condition expression, order int, otherwise expression) expression {
		return expressions.NewIf(condition, expressions.Lit(order), otherwise)
	}
	return when(expressions.NewAnd(expressions.NewIsNull(left), expressions.NewIsNull(right)), 0,
		when(expressions.NewIsNull(left), 1,
			when(expressions.NewIsNull(right), -1,
				when(expressions.NewLessThan(left, right), -1,
					when(expressions.NewGreaterThan(left, right), 1, expressions.Lit(0))))))
}

func sortBy(_ *env, list array, compare function.Lambda) (_ array, err error) {
	sorted := slices.SortedStableFunc(slices.Values(list), func(a, b any) int {
		var order any
		if err == nil {
			order, err = compare(a, b)
		}
		n, ok := order.(int32)
		if !ok && err == nil {
			err = sqlerr.New("COMPARATOR_RETURNS_NULL", "the lambda must give an order for any two elements, but gave NULL")
		}
		return int(n)
	})
	return sorted, err
}

// widenKeys casts the keys of two maps to one type, if none can become NULL by that.
func widenKeys(args function.Args, _ env) (function.Args, error) {
	if !areMaps(args[:2]) {
		return args, nil
	}
	a, b := partOf(args[0]), partOf(args[1])
	key, ok := types.WiderType(a, b)
	if !ok || types.CastMayGiveNull(a, key) || types.CastMayGiveNull(b, key) {
		return nil, sqlerr.New("DATATYPE_MISMATCH.MAP_ZIP_WITH_DIFF_TYPES", "the keys of the maps must have one type, but are %s and %s", a, b)
	}
	return append(lists.Map(args[:2], func(m expression) expression {
		return expressions.CastIfNeeded(m, withPart(m.DataType(), key))
	}), args[2]), nil
}

// outerJoin returns the keys of two maps, and for each a row of the key and its two values.
func outerJoin(appendKey keying, a, b types.Map) (keys array, rows []array) {
	seen := newSet(appendKey)
	for side, m := range []types.Map{a, b} {
		for i, key := range m.Keys {
			if seen.add(key) {
				keys, rows = append(keys, key), append(rows, array{key, nil, nil})
			}
			at, _ := seen.position(key)
			rows[at][1+side] = m.Values[i]
		}
	}
	return keys, rows
}
