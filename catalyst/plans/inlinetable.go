package plans

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// UnresolvedInlineTable is VALUES, while some of its cells are unresolved.
type UnresolvedInlineTable struct {
	Unresolved
	Names []string
	Rows  [][]expressions.Expression
}

// EvaluateInlineTable computes the rows of a table whose cells are resolved. Each column gets the
// widest type among its cells.
func EvaluateInlineTable(table *UnresolvedInlineTable, env expressions.Env) (*LocalRelation, error) {
	relation := &LocalRelation{Rows: make([]types.Row, len(table.Rows))}
	for i, row := range table.Rows {
		if len(row) != len(table.Names) {
			return nil, sqlerr.At(table, "INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH",
				"row %d of VALUES has %d columns, but the table has %d", i+1, len(row), len(table.Names))
		}
		relation.Rows[i] = make(types.Row, len(row))
	}
	for position := range table.Names {
		column, err := inlineColumn(table, position)
		if err != nil {
			return nil, err
		}
		relation.Attributes = append(relation.Attributes, column)
		for i, row := range table.Rows {
			if relation.Rows[i][position], err = evaluateCell(row[position], column.Type, env); err != nil {
				return nil, err
			}
		}
	}
	return relation, nil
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

func evaluateCell(cell expression, t types.DataType, env expressions.Env) (any, error) {
	if literal, ok := cell.(*expressions.Literal); ok && (literal.Type == t || literal.Value == nil) {
		return literal.Value, nil
	}
	cell = expressions.TrimAliases(cell)
	if !expressions.Foldable(cell) {
		return nil, sqlerr.At(cell, "INVALID_INLINE_TABLE.CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE",
			"VALUES takes constants, and %s is none", expressions.Quoted(cell))
	}
	return expressions.Eval(expressions.CastIfNeeded(cell, t), env)
}
