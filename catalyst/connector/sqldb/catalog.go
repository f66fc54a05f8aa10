// Package sqldb makes a catalog of any database/sql database, so that queries
// can read its tables and join them with others. It only reads, and links no driver.
//
// The database does the filters, aggregates and limits whose meaning there is
// sure to be Spark's; the [Dialect] says which those are. Values always travel
// as parameters, and names are quoted.
//
// A scan holds a connection while it is read, and a join may read two at once.
package sqldb

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/treekit/treekit/catalyst/connector"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// Catalog is a [connector.Catalog] over a database. A namespace is one of the
// database's schemas, and no namespace is its default one.
type Catalog struct {
	db      *sql.DB
	dialect Dialect
}

// New returns the catalog of a database, which the caller still owns and closes.
func New(db *sql.DB, dialect Dialect) *Catalog { return &Catalog{db: db, dialect: dialect} }

// ListTables returns the tables and views of a schema.
func (c *Catalog) ListTables(ctx context.Context, namespace []string) ([]string, error) {
	if len(namespace) > 1 {
		return nil, nil
	}
	query, args := c.dialect.ListTables(strings.Join(namespace, ""))
	rows, err := c.db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var names []string
	for rows.Next() {
		var name string
		if err := rows.Scan(&name); err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return names, rows.Err()
}

// LoadTable asks the database for a table's columns. A name in another case
// matches if none matches exactly.
func (c *Catalog) LoadTable(ctx context.Context, namespace []string, name string) (connector.Table, error) {
	names, err := c.ListTables(ctx, namespace)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(names, name) {
		i := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
		if i < 0 {
			return nil, fmt.Errorf("%s: %w", name, connector.ErrNoSuchTable)
		}
		name = names[i]
	}
	t := &table{catalog: c, from: c.dialect.quote(name), columns: map[string]column{}}
	if len(namespace) > 0 {
		t.from = c.dialect.quote(namespace[0]) + "." + t.from
	}
	if err := c.loadColumns(ctx, t); err != nil {
		return nil, err
	}
	return t, nil
}

func (c *Catalog) loadColumns(ctx context.Context, t *table) error {
	rows, err := c.db.QueryContext(ctx, "SELECT * FROM "+t.from+" WHERE 1 = 0")
	if err != nil {
		return err
	}
	defer rows.Close()
	described, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	fields := make([]types.StructField, len(described))
	for i, d := range described {
		sqlType, agrees := c.dialect.ColumnType(d)
		if sqlType == nil {
			err := sqlerr.Unsupported(nil, "the type %s of %s.%s", d.DatabaseTypeName(), t.from, c.dialect.quote(d.Name()))
			err.Message += "; query a view in the database that leaves the column out or casts it"
			return err
		}
		fields[i] = types.StructField{Name: d.Name(), Type: sqlType, Nullable: true}
		t.columns[d.Name()] = column{sqlType, agrees}
	}
	t.schema = types.Struct(fields...)
	return rows.Err()
}
