// Package connector is the boundary between the SQL compiler and data.
//
// A source of tables implements [Catalog], and each of its tables implements
// [Table]. That is enough to query it and to join it with any other source. A
// table that can filter, aggregate or limit its own rows also implements
// [Pushdown], and one that takes INSERT implements [Appender] or [Overwriter].
//
// The packages below this one hold the sources that come with catalyst: rows in
// memory, files, and any database/sql database.
package connector

import (
	"context"
	"errors"
	"iter"
	"math"

	"github.com/treekit/treekit/catalyst/types"
)

// A Catalog finds tables by name. Its methods may be called from many goroutines.
//
// The namespace is what stands between the catalog's name and the table's: it is
// empty for shop.items and holds "main" for shop.main.items. Names arrive as the
// query spells them, and Spark's users expect their case not to matter.
type Catalog interface {
	// LoadTable returns a table, or an error that wraps ErrNoSuchTable.
	LoadTable(ctx context.Context, namespace []string, name string) (Table, error)
	// ListTables returns the names of a namespace's tables, in any order.
	ListTables(ctx context.Context, namespace []string) ([]string, error)
}

// ErrNoSuchTable tells a missing table from a catalog that failed.
var ErrNoSuchTable = errors.New("no such table")

// UnknownSize is the size of a table that cannot estimate it. Such a table is
// never broadcast.
const UnknownSize = math.MaxInt64

// A Table is a source of rows. Its methods may be called from many goroutines.
//
// Plans compare tables with ==, so implement it on a pointer.
type Table interface {
	// Schema returns the table's columns. It never changes.
	Schema() *types.StructType
	// SizeInBytes estimates the table's size for the choice of joins, or is UnknownSize.
	SizeInBytes() int64
	// Scan streams the rows that scan describes. Values are those of package
	// types, with nil for NULL, as CheckRow tests. The caller does not change a row, and
	// copies what it keeps, so one slice may serve for all rows. An error, such as the context's, is the
	// sequence's last element.
	Scan(ctx context.Context, scan Scan) iter.Seq2[types.Row, error]
}

// A FileTable is a table that is planned as Spark plans files, with a FileScan.
// Every table that a script creates is one, even if its rows are in memory.
type FileTable interface {
	Table
	// Format is "parquet", "csv" or "json".
	Format() string
	// Location says where the rows are, for the Location field of a FileScan.
	Location() string
}

// StoresFieldsApart reports whether a table is of a format that keeps each field of a struct as a column of
// its own, so that a reader can skip the field or filter on it.
func StoresFieldsApart(table Table) bool {
	files, ok := table.(FileTable)
	return ok && (files.Format() == "parquet" || files.Format() == "orc")
}

// An Appender is a table that INSERT INTO can add to.
type Appender interface {
	Table
	// Append adds all of the rows, which fit the table's schema, or none of them.
	Append(ctx context.Context, rows []types.Row) error
}

// An Overwriter is a table whose rows INSERT OVERWRITE and TRUNCATE can replace.
type Overwriter interface {
	Table
	// Overwrite puts the rows, which fit the table's schema, in the place of all others, or changes nothing.
	Overwrite(ctx context.Context, rows []types.Row) error
}

// Pushdown is implemented by a table that can do more than choose columns.
//
// The planner grows a scan step by step, with each filter, then an aggregation,
// then a limit, and keeps the steps that the table accepts. The rest stay in the
// plan, above the scan.
type Pushdown interface {
	Table
	// Accepts reports whether Scan would return exactly the rows that Spark would
	// compute for scan, with its rules for NULL, NaN, overflow and string order.
	Accepts(scan Scan) bool
}
