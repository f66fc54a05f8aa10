package catalyst

import (
	"slices"
	"strings"
	"time"

	"github.com/treekit/treekit/catalyst/catalog"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/parser"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

// createView stores the query's text, with the columns and the scope that it has now.
func (q *QueryExecution) createView(c *plans.CreateView) error {
	name, err := q.viewName(c.Name, c.Temporary)
	if err != nil {
		return err
	}
	tempViews, err := tempViewsRead(c.Query, name)
	if err != nil {
		return err
	}
	queryColumns := expressions.SchemaOf(c.Query.Output())
	schema, err := q.viewSchema(c, queryColumns)
	if err != nil {
		return err
	}
	zone, text := q.Conf().TimeZone, c.QueryText
	view := &catalog.View{
		Parse: func() (plans.LogicalPlan, error) {
			return parser.Parse(text, parser.InFile("view "+types.QuoteParts(name)),
				parser.WithTimeZone(func() *time.Location { return zone }))
		},
		Schema:       schema,
		QueryColumns: queryColumns.Names(),
		Temporary:    c.Temporary,
		Scope:        q.scope.ForView(tempViews),
	}
	return q.storeView(name, view, onConflict(c.Replace, c.IfNotExists))
}

func (q *QueryExecution) createTempViewUsing(c *plans.CreateTempViewUsing) error {
	name, err := q.viewName(c.Name, true)
	if err != nil {
		return err
	}
	source, err := q.sourceOf(c.Provider, "", c.Options, c.Schema)
	if err != nil {
		return err
	}
	table, err := q.session.openFiles(q.run.Context(), source)
	if err != nil {
		return err
	}
	view := &catalog.View{
		Parse:     func() (plans.LogicalPlan, error) { return plans.NewRelation(nil, table), nil },
		Schema:    table.Schema(),
		Temporary: true,
		Scope:     q.scope,
	}
	return q.storeView(name, view, onConflict(c.Replace, false))
}

// viewName returns the name that the catalog will give a view: one part if it is temporary, else three.
func (q *QueryExecution) viewName(name []string, temporary bool) ([]string, error) {
	if temporary && len(name) > 1 {
		return nil, sqlerr.New("TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS", "a temporary view is in no database, so %s cannot name one", catalog.QuoteName(name))
	}
	if temporary {
		return []string{strings.ToLower(name[0])}, nil
	}
	database, view, err := q.locate(name)
	return []string{catalog.SessionCatalogName, strings.ToLower(database), strings.ToLower(view)}, err
}

func (q *QueryExecution) storeView(name []string, view *catalog.View, ifExists catalog.IfExists) error {
	if view.Temporary {
		return q.sessionCatalog().CreateTempView(name[0], catalog.Entry{View: view}, ifExists)
	}
	return q.sessionCatalog().Create(name[1], name[2], catalog.Entry{View: view}, ifExists)
}

// viewSchema returns the query's columns, under the names that the statement gives them.
func (q *QueryExecution) viewSchema(c *plans.CreateView, query *types.StructType) (*types.StructType, error) {
	if len(c.Columns) == 0 {
		return query, q.checkDistinct(query.Names())
	}
	if err := checkArity("CREATE_VIEW_COLUMN_ARITY_MISMATCH", c.Name, len(c.Columns), len(query.Fields)); err != nil {
		return nil, err
	}
	fields := slices.Clone(query.Fields)
	for i, name := range c.Columns {
		fields[i].Name = name
	}
	return types.Struct(fields...), q.checkDistinct(c.Columns)
}

// tempViewsRead returns the temporary views that the analyzed query of a new view
// reads. It fails if the view reads itself, or would outlive one that it reads.
func tempViewsRead(query plans.LogicalPlan, name []string) ([]string, error) {
	var names []string
	for read := range treenode.All[*plans.View](query, queryplan.WithSubqueries[expressions.Expression]()) {
		switch {
		case slices.Equal(read.Name, name):
			return nil, sqlerr.New("RECURSIVE_VIEW", "the view %s would read itself", catalog.QuoteName(name))
		case len(read.Name) > 1:
		case len(name) > 1:
			return nil, sqlerr.New("INVALID_TEMP_OBJ_REFERENCE", "the view %s reads the temporary view %s, so it must be temporary too",
				catalog.QuoteName(name), catalog.QuoteName(read.Name))
		default:
			names = append(names, read.Name[0])
		}
	}
	return names, nil
}
