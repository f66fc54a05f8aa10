package catalyst

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/treekit/treekit/catalyst/catalog"
	"github.com/treekit/treekit/catalyst/connector"
	"github.com/treekit/treekit/catalyst/connector/files"
	"github.com/treekit/treekit/catalyst/connector/memory"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// createTable makes a table over files if the statement gives a path, and else one in memory.
func (q *QueryExecution) createTable(c *plans.CreateTable) error {
	database, name, err := q.locate(c.Name)
	if err != nil {
		return err
	}
	if _, exists := q.sessionCatalog().Lookup(database, name); exists && c.IfNotExists {
		return nil
	}
	source, err := q.sourceOf(c.Provider, c.Location, c.Options, c.Schema)
	if err != nil {
		return err
	}
	table := &declaredTable{format: source.Format}
	if table.size, err = declaredSize(c.Properties); err != nil {
		return err
	}
	switch {
	case source.Path == "":
		table.FileTable, err = q.memoryTable(source.Schema, c.Query)
	case c.Query != nil:
		err = sqlerr.Unsupported(c, "writing the result of a query to files")
	default:
		table.FileTable, err = q.session.openFiles(q.run.Context(), source)
	}
	if err != nil {
		return err
	}
	return q.sessionCatalog().Create(database, name, catalog.Entry{Table: table}, onConflict(false, c.IfNotExists))
}

// memoryTable returns an empty table with the schema, or one that holds the result of the query.
func (q *QueryExecution) memoryTable(schema *types.StructType, query plans.LogicalPlan) (*memory.Table, error) {
	if query == nil {
		if schema == nil {
			return nil, sqlerr.New("UNABLE_TO_INFER_SCHEMA", "a table needs a list of columns, a LOCATION or AS SELECT")
		}
		return memory.NewTable(schema)
	}
	schema, err := q.storedSchema(expressions.SchemaOf(query.Output()))
	if err != nil {
		return nil, err
	}
	rows, err := q.resultOf(query)
	if err != nil {
		return nil, err
	}
	return memory.NewTable(schema, rows...)
}

// resultOf returns the rows of an analyzed query. Those of VALUES need no planning.
func (q *QueryExecution) resultOf(query plans.LogicalPlan) ([]types.Row, error) {
	if values, ok := query.(*plans.LocalRelation); ok {
		return values.Rows, nil
	}
	return q.subExecution(query).Collect()
}

// storedSchema returns the columns as a table keeps them: all nullable, as in Spark's file formats.
func (q *QueryExecution) storedSchema(schema *types.StructType) (*types.StructType, error) {
	fields := slices.Clone(schema.Fields)
	for i := range fields {
		if types.IsNested(fields[i].Type) {
			return nil, sqlerr.Unsupported(nil, "a table with a column of type %s", fields[i].Type.SQL())
		}
		fields[i].Nullable = true
	}
	return types.Struct(fields...), q.checkDistinct(schema.Names())
}

// sourceOf gathers what USING, LOCATION, OPTIONS and the list of columns say.
func (q *QueryExecution) sourceOf(provider, location string, options []plans.Property, schema *types.StructType) (files.Source, error) {
	source := files.Source{
		Format:  strings.ToLower(cmp.Or(provider, files.Parquet)),
		Path:    location,
		Options: map[string]string{},
		Zone:    q.Conf().TimeZone,
	}
	err := files.CheckFormat(source.Format)
	if err != nil {
		return source, err
	}
	for _, option := range options {
		switch {
		case !strings.EqualFold(option.Key, "path"):
			source.Options[option.Key] = option.Value
		case source.Path == "":
			source.Path = option.Value
		default:
			return source, sqlerr.New("INVALID_OPTIONS", "the path is given twice; keep either LOCATION or the option")
		}
	}
	if schema != nil {
		source.Schema, err = q.storedSchema(schema)
	}
	return source, err
}

// openFiles is the one way from a statement to the file system.
func (s *Session) openFiles(ctx context.Context, source files.Source) (*files.Table, error) {
	if s.noFileAccess {
		return nil, sqlerr.New("FILE_ACCESS_DENIED", "this session may not read files, such as %q", source.Path)
	}
	return files.Open(ctx, source)
}

// openNamedFiles resolves a name such as parquet.`dir`.
func (s *Session) openNamedFiles(ctx context.Context, format, path string) (connector.Table, bool, error) {
	format = strings.ToLower(format)
	if err := files.CheckFormat(format); sqlerr.ClassOf(err) == "DATA_SOURCE_NOT_FOUND" {
		return nil, false, nil
	}
	table, err := s.openFiles(ctx, files.Source{Format: format, Path: path, Zone: s.timeZone()})
	return table, true, err
}

// A declaredTable is a table with the format and the size that its CREATE TABLE gave it.
type declaredTable struct {
	connector.FileTable
	format string
	size   int64 // zero if none was declared
}

func (t *declaredTable) Format() string { return t.format }

func (t *declaredTable) SizeInBytes() int64 {
	if t.size > 0 {
		return t.size
	}
	return t.FileTable.SizeInBytes()
}

// declaredSize reads the property totalSize, of which zero means unknown, as in Hive.
func declaredSize(properties []plans.Property) (int64, error) {
	i := slices.IndexFunc(properties, func(p plans.Property) bool { return p.Key == "totalSize" })
	if i < 0 {
		return 0, nil
	}
	size, err := strconv.ParseInt(properties[i].Value, 10, 64)
	if err != nil || size < 0 {
		return 0, sqlerr.New("INVALID_PROPERTY_VALUE", "totalSize is a number of bytes, not %q", properties[i].Value)
	}
	return size, nil
}
