package collections

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode/match"
)

var constructors = []*function.Definition{
	{
		Name: "array", Signature: "(elements T...) array<T>",
		Doc:      "An array of the arguments.",
		Examples: [][2]string{{"array(4, 2.5)", "[4.0,2.5]"}},
		Build:    function.NodeN(expressions.NewArray),
	},
	{
		Name: "struct", Signature: "(values any...) struct",
		Doc:      "A struct of the arguments. A field has the name of its column or alias, or else col1, col2 and so on.",
		Examples: [][2]string{{"struct('fig' AS name, 3)", `{"name":"fig","col2":3}`}},
		Build: function.NodeN(func(values ...expression) expression {
			return expressions.WithFunctionAlias(expressions.NewStruct(values...), "struct")
		}),
	},
	{
		Name: "named_struct", Signature: "(names_and_values any...) struct",
		Doc:      "A struct from a name, its value, the next name and so on. The names are constant strings.",
		Examples: [][2]string{{"named_struct('name', 'fig', 'stock', 3)", `{"name":"fig","stock":3}`}},
		Build: inPairs(func(args function.Args, env env) expression {
			names, _ := unzip(args)
			if lists.Every(names, func(name expression) bool { return match.Is[*expressions.Literal](name) }) && checkFieldNames(args) == nil {
				return namedStruct(args, env)
			}
			return structWithComputedNames.Of(env, args...)
		}),
	},
	{
		Name: "map", Signature: "(keys_and_values any...) map",
		Doc:      "A map from a key, its value, the next key and so on. The keys must differ, and none may be NULL.",
		Examples: [][2]string{{"map('fig', 3, 'plum', 5)", `{"fig":3,"plum":5}`}},
		Build: inPairs(func(args function.Args, env env) expression {
			keys, values := unzip(args)
			keys, values = widened(keys), widened(values)
			pairs := make(function.Args, 0, len(args))
			for i := range keys {
				pairs = append(pairs, keys[i], values[i])
			}
			return CreateMap.Of(env, pairs...)
		}),
	},
}

func inPairs(build func(function.Args, env) expression) function.Builder {
	return func(args function.Args, env env) (expression, error) {
		if len(args)%2 != 0 {
			return nil, sqlerr.New("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "the arguments must come in pairs, but there are %d", len(args))
		}
		return build(args, env), nil
	}
}

// unzip separates a list in which two kinds of item alternate.
func unzip[T any](list []T) (first, second []T) {
	first, second = make([]T, len(list)/2), make([]T, len(list)/2)
	for i := range first {
		first[i], second[i] = list[2*i], list[2*i+1]
	}
	return first, second
}

// structWithComputedNames is a named_struct whose plans show how a name is computed.
var structWithComputedNames = &function.Definition{
	Name: "named_struct", Signature: "(names_and_values any...) struct",
	Check:   checkFieldNames,
	Type:    func(args function.Args) types.DataType { return namedStruct(args, env{}).DataType() },
	Replace: namedStruct,
}

func checkFieldNames(args function.Args) *expressions.Mismatch {
	names, _ := unzip(args)
	for _, name := range names {
		if name.DataType() != types.String || !expressions.Foldable(name) {
			return expressions.Mismatchf("CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING",
				"the name of a field must be a constant string, not %s", expressions.Quoted(name))
		}
		if _, ok := fieldName(name); !ok {
			return expressions.Mismatchf("UNEXPECTED_NULL", "%s gives no name for a field", expressions.Quoted(name))
		}
	}
	return nil
}

func fieldName(e expression) (string, bool) {
	name, err := function.Constant[string]("a name", e, types.String, env{})
	return name, err == nil
}

func namedStruct(args function.Args, _ env) expression {
	names, values := unzip(args)
	row := &expressions.CreateNamedStruct{Names: make([]string, len(names)), Values: values}
	for i, name := range names {
		row.Names[i], _ = fieldName(name)
	}
	return row
}

// CreateMap is what a call of map becomes. Its arguments are a key, its value, the next key and so on.
var CreateMap = &function.Definition{
	Name: "map", Signature: "(keys_and_values any...) map", Nulls: function.NeverNull,
	Check: func(args function.Args) *expressions.Mismatch {
		switch keys, values := unzip(args); {
		case expressions.CheckSameType(keys...) != nil:
			return expressions.Mismatchf("CREATE_MAP_KEY_DIFF_TYPES", "the keys have no type in common")
		case expressions.CheckSameType(values...) != nil:
			return expressions.Mismatchf("CREATE_MAP_VALUE_DIFF_TYPES", "the values have no type in common")
		}
		return checkKeyType(typeOfMap(args).(types.MapType).Key)
	},
	Type: typeOfMap,
	Eval: checkingKeys(function.Lenient(func(_ *env, v []any) (m types.Map, _ error) {
		m.Keys, m.Values = unzip(v)
		return m, nil
	})),
}

func typeOfMap(args function.Args) types.DataType {
	keys, values := unzip(args)
	return types.WithParts(types.MapType{}, slices.Concat(
		types.Parts(expressions.NewArray(keys...).DataType()), types.Parts(expressions.NewArray(values...).DataType())))
}
