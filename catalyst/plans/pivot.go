package plans

import (
	"strings"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
)

// Pivot makes a column of each aggregate for each of the Values that Column may have. It groups by the
// child's columns that neither Column nor an aggregate reads.
type Pivot struct {
	Unresolved
	Column     expressions.Expression
	Values     []expressions.Expression
	Aggregates []expressions.Expression
	Child      LogicalPlan
}

// Unpivot makes a row of each of the Sets from each row. The row has the columns that are in no set, then
// the set's label, and then the values of the set.
type Unpivot struct {
	Unresolved
	Sets        []UnpivotSet
	LabelColumn string
	// ValueColumns has a name for each column of a set.
	ValueColumns []string
	Child        LogicalPlan
}

// UnpivotSet is the columns that make one row.
type UnpivotSet struct {
	Columns []expressions.Expression
	// Label is empty if it is to be the names of the columns.
	Label string
}

// StringArgs writes the sets and their labels as Scala does, and leaves the labels out if there is none.
func (u *Unpivot) StringArgs() []any {
	list := func(items []string) string { return "List(" + strings.Join(items, ", ") + ")" }
	sets, labels, labelled := make([]string, len(u.Sets)), make([]string, len(u.Sets)), false
	for i, set := range u.Sets {
		sets[i], labels[i] = list(lists.Map(set.Columns, expressions.String)), "None"
		if set.Label != "" {
			labels[i], labelled = "Some("+set.Label+")", true
		}
	}
	if !labelled {
		return []any{list(sets), u.LabelColumn, u.ValueColumns}
	}
	return []any{list(sets), list(labels), u.LabelColumn, u.ValueColumns}
}
