package plans

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// UnresolvedInlineTable is VALUES, while some of its cells are unresolved.
type UnresolvedInlineTable struct {
	Unresolved
	Names []string
	Rows  [][]expressions.Expression
}

// ResolvedInlineTable is VALUES with a cell that depends on when the query runs, such as now(). The optimizer
// computes its rows.
type ResolvedInlineTable struct {
	Node
	// Rows holds constants of their columns' types.
	Rows       [][]expressions.Expression
	Attributes []*expressions.AttributeReference
}

// Output returns Attributes.
func (t *ResolvedInlineTable) Output() []*expressions.AttributeReference { return t.Attributes }

// NewInstance returns the table with new ids.
func (t *ResolvedInlineTable) NewInstance() LogicalPlan {
	c := treenode.Copy(t)
	c.Attributes = NewInstances(t.Attributes)
	return c
}

// Evaluate computes the rows.
func (t *ResolvedInlineTable) Evaluate(env expressions.Env) (_ *LocalRelation, err error) {
	relation := &LocalRelation{Attributes: t.Attributes, Rows: make([]types.Row, len(t.Rows))}
	for i, row := range t.Rows {
		relation.Rows[i] = make(types.Row, len(row))
		for position, cell := range row {
			if relation.Rows[i][position], err = expressions.Eval(cell, env); err != nil {
				return nil, err
			}
		}
	}
	return relation, nil
}

// EvaluateInlineTable computes the rows of a table whose cells are resolved.
func EvaluateInlineTable(table *UnresolvedInlineTable, env expressions.Env) (*LocalRelation, error) {
	resolved, err := table.Resolve()
	if err != nil {
		return nil, err
	}
	return resolved.Evaluate(env)
}

// Resolve gives each column the widest type among its cells, which must be resolved.
func (table *UnresolvedInlineTable) Resolve() (*ResolvedInlineTable, error) {
	resolved := &ResolvedInlineTable{Rows: make([][]expression, len(table.Rows))}
	for i, row := range table.Rows {
		if len(row) != len(table.Names) {
			return nil, sqlerr.At(table, "INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH",
				"row %d of VALUES has %d columns, but the table has %d", i+1, len(row), len(table.Names))
		}
		resolved.Rows[i] = make([]expression, len(row))
	}
	for position := range table.Names {
		column, err := inlineColumn(table, position)
		if err != nil {
			return nil, err
		}
		resolved.Attributes = append(resolved.Attributes, column)
		for i, row := range table.Rows {
			if resolved.Rows[i][position], err = inlineCell(row[position], column.Type); err != nil {
				return nil, err
			}
		}
	}
	return resolved, nil
}

func inlineColumn(table *UnresolvedInlineTable, position int) (*attribute, error) {
	column := expressions.NewAttribute(table.Names[position], types.Null, false)
	for _, row := range table.Rows {
		cell := row[position]
		wider, ok := types.WiderTypeWithoutStringPromotion(column.Type, cell.DataType())
		if !ok {
			return nil, sqlerr.At(cell, "INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE",
				"column %s of VALUES holds both %s and %s", types.Quote(column.Name), column.Type.SQL(), cell.DataType().SQL())
		}
		column.Type, column.IsNullable = wider, column.IsNullable || expressions.Nullable(cell)
	}
	return column, nil
}

func inlineCell(cell expression, t types.DataType) (expression, error) {
	cell = expressions.TrimAliases(cell)
	// As in Spark, a function that the optimizer has to take apart, such as nullif, does not count.
	if !expressions.Foldable(cell) || treenode.Contains[*expressions.With](cell) {
		return nil, sqlerr.At(cell, "INVALID_INLINE_TABLE.CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE",
			"VALUES takes plain constants, and %s is none", expressions.Quoted(cell))
	}
	return expressions.CastIfNeeded(cell, t), nil
}
