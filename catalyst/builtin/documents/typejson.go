package documents

import (
	"encoding/json"
	"slices"

	"github.com/treekit/treekit/catalyst/parser"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// parseJSONSchema reads a type as Spark's DataType.json writes it, such as
// {"type": "array", "elementType": "long", "containsNull": true}.
func parseJSONSchema(text string) (types.DataType, error) {
	var decoded any
	if json.Unmarshal([]byte(text), &decoded) == nil {
		if t, ok := typeOfJSON(decoded); ok {
			return t, nil
		}
	}
	return nil, sqlerr.New("PARSE_SYNTAX_ERROR", "the schema %.100q is no type in Spark's JSON form", text)
}

// sqlOnlyNames are the names of types that the JSON form lacks.
var sqlOnlyNames = []string{"tinyint", "smallint", "int", "bigint", "real", "dec", "numeric"}

func typeOfJSON(decoded any) (types.DataType, bool) {
	if name, ok := decoded.(string); ok {
		t, err := parser.ParseType(name)
		return t, err == nil && !types.IsNested(t) && !slices.Contains(sqlOnlyNames, name)
	}
	switch object, _ := decoded.(map[string]any); object["type"] {
	case "array":
		element, hasElement := typeOfJSON(object["elementType"])
		containsNull, ok := object["containsNull"].(bool)
		return types.ArrayType{Element: element, ContainsNull: containsNull}, hasElement && ok
	case "map":
		key, hasKey := typeOfJSON(object["keyType"])
		value, hasValue := typeOfJSON(object["valueType"])
		containsNull, ok := object["valueContainsNull"].(bool)
		return types.MapType{Key: key, Value: value, ValueContainsNull: containsNull}, hasKey && hasValue && ok
	case "struct":
		list, ok := object["fields"].([]any)
		fields := make([]types.StructField, len(list))
		for i, item := range list {
			field, _ := item.(map[string]any)
			name, hasName := field["name"].(string)
			t, hasType := typeOfJSON(field["type"])
			fields[i], ok = types.StructField{Name: name, Type: t, Nullable: field["nullable"] != false}, ok && hasName && hasType
		}
		return types.Struct(fields...), ok
	}
	return nil, false
}
