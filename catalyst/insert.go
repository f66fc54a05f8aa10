package catalyst

import (
	"slices"

	"github.com/treekit/treekit/catalyst/connector"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// insertInto computes and casts every row before it appends any.
func (q *QueryExecution) insertInto(c *plans.InsertInto) error {
	table, err := q.insertTarget(c.Table)
	if err != nil {
		return err
	}
	casts, err := q.storeAssignments(c, table.Schema())
	if err != nil {
		return err
	}
	result, err := q.resultOf(c.Query)
	if err != nil {
		return err
	}
	rows := make([]types.Row, len(result))
	for i, row := range result {
		if rows[i], err = expressions.EvalAll(casts, row); err != nil {
			return err
		}
	}
	return table.Append(q.run.Context(), rows)
}

func (q *QueryExecution) insertTarget(name []string) (connector.Appender, error) {
	entry, err := q.lookup(name)
	if err != nil {
		return nil, err
	}
	if entry.View != nil {
		return nil, sqlerr.New("EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE", "INSERT needs a table, and %s is a view", types.QuoteName(entry.Name))
	}
	table := entry.Table
	if declared, ok := table.(*declaredTable); ok {
		table = declared.FileTable
	}
	if appender, ok := table.(connector.Appender); ok {
		return appender, nil
	}
	return nil, sqlerr.New("UNSUPPORTED_FEATURE.TABLE_OPERATION",
		"%s is read-only; CREATE TABLE ... AS SELECT makes a copy in memory that takes INSERT", types.QuoteName(name))
}

// storeAssignments returns, for each column of the table, how to compute it from a row of the query.
func (q *QueryExecution) storeAssignments(c *plans.InsertInto, schema *types.StructType) ([]expressions.Evaluator, error) {
	targets, err := q.targetColumns(c.Columns, schema)
	if err != nil {
		return nil, err
	}
	output := c.Query.Output()
	if err := checkArity("INSERT_COLUMN_ARITY_MISMATCH", c.Table, len(targets), len(output)); err != nil {
		return nil, err
	}
	compiler := expressions.NewCompiler(nil, expressions.EnvOf(q.run))
	casts := slices.Repeat([]expressions.Evaluator{compiler.Compile(expressions.Null(types.Null))}, len(schema.Fields))
	for i, target := range targets {
		field, from := schema.Fields[target], output[i].DataType()
		readsDatetime := from == types.String && types.IsDatetime(field.Type) && isLiteralColumn(c.Query, i)
		if !readsDatetime && !types.CanStoreAssign(from, field.Type) {
			return nil, sqlerr.New("INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST",
				"the %s column %s does not take a %s without a CAST", field.Type.SQL(), types.Quote(field.Name), from.SQL())
		}
		value := &expressions.BoundReference{Ordinal: i, Type: from, IsNullable: true}
		casts[target] = namingOverflow(compiler.Compile(expressions.CastIfNeeded(value, field.Type)), field)
	}
	return casts, compiler.Err()
}

// targetColumns returns the positions of the named columns, or of all if none is named.
func (q *QueryExecution) targetColumns(names []string, schema *types.StructType) ([]int, error) {
	positions, targets := make(map[string]int, len(schema.Fields)), make([]int, len(schema.Fields))
	for i, field := range schema.Fields {
		positions[q.Conf().FoldName(field.Name)], targets[i] = i, i
	}
	if len(names) > 0 {
		targets = targets[:0]
	}
	for _, name := range names {
		position, ok := positions[q.Conf().FoldName(name)]
		if !ok {
			return nil, sqlerr.New("UNRESOLVED_COLUMN.WITH_SUGGESTION", "the table has no column %s%s",
				types.Quote(name), sqlerr.DidYouMean(name, schema.Names()))
		}
		targets = append(targets, position)
	}
	return targets, q.checkDistinct(names)
}

// isLiteralColumn reports whether a column of a query is written out in VALUES or in the select list.
func isLiteralColumn(query plans.LogicalPlan, column int) bool {
	switch query := query.(type) {
	case *plans.LocalRelation:
		return true
	case *plans.Project:
		_, ok := expressions.TrimAliases(query.ProjectList[column]).(*expressions.Literal)
		return ok
	}
	return false
}

// namingOverflow makes a cast's overflow name the column that was too narrow.
func namingOverflow(cast expressions.Evaluator, field types.StructField) expressions.Evaluator {
	return func(row types.Row) (any, error) {
		value, err := cast(row)
		switch sqlerr.ClassOf(err) {
		case "CAST_OVERFLOW", "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION":
			return nil, sqlerr.New("CAST_OVERFLOW_IN_TABLE_INSERT", "a value does not fit the %s column %s: %w",
				field.Type.SQL(), types.Quote(field.Name), err)
		}
		return value, err
	}
}

// checkArity fails unless a query has as many columns as the table or the view that it fills.
func checkArity(class string, name []string, want, got int) error {
	if got == want {
		return nil
	}
	subclass := ".NOT_ENOUGH_DATA_COLUMNS"
	if got > want {
		subclass = ".TOO_MANY_DATA_COLUMNS"
	}
	return sqlerr.New(class+subclass, "%s takes %d columns here, and the query has %d", types.QuoteName(name), want, got)
}
