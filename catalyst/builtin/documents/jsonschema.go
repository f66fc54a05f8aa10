package documents

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/treekit/treekit/catalyst/internal/cells"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

func (j *jsonCodec) infer(text string) (types.DataType, error) {
	document, ok := j.dialect.parse(text)
	if !ok && strings.TrimSpace(text) != "" {
		return nil, sqlerr.New("MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION", "%.200q is not JSON", text)
	}
	t := j.typeOf(document)
	if settled, ok := settledType(t); ok {
		return settled, nil
	}
	if document.IsArray() {
		return types.ArrayType{Element: types.Struct(), ContainsNull: true}, nil
	}
	return types.Struct(), nil
}

// typeOf is void for a value that any type would hold.
func (j *jsonCodec) typeOf(value gjson.Result) types.DataType {
	switch {
	case value.IsArray():
		return types.ArrayType{Element: mergeJSONTypes(lists.Map(value.Array(), j.typeOf)), ContainsNull: true}
	case value.IsObject():
		var fields []types.StructField
		for key, member := range value.ForEach {
			fields = append(fields, types.StructField{Name: key.Str, Type: j.typeOf(member), Nullable: true})
		}
		return sortedStruct(fields)
	case value.Type == gjson.Null || value.Raw == `""`:
		return types.Null
	case value.Type == gjson.String && j.infersInstants:
		if _, ok := j.times.parse(value.Str, types.Timestamp); ok {
			return types.Timestamp
		}
	case value.Type == gjson.String || j.infersStrings:
	case value.IsBool():
		return types.Boolean
	default:
		t := cells.NumberType(value.Raw)
		if d, ok := types.ParseDecimal(value.Raw); ok && t == types.Double && j.infersDecimals && d.Type().Precision <= types.MaxPrecision && d.Scale() >= 0 {
			return d.Type()
		}
		return t
	}
	return types.String
}

// sortedStruct orders fields by name, and merges those of one name.
func sortedStruct(fields []types.StructField) types.DataType {
	byName := map[string][]types.DataType{}
	for _, field := range fields {
		byName[field.Name] = append(byName[field.Name], field.Type)
	}
	return types.Struct(lists.Map(slices.Sorted(maps.Keys(byName)), func(name string) types.StructField {
		return types.StructField{Name: name, Type: mergeJSONTypes(byName[name]), Nullable: true}
	})...)
}

// mergeJSONTypes takes all types at once, so that many objects with different names take linear time.
func mergeJSONTypes(list []types.DataType) types.DataType {
	list = slices.DeleteFunc(list, types.Null.Accepts)
	var parts []types.StructField
	var merged types.DataType
	for _, t := range list {
		if parts = append(parts, types.Parts(t)...); types.IsNested(t) {
			t = types.String // unless all are of its kind
		}
		merged = cells.MergeTypes(merged, t)
	}
	switch {
	case merged == nil:
		return types.Null
	case lists.Every(list, types.AnyStruct.Accepts):
		return sortedStruct(parts)
	case lists.Every(list, types.AnyArray.Accepts):
		elements := lists.Map(parts, func(part types.StructField) types.DataType { return part.Type })
		return types.ArrayType{Element: mergeJSONTypes(elements), ContainsNull: true}
	}
	return merged
}

// settledType makes void a string and drops the structs without fields. It reports false if nothing is left.
func settledType(t types.DataType) (types.DataType, bool) {
	if t == types.Null {
		return types.String, true
	}
	if !types.IsNested(t) {
		return t, true
	}
	var kept []types.StructField
	for _, part := range types.Parts(t) {
		var ok bool
		if part.Type, ok = settledType(part.Type); ok {
			kept = append(kept, part)
		}
	}
	if kept == nil {
		return nil, false
	}
	return types.WithParts(t, kept), true
}
