package files

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

type jsonFormat struct {
	textFormat
	allStrings bool
}

func newJSON(opts *options) format {
	return &jsonFormat{textFormat: newTextFormat(opts), allStrings: opts.flag("primitivesAsString")}
}

type jsonObject map[string]json.RawMessage

// get prefers the key with the column's exact name.
func (o jsonObject) get(name string) json.RawMessage {
	value, found := o[name]
	if !found {
		best := ""
		for key := range o {
			if key > best && strings.EqualFold(key, name) {
				best, value = key, o[key]
			}
		}
	}
	return value
}

// objects calls visit with each object of a file and the line on which it begins.
// Objects follow one another, on any number of lines, alone or in arrays.
func (f *jsonFormat) objects(path string, visit func(object jsonObject, line int) error) error {
	return f.withText(path, func(text io.Reader) error {
		return (&jsonStream{path: path, line: 1, visit: visit}).values(text, false)
	})
}

type jsonStream struct {
	path  string
	line  int
	visit func(object jsonObject, line int) error
}

// values reads the values at the top of a file, or the elements of one array among them.
func (s *jsonStream) values(text io.Reader, inArray bool) error {
	var pending bytes.Buffer // what the decoder has taken but not yet returned
	decoder := json.NewDecoder(io.TeeReader(text, &pending))
	if inArray {
		_, _ = decoder.Token() // The array has been decoded once, so this is its bracket.
	}
	for done := int64(0); !inArray || decoder.More(); done = decoder.InputOffset() {
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return s.failure(err, pending.Bytes())
		}
		gap := int(decoder.InputOffset()-done) - len(value)
		start := s.line + lineBreaks(pending.Next(gap))
		s.line = start
		if err := s.value(value, inArray); err != nil {
			return err
		}
		s.line = start + lineBreaks(pending.Next(len(value)))
	}
	return nil
}

func (s *jsonStream) value(value json.RawMessage, inArray bool) error {
	if value[0] == '[' && !inArray {
		return s.values(bytes.NewReader(value), true)
	}
	var object jsonObject
	if !utf8.Valid(value) {
		return malformed(s.path, s.line, notUTF8)
	}
	if value[0] != '{' || json.Unmarshal(value, &object) != nil {
		return malformed(s.path, s.line, "a record must be a JSON object, not %.80s", value)
	}
	return s.visit(object, s.line)
}

// failure reports a broken record at its first line.
func (s *jsonStream) failure(err error, pending []byte) error {
	_, isSyntax := errors.AsType[*json.SyntaxError](err)
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case !isSyntax && !errors.Is(err, io.ErrUnexpectedEOF):
		return unreadable(s.path, err)
	}
	blank := len(pending) - len(bytes.TrimLeft(pending, " \t\r\n"))
	line := s.line + lineBreaks(pending[:blank])
	if bytes.IndexByte(pending, 0) >= 0 {
		return malformed(s.path, line, hasNUL)
	}
	return malformed(s.path, line, "the record that begins here is not JSON: %w", err)
}

func lineBreaks(text []byte) int { return bytes.Count(text, []byte{'\n'}) }

func (f *jsonFormat) read(path string, fields []types.StructField, columns []int, emit func(types.Row) error) error {
	return f.objects(path, func(object jsonObject, line int) error {
		row := make(types.Row, len(columns))
		for i, column := range columns {
			field := fields[column]
			var err error
			if row[i], err = f.convert(object.get(field.Name), field.Type); err != nil {
				return malformed(path, line, "column %s: %w", types.Quote(field.Name), err)
			}
		}
		return emit(row)
	})
}

// convert reads a JSON value as a type. A string column takes any value, as its JSON text.
func (f *jsonFormat) convert(value json.RawMessage, t types.DataType) (any, error) {
	text, found := string(value), jsonType(value)
	if found == types.String {
		if err := json.Unmarshal(value, &text); err != nil {
			return nil, err
		}
	}
	switch {
	case found == nil:
		return nil, nil
	case t == types.String && found == types.Null:
		var compact bytes.Buffer
		err := json.Compact(&compact, value)
		return compact.String(), err
	case t == types.Timestamp && found == types.Long:
		return f.parse(text+"000000", types.Long) // seconds since 1970, as microseconds
	case t == types.String, found == t, types.IsNumeric(found) && types.IsNumeric(t),
		found == types.String && !types.IsIntegral(t) && t != types.Boolean:
		return f.parse(text, t)
	case found == types.String:
		return nil, fmt.Errorf("%.80s is a string, which a column of type %s does not take; declare it STRING and CAST it", value, t)
	}
	return nil, fmt.Errorf("%.80s is not a valid %s", value, t)
}

// jsonType returns nil for null or an absent value, and the void type for an object or an array.
func jsonType(value json.RawMessage) types.DataType {
	if len(value) == 0 {
		return nil
	}
	switch value[0] {
	case 'n':
		return nil
	case '"':
		return types.String
	case 't', 'f':
		return types.Boolean
	case '{', '[':
		return types.Null
	}
	return numberType(string(value))
}

// infer returns a column for each key of any record, sorted by name.
func (f *jsonFormat) infer(ctx context.Context, paths []string) ([]types.StructField, error) {
	found := map[string]types.DataType{}
	for _, path := range paths {
		err := f.objects(path, func(object jsonObject, line int) error {
			for key, value := range object {
				t := jsonType(value)
				if t == types.Null {
					err := sqlerr.Unsupported(nil, "%s, line %d: inferring the type of the nested value %s", path, line, types.Quote(key))
					err.Message += "; list the table's columns, with STRING for its JSON text"
					return err
				}
				if f.allStrings {
					t = types.String
				}
				found[key] = mergeTypes(found[key], t)
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
	}
	var fields []types.StructField
	spellings := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if other, ok := spellings[strings.ToLower(name)]; ok {
			return nil, sqlerr.New("COLUMN_ALREADY_EXISTS", "the keys %q and %q differ only in case; list the table's columns", other, name)
		}
		spellings[strings.ToLower(name)] = name
		fields = append(fields, inferredField(name, found[name]))
	}
	return fields, nil
}
