package documents

import (
	"encoding/base64"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/types"
)

type jsonCodec struct {
	dialect
	times
	*budget
	pretty, skipsNulls                            bool
	infersStrings, infersDecimals, infersInstants bool
}

func newJSONCodec(o *settings) *jsonCodec {
	return &jsonCodec{
		dialect: dialect{
			singleQuotes: o.flag(true, "allowSingleQuotes"), nonNumbers: o.flag(true, "allowNonNumericNumbers"),
			comments: o.flag(false, "allowComments"), bareNames: o.flag(false, "allowUnquotedFieldNames"),
			leadingZeros: o.flag(false, "allowNumericLeadingZeros"), controlCharacters: o.flag(false, "allowUnquotedControlChars"),
		},
		times: newTimes(o), budget: o.budget,
		pretty: o.flag(false, "pretty"), skipsNulls: o.flag(true, "ignoreNullFields"),
		infersStrings: o.flag(false, "primitivesAsString"), infersDecimals: o.flag(false, "prefersDecimal"),
		infersInstants: o.flag(false, "inferTimestamp"),
	}
}

func (j *jsonCodec) read(text string, t types.DataType) (any, bool) {
	if strings.TrimSpace(text) == "" {
		return nil, true
	}
	document, ok := j.dialect.parse(text)
	if array, isArray := t.(types.ArrayType); isArray && document.IsObject() && types.AnyStruct.Accepts(array.Element) {
		document = gjson.Parse("[" + document.Raw + "]")
	}
	if ok && document.Type == gjson.JSON {
		if value, whole := j.convert(document, t); value != nil {
			return value, whole
		}
	}
	if fields, isStruct := t.(*types.StructType); isStruct {
		return make(types.Row, len(fields.Fields)), false
	}
	return nil, false
}

// convert makes a field that does not fit NULL. An array or a map with such an item is NULL as a whole.
func (j *jsonCodec) convert(value gjson.Result, t types.DataType) (result any, whole bool) {
	if !j.spend(slotSize) {
		return nil, false
	}
	if value.Type == gjson.Null {
		return nil, true
	}
	if !types.IsNested(t) {
		return j.convertAtom(value, t)
	}
	if value.Type != gjson.JSON || value.IsArray() != types.AnyArray.Accepts(t) {
		return nil, false
	}
	parts, whole := types.Parts(t), true
	if fields, ok := t.(*types.StructType); ok {
		row := make(types.Row, len(parts))
		j.spend(len(row) * slotSize)
		for key, member := range value.ForEach {
			if i := slices.IndexFunc(fields.Fields, func(f types.StructField) bool { return f.Name == key.Str }); i >= 0 {
				converted, fits := j.convert(member, parts[i].Type)
				row[i], whole = converted, whole && fits
			}
		}
		return row, whole
	}
	entries, places := types.Map{Keys: types.Row{}, Values: types.Row{}}, map[string]int{}
	for key, item := range value.ForEach {
		converted, fits := j.convert(item, parts[len(parts)-1].Type)
		if whole = whole && fits; converted == nil && !fits {
			return nil, false
		}
		if at, repeated := places[key.Str]; repeated {
			entries.Values[at] = converted
			continue
		}
		if value.IsObject() {
			places[key.Str], entries.Keys = len(entries.Keys), append(entries.Keys, key.Str)
		}
		entries.Values = append(entries.Values, converted)
	}
	if value.IsArray() {
		return entries.Values, whole
	}
	return entries, whole
}

func (j *jsonCodec) convertAtom(value gjson.Result, t types.DataType) (any, bool) {
	switch isString, isNumber := value.Type == gjson.String, value.Type == gjson.Number; {
	case t == types.String:
		return textOf(value), true
	case t == types.Boolean && value.IsBool():
		return value.Bool(), true
	case isNumber && types.IsNumeric(t):
		return j.times.parse(value.Raw, t)
	case isNumber && t == types.Timestamp:
		if seconds, err := strconv.ParseInt(value.Raw, 10, 64); err == nil && max(seconds, -seconds) <= math.MaxInt64/types.MicrosPerSecond {
			return seconds * types.MicrosPerSecond, true
		}
	case !isString || types.IsIntegral(t) || t == types.Boolean:
	case types.IsFloating(t):
		return j.times.parse(nonNumbers[value.Str], t)
	case t == types.Binary:
		data, err := base64.StdEncoding.DecodeString(value.Str)
		return succeeded(string(data), err)
	default:
		return j.times.parse(value.Str, t)
	}
	return nil, false
}

func (j *jsonCodec) write(value any, t types.DataType) (string, error) {
	w := jsonWriter{jsonCodec: j}
	w.value(value, t, "\n")
	return w.text.String(), w.err
}

type jsonWriter struct {
	*jsonCodec
	text strings.Builder
	err  error
}

func (w *jsonWriter) put(text string) {
	if w.spend(len(text)) {
		w.text.WriteString(text)
	}
}

// value writes a value. In pretty text, the margin starts each new line.
func (w *jsonWriter) value(value any, t types.DataType, margin string) {
	switch parts := types.Parts(t); {
	case !w.spend(0):
	case value == nil:
		w.put("null")
	case types.AnyArray.Accepts(t):
		w.put("[")
		for i, element := range value.(types.Row) {
			w.separate(i, " ")
			w.value(element, parts[0].Type, margin)
		}
		w.separate(0, " ")
		w.put("]")
	case types.IsNested(t):
		w.object(value, parts, margin)
	default:
		w.put(w.atom(value, t))
	}
}

func (w *jsonWriter) object(value any, parts []types.StructField, margin string) {
	w.put("{")
	count, inner := 0, margin+"  "
	member := func(name string, value any, t types.DataType) {
		w.separate(count, inner)
		if w.put(quoted(name)); w.pretty {
			w.put(" : ")
		} else {
			w.put(":")
		}
		w.value(value, t, inner)
		count++
	}
	if entries, isMap := value.(types.Map); isMap {
		for i, key := range entries.Keys {
			member(keyText(key, parts[0].Type), entries.Values[i], parts[1].Type)
		}
	} else {
		for i, field := range value.(types.Row) {
			if field != nil || !w.skipsNulls {
				member(parts[i].Name, field, parts[i].Type)
			}
		}
	}
	if count == 0 {
		margin = " "
	}
	w.separate(0, margin)
	w.put("}")
}

// separate writes what comes before the item at a position.
func (w *jsonWriter) separate(position int, space string) {
	if position > 0 {
		w.put(",")
	}
	if w.pretty {
		w.put(space)
	}
}

// keyText writes a key as Spark holds it, so that a date is a number of days.
func keyText(key any, t types.DataType) string {
	if !types.IsNested(t) {
		t = types.Of(key)
	}
	return expressions.String(expressions.NewLiteral(key, t))
}

func (w *jsonWriter) atom(value any, t types.DataType) string {
	switch {
	case types.IsFloating(t):
		return floatText(value, t)
	case types.IsDecimal(t):
		return value.(types.Decimal).Scientific()
	case types.IsIntegral(t) || t == types.Boolean:
		return types.Format(value, t, nil)
	case t == types.Binary:
		return quoted(base64.StdEncoding.EncodeToString([]byte(value.(string))))
	}
	text, err := w.format(value, t)
	if err != nil {
		w.err = err
	}
	return quoted(text)
}
