package sqldb

import (
	"cmp"
	"database/sql"
	"fmt"
	"strings"

	"github.com/treekit/treekit/catalyst/types"
)

// A Dialect is what differs between databases. Start from [SQLite] or [Standard],
// and change what yours needs. ListTables and ColumnType are required.
type Dialect struct {
	// ListTables returns a query for the names of a schema's tables and views. The default schema is "".
	ListTables func(schema string) (query string, args []any)
	// ColumnType returns a column's type in Spark, or nil if it has none. It also reports whether
	// the database agrees with Spark on which of the column's values are equal and, for numbers,
	// on their order. Only such columns are compared, grouped or aggregated there.
	ColumnType func(column *sql.ColumnType) (t types.DataType, agrees bool)
	// ExactText follows a text column wherever it is compared, to rule out a lenient collation.
	ExactText string
	// Quote surrounds a name. The default is the double quote.
	Quote string
	// Placeholder returns the mark for the nth parameter, from 1. The default is "?".
	Placeholder func(n int) string
	// Limit returns the clause that ends a query after n rows. With none, limits are not pushed down.
	Limit func(n int) string
}

func (d Dialect) quote(name string) string {
	mark := cmp.Or(d.Quote, `"`)
	return mark + strings.ReplaceAll(name, mark, mark+mark) + mark
}

// SQLite returns the dialect of SQLite 3.37 and later. It trusts a column to hold values
// of its declared type. Booleans, decimals, dates and timestamps are compared here
// rather than there, since SQLite can store each in several forms.
func SQLite() Dialect {
	return Dialect{
		ListTables: func(schema string) (string, []any) {
			return `SELECT name FROM pragma_table_list WHERE schema = ? COLLATE NOCASE AND substr(name, 1, 7) <> 'sqlite_'`,
				[]any{cmp.Or(schema, "main")}
		},
		ColumnType: sqliteType,
		ExactText:  " COLLATE BINARY",
		// SQLite reads an unknown name in double quotes as a string.
		Quote: "`",
		Limit: func(n int) string { return fmt.Sprint("LIMIT ", n) },
	}
}

// sqliteType follows the rules by which SQLite gives a column its affinity.
func sqliteType(column *sql.ColumnType) (types.DataType, bool) {
	name := strings.ToUpper(column.DatabaseTypeName())
	has := func(parts ...string) bool {
		for _, part := range parts {
			if strings.Contains(name, part) {
				return true
			}
		}
		return false
	}
	switch {
	case has("INT"):
		return types.Long, true
	case has("CHAR", "CLOB", "TEXT"):
		return types.String, true
	case has("BLOB"):
		return types.Binary, false
	case has("REAL", "FLOA", "DOUB"): //nolint:misspell // These are the fragments that SQLite looks for.
		return types.Double, true
	}
	return cmp.Or[types.DataType](namedType(column), types.String), false
}

// Standard returns a cautious dialect for a database with an information_schema,
// whose tables by default are those of the given schema. It compares only integers there.
// With nil for placeholder, parameters are marked "?".
func Standard(defaultSchema string, placeholder func(n int) string) Dialect {
	if placeholder == nil {
		placeholder = questionMark
	}
	return Dialect{
		ListTables: func(schema string) (string, []any) {
			return "SELECT table_name FROM information_schema.tables WHERE table_schema = " + placeholder(1),
				[]any{cmp.Or(schema, defaultSchema)}
		},
		ColumnType: func(column *sql.ColumnType) (types.DataType, bool) {
			t := namedType(column)
			return t, types.IsIntegral(t)
		},
		Placeholder: placeholder,
	}
}

func questionMark(int) string { return "?" }

// namedType maps the usual names of SQL's types.
func namedType(column *sql.ColumnType) types.DataType {
	name, size, _ := strings.Cut(strings.ToUpper(column.DatabaseTypeName()), "(")
	switch strings.TrimSpace(name) {
	case "BOOL", "BOOLEAN":
		return types.Boolean
	case "TINYINT", "SMALLINT", "INT2":
		return types.Short
	case "INT", "INTEGER", "MEDIUMINT", "INT4":
		return types.Integer
	case "BIGINT", "INT8":
		return types.Long
	case "REAL", "FLOAT", "FLOAT4", "FLOAT8", "DOUBLE", "DOUBLE PRECISION":
		return types.Double
	case "CHAR", "BPCHAR", "VARCHAR", "NCHAR", "NVARCHAR", "TEXT", "CLOB", "UUID", "JSON", "JSONB":
		return types.String
	case "BINARY", "VARBINARY", "BLOB", "BYTEA":
		return types.Binary
	case "DATE":
		return types.Date
	case "DATETIME", "TIMESTAMP", "TIMESTAMPTZ":
		return types.Timestamp
	case "DECIMAL", "NUMERIC":
		return decimalType(column, size)
	}
	return nil
}

// decimalType takes the digits from the driver, or else from the type's name, after its parenthesis.
func decimalType(column *sql.ColumnType, size string) types.DataType {
	precision, scale, known := column.DecimalSize()
	if !known {
		_, _ = fmt.Sscanf(strings.ReplaceAll(size, " ", ""), "%d,%d", &precision, &scale) // Either may be absent.
	}
	if precision < 1 || precision > types.MaxPrecision || scale < 0 || scale > precision {
		return types.DecimalType{Precision: types.MaxPrecision, Scale: 18}
	}
	return types.DecimalType{Precision: int(precision), Scale: int(scale)}
}
