package catalyst

import (
	"regexp"
	"slices"
	"strings"

	"github.com/treekit/treekit/catalyst/catalog"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// commandResult runs the execution's command, once. Each command does all that can
// fail first and changes the session last, so a failure leaves it as it was.
func (q *QueryExecution) commandResult() ([]types.Row, error) {
	return q.commandRows.get(q, func() ([]types.Row, error) {
		if explain, ok := q.logical.(*plans.Explain); ok {
			return q.explain(explain)
		}
		command, err := q.Analyzed()
		if err != nil {
			return nil, err
		}
		switch c := command.(type) {
		case *plans.CreateTable:
			return nil, q.createTable(c)
		case *plans.InsertInto:
			return nil, q.insertInto(c)
		case *plans.DropTable:
			return nil, q.drop(c.Name, c.IfExists, q.sessionCatalog().DropTable)
		case *plans.CreateView:
			return nil, q.createView(c)
		case *plans.CreateTempViewUsing:
			return nil, q.createTempViewUsing(c)
		case *plans.DropView:
			return nil, q.drop(c.Name, c.IfExists, q.sessionCatalog().DropView)
		case *plans.CreateDatabase:
			return nil, q.createDatabase(c)
		case *plans.DropDatabase:
			return nil, q.dropDatabase(c)
		case *plans.Use:
			return nil, q.session.catalogs.Use(q.run.Context(), c.Name)
		case *plans.Set:
			return q.set(c)
		case *plans.ShowTables:
			return q.showTables(c)
		case *plans.Describe:
			return q.describe(c)
		}
		return nil, sqlerr.Unsupported(command, "the command %T", command)
	})
}

func commandSchema(command plans.Command) *types.StructType {
	text := func(name string) types.StructField { return types.StructField{Name: name, Type: types.String} }
	switch command.(type) {
	case *plans.Set:
		return types.Struct(text("key"), text("value"))
	case *plans.ShowTables:
		return types.Struct(text("namespace"), text("tableName"), types.StructField{Name: "isTemporary", Type: types.Boolean})
	case *plans.Describe:
		return types.Struct(text("col_name"), text("data_type"), types.StructField{Name: "comment", Type: types.String, Nullable: true})
	case *plans.Explain:
		return types.Struct(text("plan"))
	}
	return types.Struct()
}

func (q *QueryExecution) sessionCatalog() *catalog.SessionCatalog {
	return q.session.catalogs.SessionCatalog()
}

// locate returns where in the session catalog a table or a view of this name belongs.
func (q *QueryExecution) locate(name []string) (database, table string, err error) {
	namespace, table := q.scope.Split(name)
	database, err = namespace.Database()
	return database, table, err
}

// lookup is the scope's Lookup for a name that must exist.
func (q *QueryExecution) lookup(name []string) (catalog.Entry, error) {
	entry, found, err := q.scope.Lookup(q.run.Context(), name)
	if err == nil && !found {
		err = q.scope.NotFound(name)
	}
	return entry, err
}

// drop serves DROP TABLE and DROP VIEW, either of which drops a temporary view.
func (q *QueryExecution) drop(name []string, ifExists bool, remove func(database, name string) (bool, error)) error {
	if len(name) == 1 && q.sessionCatalog().DropTempView(name[0]) {
		return nil
	}
	database, table, err := q.locate(name)
	if err != nil {
		return err
	}
	found, err := remove(database, table)
	if err == nil && !found && !ifExists {
		return q.scope.NotFound(name)
	}
	return err
}

func (q *QueryExecution) createDatabase(c *plans.CreateDatabase) error {
	database, err := q.scope.Namespace(c.Name).Database()
	if err != nil {
		return err
	}
	return q.sessionCatalog().CreateDatabase(database, c.IfNotExists)
}

func (q *QueryExecution) dropDatabase(c *plans.DropDatabase) error {
	database, err := q.scope.Namespace(c.Name).Database()
	if err != nil {
		return err
	}
	err = q.sessionCatalog().DropDatabase(database, c.Cascade)
	if c.IfExists && sqlerr.ClassOf(err) == "SCHEMA_NOT_FOUND" {
		return nil
	}
	return err
}

func (q *QueryExecution) set(c *plans.Set) ([]types.Row, error) {
	if c.HasValue {
		return []types.Row{{c.Key, c.Value}}, q.session.Set(c.Key, c.Value)
	}
	keys := []string{c.Key}
	if c.Key == "" {
		keys = q.Conf().Changed()
	}
	rows := make([]types.Row, len(keys))
	for i, key := range keys {
		value, ok := q.Conf().Get(key)
		if !ok {
			value = "<undefined>"
		}
		rows[i] = types.Row{key, value}
	}
	return rows, nil
}

func (q *QueryExecution) showTables(c *plans.ShowTables) ([]types.Row, error) {
	namespace := q.scope.Namespace(c.Database)
	tables, err := q.scope.ListTables(q.run.Context(), namespace)
	if err != nil {
		return nil, err
	}
	var rows []types.Row
	for _, name := range matching(tables, c.Pattern) {
		rows = append(rows, types.Row{types.QuoteParts(namespace.Path), name, false})
	}
	if namespace.Catalog == catalog.SessionCatalogName {
		for _, name := range matching(q.sessionCatalog().ListTempViews(), c.Pattern) {
			rows = append(rows, types.Row{"", name, true})
		}
	}
	return rows, nil
}

// matching keeps the names that fit a pattern of SHOW TABLES: regular expressions
// between bars, in which * is any text. One that is malformed matches nothing.
func matching(names []string, pattern string) []string {
	var choices []*regexp.Regexp
	for choice := range strings.SplitSeq(strings.TrimSpace(pattern), "|") {
		if re, err := regexp.Compile("(?i)^(?:" + strings.ReplaceAll(choice, "*", ".*") + ")$"); err == nil {
			choices = append(choices, re)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return !slices.ContainsFunc(choices, func(re *regexp.Regexp) bool { return re.MatchString(name) })
	})
}

func (q *QueryExecution) describe(c *plans.Describe) ([]types.Row, error) {
	schema, err := q.describedSchema(c)
	if err != nil {
		return nil, err
	}
	rows := make([]types.Row, len(schema.Fields))
	for i, field := range schema.Fields {
		rows[i] = types.Row{field.Name, field.Type.String(), nil}
	}
	return rows, nil
}

func (q *QueryExecution) describedSchema(c *plans.Describe) (*types.StructType, error) {
	if c.Query != nil {
		return q.subExecution(c.Query).Schema()
	}
	entry, err := q.lookup(c.Table)
	if err != nil {
		return nil, err
	}
	return entry.Schema(), nil
}

func (q *QueryExecution) explain(c *plans.Explain) ([]types.Row, error) {
	explained := q.subExecution(c.Plan)
	explain := explained.Explain
	if c.Extended {
		explain = explained.ExplainExtended
	}
	text, err := explain()
	return []types.Row{{text}}, err
}

// checkDistinct fails if two columns would share a name.
func (q *QueryExecution) checkDistinct(columns []string) error {
	seen := make(map[string]bool, len(columns))
	for _, column := range columns {
		folded := q.Conf().FoldName(column)
		if seen[folded] {
			return sqlerr.New("COLUMN_ALREADY_EXISTS", "the column %s is named twice", types.Quote(column))
		}
		seen[folded] = true
	}
	return nil
}

func onConflict(replace, ifNotExists bool) catalog.IfExists {
	switch {
	case replace:
		return catalog.Replace
	case ifNotExists:
		return catalog.Ignore
	}
	return catalog.Fail
}
