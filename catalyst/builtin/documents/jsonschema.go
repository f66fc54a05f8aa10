package documents

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/treekit/treekit/catalyst/internal/cells"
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
		var element types.DataType = types.Null
		for _, item := range value.ForEach {
			element = mergeJSONTypes(element, j.typeOf(item))
		}
		return types.ArrayType{Element: element, ContainsNull: true}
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
	slices.SortStableFunc(fields, func(a, b types.StructField) int { return cmp.Compare(a.Name, b.Name) })
	var merged []types.StructField
	for _, field := range fields {
		if last := len(merged) - 1; last >= 0 && merged[last].Name == field.Name {
			merged[last].Type = mergeJSONTypes(merged[last].Type, field.Type)
		} else {
			merged = append(merged, field)
		}
	}
	return types.Struct(merged...)
}

func mergeJSONTypes(a, b types.DataType) types.DataType {
	switch {
	case types.AnyStruct.Accepts(a) && types.AnyStruct.Accepts(b):
		return sortedStruct(slices.Concat(types.Parts(a), types.Parts(b)))
	case types.AnyArray.Accepts(a) && types.AnyArray.Accepts(b):
		return types.ArrayType{Element: mergeJSONTypes(types.Parts(a)[0].Type, types.Parts(b)[0].Type), ContainsNull: true}
	}
	return cells.MergeTypes(a, b)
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
