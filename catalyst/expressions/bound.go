package expressions

import (
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// BoundReference reads the value at a position of the input row.
type BoundReference struct {
	Node
	Ordinal    int
	Type       types.DataType `tree:"-"`
	IsNullable bool
}

// DataType is the column's type.
func (b *BoundReference) DataType() types.DataType { return b.Type }

// Nullable reports whether the column may hold NULL.
func (b *BoundReference) Nullable() bool { return b.IsNullable }

// Print writes input[0, int, true].
func (b *BoundReference) Print(p *Printer) {
	p.Printf("input[%v, %v, %v]", b.Ordinal, b.Type, b.IsNullable)
}

// Compile reads the column.
func (b *BoundReference) Compile(*Compiler) Evaluator { return column(b.Ordinal) }

func column(ordinal int) Evaluator {
	return func(row Row) (any, error) { return row[ordinal], nil }
}

// BindReferences replaces each attribute in a list by its position in the input. Compile does not need it.
func BindReferences(list []Expression, input []*AttributeReference) ([]Expression, error) {
	ordinals := ordinalsOf(input)
	bind := func(a *AttributeReference) (Expression, error) {
		i, ok := ordinals[a.ID]
		if !ok {
			return nil, missingColumn(a)
		}
		return &BoundReference{Ordinal: i, Type: a.Type, IsNullable: input[i].IsNullable}, nil
	}
	bound := make([]Expression, len(list))
	for i, e := range list {
		var err error
		if bound[i], err = treenode.TryTransformUp(e, bind); err != nil {
			return nil, err
		}
	}
	return bound, nil
}

func missingColumn(a *AttributeReference) error {
	return sqlerr.Internal("the input has no column %s", String(a))
}

// ordinalsOf gives the first position of each id.
func ordinalsOf(input []*AttributeReference) map[ExprID]int {
	if len(input) == 0 {
		return nil
	}
	ordinals := make(map[ExprID]int, len(input))
	for i := len(input) - 1; i >= 0; i-- {
		ordinals[input[i].ID] = i
	}
	return ordinals
}
