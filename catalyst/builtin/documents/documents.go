// Package documents defines the functions that read and write JSON and CSV text.
package documents

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/types"
)

type expression = expressions.Expression

// Functions returns the package's definitions.
func Functions() []*function.Definition { return slices.Concat(conversions, jsonQueries) }

var conversions = []*function.Definition{
	{
		Name: "from_json", Signature: "(text string, schema const string, options const map<string,string>?) any",
		Doc:      "Reads JSON as a struct, an array or a map. What does not fit the schema is NULL, unless the option mode is FAILFAST.",
		Examples: [][2]string{{`from_json('{"id": 7, "tags": ["a"]}', 'id int, tags array<string>')`, `{"id":7,"tags":["a"]}`}},
		Build:    reading(jsonFormat),
	},
	{
		Name: "to_json", Signature: "(value struct|array|map, options const map<string,string>?) string",
		Doc:      "Writes a value as JSON. Fields that are NULL are left out.",
		Examples: [][2]string{{"to_json(named_struct('id', 7, 'on', DATE '2024-02-09'))", `{"id":7,"on":"2024-02-09"}`}},
		Build:    writing(jsonFormat),
	},
	{
		Name: "schema_of_json", Signature: "(text const string, options const map<string,string>?) string",
		Doc:      "The type that holds a sample of JSON, as from_json takes it.",
		Examples: [][2]string{{`schema_of_json('{"id": [1, 2.5]}')`, "STRUCT<id: ARRAY<DOUBLE>>"}},
		Build:    inferring(jsonFormat),
	},
	{
		Name: "from_csv", Signature: "(text string, schema const string, options const map<string,string>?) struct",
		Doc:      "Reads one CSV record as a struct. What does not fit the schema is NULL, unless the option mode is FAILFAST.",
		Examples: [][2]string{{"from_csv('7;pear', 'id int, name string', map('sep', ';'))", `{"id":7,"name":"pear"}`}},
		Build:    reading(csvFormat),
	},
	{
		Name: "to_csv", Signature: "(value struct, options const map<string,string>?) string",
		Doc:      "Writes a struct as one CSV record.",
		Examples: [][2]string{{"to_csv(struct(7, 'a,b'))", `7,"a,b"`}},
		Build:    writing(csvFormat),
	},
	{
		Name: "schema_of_csv", Signature: "(text const string, options const map<string,string>?) string",
		Doc:      "The type that holds a sample CSV record, as from_csv takes it.",
		Examples: [][2]string{{"schema_of_csv('7,2024-02-09')", "STRUCT<_c0: INT, _c1: DATE>"}},
		Build:    inferring(csvFormat),
	},
}

// format is JSON or CSV, as it stands in the names of the functions.
type format string

const (
	jsonFormat format = "json"
	csvFormat  format = "csv"
)

// A codec is a format under a call's options.
type codec interface {
	// read returns as much of the value as the text holds, and whether it holds just that.
	read(text string, t types.DataType) (value any, whole bool)
	write(value any, t types.DataType) (string, error)
	infer(text string) (types.DataType, error)
}

// A budget counts the bytes that a codec makes for one row. A schema or an option can make them many times
// those of the argument, so a codec gives up once they are past the memory limit.
type budget struct {
	env   expressions.Env
	spent int64
}

// slotSize is the bytes that an element or a field takes, besides what it refers to.
const slotSize = 16

// spend reports whether so many more bytes fit.
func (b *budget) spend(bytes int) bool {
	b.spent += int64(bytes)
	return b.check() == nil
}

func (b *budget) check() error { return b.env.CheckSize(b.spent, 1) }

func (f format) codec(o *settings) codec {
	if f == jsonFormat {
		return newJSONCodec(o)
	}
	return newCSVCodec(o)
}
