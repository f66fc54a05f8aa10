package analysis

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

// ResolveCommandTargets looks up the table or the view that a command acts on.
//
//	'TruncateTable                        TruncateTable
//	+- 'UnresolvedTable [fruit]      =>   +- ResolvedTable [spark_catalog, default, fruit]
var ResolveCommandTargets = Rule{
	Name: "ResolveCommandTargets",
	Doc:  "Looks up the table that a command acts on.",
	Apply: operatorsUp(func(r resolver, target *plans.UnresolvedTable) (logicalPlan, error) {
		entry, found, err := r.lookup(target.NameParts)
		switch {
		case err != nil:
			return nil, sqlerr.Locate(err, target)
		case !found:
			return nil, sqlerr.Locate(r.scope.NotFound(target.NameParts), target)
		case entry.View != nil && !target.OrView:
			return nil, sqlerr.At(target, "EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE",
				"the statement needs a table, and %s is a view", types.QuoteName(entry.Name))
		case entry.Name == nil:
			entry.Name = target.NameParts
		}
		return &plans.ResolvedTable{Name: entry.Name, Table: entry.Table, Schema: entry.Schema()}, nil
	}),
}

// PreprocessTableInsertion makes the query of an INSERT give the table's columns, in the table's order
// and with its types. A column that the statement leaves out gets NULL.
//
//	'InsertInto [b]                      InsertInto
//	:- ResolvedTable [a, b]         =>   :- ResolvedTable [a, b]
//	+- LocalRelation [col1]              +- Project [null AS a, cast(col1 as bigint) AS b]
//	                                        +- LocalRelation [col1]
var PreprocessTableInsertion = Rule{
	Name: "PreprocessTableInsertion",
	Doc:  "Matches the columns of an INSERT with those of its table, and casts them.",
	Apply: operatorsUp(func(r resolver, insert *plans.InsertInto) (logicalPlan, error) {
		target, ok := insert.Table.(*plans.ResolvedTable)
		if !ok || !plans.Resolved(insert.Query) {
			return insert, nil
		}
		if insert.Overwrite && reads(insert.Query, target) {
			return nil, sqlerr.At(insert, "UNSUPPORTED_OVERWRITE.TABLE", "the query reads %s, so it cannot overwrite it", types.QuoteName(target.Name))
		}
		list, err := r.insertedColumns(insert, target)
		if err != nil {
			return nil, sqlerr.Locate(err, insert)
		}
		return &plans.InsertInto{Table: target, Overwrite: insert.Overwrite, Query: plans.NewProject(list, insert.Query)}, nil
	}),
}

func reads(query logicalPlan, target *plans.ResolvedTable) bool {
	return treenode.Exists(query, func(r *plans.Relation) bool { return r.Table == target.Table }, queryplan.WithSubqueries[expression]())
}

// insertedColumns returns a value for each column of the table.
func (r resolver) insertedColumns(insert *plans.InsertInto, target *plans.ResolvedTable) ([]*expressions.Alias, error) {
	fields, output := target.Schema.Fields, insert.Query.Output()
	positions, err := r.insertPositions(insert, target)
	if err != nil {
		return nil, err
	}
	list := lists.Map(fields, func(field types.StructField) *expressions.Alias {
		return expressions.NewAlias(expressions.Null(field.Type), field.Name)
	})
	for i, position := range positions {
		value, err := storeAssignment(output[i], isLiteralColumn(insert.Query, i), fields[position])
		if err != nil {
			return nil, err
		}
		list[position] = expressions.NewAlias(value, fields[position].Name)
	}
	return list, nil
}

// insertPositions returns, for each column of the query, the position of the table's column that it fills.
func (r resolver) insertPositions(insert *plans.InsertInto, target *plans.ResolvedTable) ([]int, error) {
	names, given := insert.Columns, len(insert.Query.Output())
	unknown, repeated := "UNRESOLVED_COLUMN.WITH_SUGGESTION", "COLUMN_ALREADY_EXISTS"
	if insert.ByName && given <= len(target.Schema.Fields) {
		names = expressions.SchemaOf(insert.Query.Output()).Names()
		unknown, repeated = "INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS", "INCOMPATIBLE_DATA_FOR_TABLE.AMBIGUOUS_COLUMN_NAME"
	}
	byName, positions := map[string]int{}, []int(nil)
	for i, field := range target.Schema.Fields {
		byName[r.settings().FoldName(field.Name)] = i
		if len(names) == 0 {
			positions = append(positions, i)
		}
	}
	for _, name := range names {
		position, ok := byName[r.settings().FoldName(name)]
		if !ok {
			return nil, sqlerr.New(unknown, "the table has no column %s%s", types.Quote(name), sqlerr.DidYouMean(name, target.Schema.Names()))
		}
		if slices.Contains(positions, position) {
			return nil, sqlerr.New(repeated, "the column %s is named twice", types.Quote(name))
		}
		positions = append(positions, position)
	}
	if given == len(positions) {
		return positions, nil
	}
	class := "INSERT_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS"
	if given > len(positions) {
		class = "INSERT_COLUMN_ARITY_MISMATCH.TOO_MANY_DATA_COLUMNS"
	}
	return nil, sqlerr.New(class, "%s takes %d columns here, and the query has %d", types.QuoteName(target.Name), len(positions), given)
}

// storeAssignment converts a column for a table's field, where ANSI SQL allows that without a CAST.
func storeAssignment(column *attribute, isLiteral bool, field types.StructField) (expression, error) {
	from := column.Type
	readsDatetime := isLiteral && from == types.String && types.IsDatetime(field.Type)
	if !readsDatetime && !types.CanStoreAssign(from, field.Type) {
		class := "INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST"
		switch given, wanted := len(types.Parts(from)), len(types.Parts(field.Type)); {
		case !types.AnyStruct.Accepts(from) || !types.AnyStruct.Accepts(field.Type):
		case given < wanted:
			class = "INCOMPATIBLE_DATA_FOR_TABLE.STRUCT_MISSING_FIELDS"
		case given > wanted:
			class = "INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_STRUCT_FIELDS"
		}
		return nil, sqlerr.New(class, "the %s column %s does not take a %s without a CAST", field.Type.SQL(), types.Quote(field.Name), from.SQL())
	}
	if field.Bounded != nil {
		return checkedOnWriting(expressions.NewCast(column, field.Type), field.Bounded), nil
	}
	value := expressions.CastIfNeeded(column, field.Type)
	if types.CanUpCast(from, field.Type) {
		return value, nil
	}
	return &checkOverflowInTableInsert{Child: value, Column: field.Name}, nil
}

// isLiteralColumn reports whether a column of a query is written out in VALUES or in the select list.
func isLiteralColumn(query logicalPlan, column int) bool {
	switch query := query.(type) {
	case *plans.LocalRelation:
		return true
	case *plans.Project:
		_, ok := expressions.TrimAliases(query.ProjectList[column]).(*expressions.Literal)
		return ok
	}
	return false
}

// checkOverflowInTableInsert makes the overflow of a cast name the column that was too narrow.
type checkOverflowInTableInsert struct {
	expressions.Strict
	Child  expression
	Column string
}

func (c *checkOverflowInTableInsert) DataType() types.DataType { return c.Child.DataType() }

func (*checkOverflowInTableInsert) IsTotal() {}

func (c *checkOverflowInTableInsert) Print(p *expressions.Printer) { p.Print(c.Child) }

func (c *checkOverflowInTableInsert) Compile(compiler *expressions.Compiler) expressions.Evaluator {
	cast := compiler.Compile(c.Child)
	return func(row types.Row) (any, error) {
		value, err := cast(row)
		switch sqlerr.ClassOf(err) {
		case "CAST_OVERFLOW", "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION":
			return nil, sqlerr.New("CAST_OVERFLOW_IN_TABLE_INSERT", "a value does not fit the %s column %s: %w",
				c.DataType().SQL(), types.Quote(c.Column), err)
		}
		return value, err
	}
}
