package main

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"time"

	"github.com/treekit/treekit/catalyst"
	"github.com/treekit/treekit/catalyst/types"
)

// printJSON writes an object a line.
func printJSON(w io.Writer, q *catalyst.QueryExecution) error {
	line := &jsonLine{zone: q.Conf().TimeZone}
	line.encoder = json.NewEncoder(line)
	line.encoder.SetEscapeHTML(false)
	return printLines(w, q, func(schema *types.StructType, row types.Row) string {
		line.Reset()
		line.value(row, schema)
		return line.String()
	})
}

type jsonLine struct {
	bytes.Buffer
	encoder *json.Encoder
	zone    *time.Location
}

// value keeps all the digits of a number. A binary is in base64, and what else JSON has no form for, such as
// a date, NaN or the key of a map, is the string that spark-sql prints.
func (l *jsonLine) value(value any, t types.DataType) {
	switch parts := types.Parts(t); {
	case value == nil:
		l.WriteString("null")
	case types.AnyArray.Accepts(t):
		l.list('[', ']', value.(types.Row), func(_ int, element any) { l.value(element, parts[0].Type) })
	case types.AnyStruct.Accepts(t):
		l.list('{', '}', value.(types.Row), func(i int, field any) { l.member(parts[i].Name, field, parts[i].Type) })
	case types.AnyMap.Accepts(t):
		entries := value.(types.Map)
		l.list('{', '}', entries.Keys, func(i int, key any) { l.member(l.text(key, parts[0].Type), entries.Values[i], parts[1].Type) })
	case (t == types.Boolean || types.IsNumeric(t)) && json.Valid([]byte(l.text(value, t))):
		l.WriteString(l.text(value, t))
	default:
		l.quote(l.text(value, t))
	}
}

func (l *jsonLine) text(value any, t types.DataType) string {
	if t == types.Binary {
		return base64.StdEncoding.EncodeToString([]byte(value.(string)))
	}
	return types.FormatResult(value, t, l.zone)
}

func (l *jsonLine) list(opening, closing byte, items types.Row, write func(i int, item any)) {
	l.WriteByte(opening)
	for i, item := range items {
		if i > 0 {
			l.WriteByte(',')
		}
		write(i, item)
	}
	l.WriteByte(closing)
}

func (l *jsonLine) member(name string, value any, t types.DataType) {
	l.quote(name)
	l.WriteByte(':')
	l.value(value, t)
}

func (l *jsonLine) quote(text string) {
	_ = l.encoder.Encode(text) // Any string can be encoded.
	l.Truncate(l.Len() - len("\n"))
}
