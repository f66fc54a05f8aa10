package collections

import (
	"cmp"
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// MapKeys gives the keys of a map.
var MapKeys = &function.Definition{
	Name: "map_keys", Signature: "(m map<K,V>) array<K or NULL>", Nulls: function.Strict, Traits: function.ExactTypes,
	Doc:      "The keys of a map.",
	Examples: [][2]string{{"map_keys(map('fig', 3, 'plum', 5))", `["fig","plum"]`}},
	Eval:     function.Of1(func(m types.Map) array { return m.Keys }),
}

// MapValues gives the values of a map.
var MapValues = &function.Definition{
	Name: "map_values", Signature: "(m map<K,V>) array<V or NULL>", Nulls: function.Strict, Traits: function.ExactTypes,
	Doc:      "The values of a map.",
	Examples: [][2]string{{"map_values(map('fig', 3, 'plum', 5))", "[3,5]"}},
	Eval:     function.Of1(func(m types.Map) array { return m.Values }),
}

// MapFromArrays pairs keys with values.
var MapFromArrays = &function.Definition{
	Name: "map_from_arrays", Signature: "(keys array<K>, values array<V>) map<K,V>", Nulls: function.Strict, Traits: function.ExactTypes,
	Doc:      "A map from an array of keys and an array of as many values.",
	Examples: [][2]string{{"map_from_arrays(array('fig', 'plum'), array(3, 5))", `{"fig":3,"plum":5}`}},
	Check:    func(args function.Args) *expressions.Mismatch { return checkKeyType(partOf(args[0])) },
	Eval: checkingKeys(function.Try2(func(_ *env, keys, values array) (types.Map, error) {
		if len(keys) != len(values) {
			return types.Map{}, sqlerr.New("_LEGACY_ERROR_TEMP_2128", "there are %d keys, but %d values", len(keys), len(values))
		}
		return types.Map{Keys: keys, Values: values}, nil
	})),
}

var maps = []*function.Definition{
	MapKeys,
	MapValues,
	{
		Name: "map_entries", Signature: "(m map) array<struct>", Nulls: function.Strict, Traits: function.ExactTypes,
		Doc:      "The entries of a map, as structs with the fields key and value.",
		Examples: [][2]string{{"map_entries(map('fig', 3))", `[{"key":"fig","value":3}]`}},
		Type: func(args function.Args) types.DataType {
			return types.ArrayType{Element: types.Struct(types.Parts(args[0].DataType())...)}
		},
		Eval: function.Try1(func(env *env, m types.Map) (array, error) { return zip(env, m.Keys, m.Values) }),
	},
	{
		Name: "map_contains_key", Signature: "(m map<K,V>, key K) boolean",
		Doc:      "Whether a map has a key.",
		Examples: [][2]string{{"map_contains_key(map('fig', NULL), 'fig')", "true"}},
		Inputs:   unlessNull(meeting(types.AnyMap, types.WiderTypeWithoutStringPromotion)),
		Check: func(args function.Args) *expressions.Mismatch {
			return cmp.Or(checkTyped(args[1]), checkMet(types.AnyMap, args))
		},
		Replace: func(args function.Args, env env) expression {
			return arrayContains.Of(env, MapKeys.Of(env, args[0]), args[1])
		},
	},
	MapFromArrays,
	{
		Name: "map_from_entries", Signature: "(entries array<struct>) map", Nulls: function.StrictOrNull,
		Doc:      "A map from structs that each hold a key and a value, or NULL if one of the structs is.",
		Examples: [][2]string{{"map_from_entries(array(('fig', 3), ('plum', 5)))", `{"fig":3,"plum":5}`}},
		Inputs:   uncast, Nullable: mayMeetNull, Type: typeOfEntries,
		Check: func(args function.Args) *expressions.Mismatch {
			if t, ok := typeOfEntries(args).(types.MapType); ok {
				return checkKeyType(t.Key)
			}
			return expressions.Mismatchf("UNEXPECTED_INPUT_TYPE", "the argument must be an array of pairs, not %s", args[0].DataType())
		},
		Eval: checkingKeys(function.Of1(func(entries array) any {
			if slices.ContainsFunc(entries, isNull) {
				return nil
			}
			var m types.Map
			for _, entry := range entries {
				m.Keys, m.Values = append(m.Keys, entry.(array)[0]), append(m.Values, entry.(array)[1])
			}
			return m
		})),
	},
	function.Rewriting(&function.Definition{
		Name: "map_concat", Signature: "(maps M:map...) M", Nulls: function.NullFromArgs, Traits: function.NotFoldable,
		Doc:      "The entries of some maps in one. No two may have the same key.",
		Examples: [][2]string{{"map_concat(map('fig', 3), map('plum', 5))", `{"fig":3,"plum":5}`}},
		Inputs:   uncast,
		Check: func(args function.Args) *expressions.Mismatch {
			if !areMaps(args) {
				return expressions.Mismatchf("MAP_CONCAT_DIFF_TYPES", "every argument must be a map")
			}
			return expressions.CheckSameType(args...)
		},
		Type: func(args function.Args) types.DataType {
			if len(args) == 0 {
				return types.MapType{Key: types.String, Value: types.String, ValueContainsNull: true}
			}
			return expressions.MergedType(args...)
		},
		Eval: checkingKeys(function.TryN(func(_ *env, v []any) (all types.Map, _ error) {
			for _, m := range v {
				all.Keys, all.Values = append(all.Keys, m.(types.Map).Keys...), append(all.Values, m.(types.Map).Values...)
			}
			return all, nil
		})),
	}, func(args function.Args, _ env) (function.Args, error) {
		if areMaps(args) {
			args = widened(args)
		}
		return args, nil
	}),
}

func areMaps(args function.Args) bool {
	return lists.Every(args, func(arg expression) bool { return types.AnyMap.Accepts(arg.DataType()) })
}

// typeOfEntries returns the map that an array of pairs makes, and void for any other argument.
func typeOfEntries(args function.Args) types.DataType {
	entries, _ := args[0].DataType().(types.ArrayType)
	if pair, ok := entries.Element.(*types.StructType); ok && len(pair.Fields) == 2 {
		return types.WithParts(types.MapType{}, pair.Fields)
	}
	return types.Null
}

func checkKeyType(key types.DataType) *expressions.Mismatch {
	if types.Contains(key, types.AnyMap) {
		return expressions.Mismatchf("INVALID_MAP_KEY_TYPE", "the key of a map cannot hold a map, as %s does", key)
	}
	return nil
}

// checkingKeys refuses a result in which a key is NULL or stands twice, or that is too large.
func checkingKeys(eval function.Eval) function.Eval {
	return func(c *expressions.Compiler, args function.Args) expressions.Evaluator {
		call, keyType, compute := c.Node(), partOf(c.Node()), bounded(eval)(c, args)
		appendKey := types.Keying(keyType)
		return func(row types.Row) (any, error) {
			result, err := compute(row)
			m, _ := result.(types.Map)
			seen := newSet(appendKey)
			for _, key := range m.Keys {
				if key == nil {
					return nil, sqlerr.At(call, "NULL_MAP_KEY", "the key of a map cannot be NULL")
				}
				if !seen.add(key) {
					return nil, sqlerr.At(call, "DUPLICATED_MAP_KEY", "a map cannot have the key %s twice", types.Format(key, keyType, c.Zone))
				}
			}
			if result != nil && types.IsFloating(keyType) {
				return types.Map{Keys: lists.Map(m.Keys, withoutNegativeZero), Values: m.Values}, nil
			}
			return result, err
		}
	}
}

func withoutNegativeZero(number any) any {
	if f, ok := number.(float32); ok {
		return types.NormalizeFloat(f)
	}
	return types.NormalizeFloat(number.(float64))
}
