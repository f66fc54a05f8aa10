package plans

import "github.com/treekit/treekit/catalyst/types"

// Command is a statement other than a query. A session runs it directly rather than planning it.
type Command interface {
	LogicalPlan
	isCommand()
}

type command struct{ Node }

// Output is empty.
func (*command) Output() []*attribute { return nil }

func (*command) isCommand() {}

// Property is one entry of OPTIONS or TBLPROPERTIES.
type Property struct{ Key, Value string }

func (p Property) String() string { return p.Key + "=" + p.Value }

// CreateTable is CREATE TABLE. It has a Schema, a Query, or neither if files are to give the columns.
type CreateTable struct {
	command
	Name        []string
	IfNotExists bool
	Schema      *types.StructType
	// Provider is what follows USING, as written, or empty.
	Provider   string
	Options    []Property
	Location   string
	Properties []Property
	Query      LogicalPlan
}

// StringArgs shows the name and the provider.
func (c *CreateTable) StringArgs() []any { return []any{c.Name, c.Provider} }

// CreateView is CREATE VIEW with a query.
type CreateView struct {
	command
	Name                            []string
	Temporary, Replace, IfNotExists bool
	// Columns renames the query's columns, if it is not empty.
	Columns []string
	// QueryText is the SQL that Query was parsed from. After a rewrite, ask parser.ViewText.
	QueryText string
	Query     LogicalPlan
}

// StringArgs shows the name and the columns.
func (c *CreateView) StringArgs() []any { return []any{c.Name, c.Columns} }

// CreateTempViewUsing is CREATE TEMPORARY VIEW over files: USING csv OPTIONS (path '...').
type CreateTempViewUsing struct {
	command
	Name    []string
	Replace bool
	// Schema is nil if the files are to give the columns.
	Schema   *types.StructType
	Provider string
	Options  []Property
}

// StringArgs shows the name and the provider.
func (c *CreateTempViewUsing) StringArgs() []any { return []any{c.Name, c.Provider} }

// CreateDatabase is CREATE DATABASE, SCHEMA or NAMESPACE.
type CreateDatabase struct {
	command
	Name        []string
	IfNotExists bool
}

// Use is USE, which names a database, a catalog, or both.
type Use struct {
	command
	Name []string
}

// DropTable is DROP TABLE.
type DropTable struct {
	command
	Name     []string
	IfExists bool
}

// DropView is DROP VIEW.
type DropView struct {
	command
	Name     []string
	IfExists bool
}

// DropDatabase is DROP DATABASE, SCHEMA or NAMESPACE. Cascade drops what it holds too.
type DropDatabase struct {
	command
	Name              []string
	IfExists, Cascade bool
}

// InsertInto is INSERT INTO.
type InsertInto struct {
	command
	Table []string
	// Columns names the columns that Query fills. If it is empty, they are all, in order.
	Columns []string
	Query   LogicalPlan
}

// Set is SET key = value. Without a value it shows the setting, and without a key all of them.
type Set struct {
	command
	Key, Value string
	HasValue   bool
}

// ShowTables is SHOW TABLES [IN Database] [LIKE Pattern].
type ShowTables struct {
	command
	Database []string
	// Pattern is * if the statement has none.
	Pattern string
}

// Describe is DESCRIBE of a Table, or of a Query.
type Describe struct {
	command
	Table []string
	Query LogicalPlan
}

// Explain is EXPLAIN [EXTENDED].
type Explain struct {
	command
	Plan     LogicalPlan
	Extended bool
}
