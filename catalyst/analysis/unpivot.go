package analysis

import (
	"slices"
	"strings"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

// ResolveUnpivot writes out the rows that UNPIVOT makes of each row.
//
//	'Unpivot List(List(q1#2), List(q2#3)), quarter, [sold]
//	+- [shop#1, q1#2, q2#3]
//	=>
//	Expand [[shop#1, q1, q1#2], [shop#1, q2, q2#3]], [shop#1, quarter#4, sold#5]
var ResolveUnpivot = Rule{
	Name: "ResolveUnpivot",
	Doc:  "Replaces each UNPIVOT by an Expand with a row for each set of columns.",
	Apply: operatorsUp(func(_ resolver, unpivot *plans.Unpivot) (logicalPlan, error) {
		read := plans.Expressions[logicalPlan](unpivot)
		if !hasFinalOutput(unpivot.Child) || !expressions.AllResolved(read) {
			return unpivot, nil
		}
		kept := slices.DeleteFunc(slices.Clone(unpivot.Child.Output()), expressions.References(read...).Contains)
		expand := &plans.Expand{
			Attributes: append(kept, &attribute{Name: unpivot.LabelColumn, Type: types.String, ID: expressions.NewExprID()}),
			Child:      unpivot.Child,
		}
		for _, set := range unpivot.Sets {
			label, err := labelOf(set, len(unpivot.ValueColumns))
			if err != nil {
				return nil, sqlerr.Locate(err, unpivot)
			}
			expand.Projections = append(expand.Projections, append(expressions.List(kept), expressions.Lit(label)))
		}
		for i, name := range unpivot.ValueColumns {
			values := lists.Map(unpivot.Sets, func(set plans.UnpivotSet) expression { return set.Columns[i] })
			t, ok := types.CommonType(lists.Map(values, expression.DataType), types.WiderTypeWithoutStringPromotion)
			if !ok {
				return nil, sqlerr.At(unpivot, "UNPIVOT_VALUE_DATA_TYPE_MISMATCH", "the columns that make %s have no type in common", types.Quote(name))
			}
			for row, value := range values {
				expand.Projections[row] = append(expand.Projections[row], expressions.CastIfNeeded(value, t))
			}
			nullable := slices.ContainsFunc(values, expressions.Nullable)
			expand.Attributes = append(expand.Attributes, &attribute{Name: name, Type: t, IsNullable: nullable, ID: expressions.NewExprID()})
		}
		return expand, nil
	}),
}

// labelOf checks that a set is so many plain columns, and returns its label.
func labelOf(set plans.UnpivotSet, size int) (string, error) {
	if len(set.Columns) != size {
		return "", sqlerr.New("UNPIVOT_VALUE_SIZE_MISMATCH", "UNPIVOT names %d values, but a set has %d columns", size, len(set.Columns))
	}
	names := make([]string, size)
	for i, e := range set.Columns {
		column, ok := e.(*attribute)
		if !ok {
			return "", sqlerr.New("UNPIVOT_REQUIRES_ATTRIBUTES", "UNPIVOT takes whole columns, and %s is none", expressions.Quoted(e))
		}
		names[i] = column.Name
	}
	if set.Label != "" {
		return set.Label, nil
	}
	return strings.Join(names, "_"), nil
}
