package analysis

import (
	"strings"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// tempResolvedColumn is a name in HAVING or ORDER BY that was found in the input of the aggregation
// below. That is right only within an aggregate or a key, which is not known until the functions
// around it are resolved.
type tempResolvedColumn struct {
	expressions.Node
	Child     expression
	NameParts []string
	// HasTried is set once it is known to be in neither, so that the name is looked up elsewhere.
	HasTried bool
}

// IsTotal marks the node as [expressions.Total].
func (*tempResolvedColumn) IsTotal() {}

func (t *tempResolvedColumn) DataType() types.DataType { return t.Child.DataType() }
func (t *tempResolvedColumn) Resolved() bool           { return !t.HasTried }

// References is empty, since the operator's child need not give the column.
func (*tempResolvedColumn) References() (none expressions.AttributeSet) { return none }

func (t *tempResolvedColumn) Print(p *expressions.Printer) {
	if p.IsPlan() {
		p.Printf("tempresolvedcolumn(%v, %v, %v)", t.Child, strings.Join(t.NameParts, ", "), t.HasTried)
	} else {
		p.Print(t.Child)
	}
}

func withoutTempColumns(e expression) expression {
	return treenode.TransformUp(e, func(temp *tempResolvedColumn) expression { return at(temp, temp.Child) })
}

// resolveInAggregateInput binds the new names of e to the input of the plan, if that is an aggregation.
func (r resolver) resolveInAggregateInput(e expression, plan logicalPlan) expression {
	aggregate, ok := plan.(*plans.Aggregate)
	if !ok {
		return e
	}
	input := r.outputOf(aggregate.Child)
	return treenode.TransformUp(e, func(name *expressions.UnresolvedAttribute) expression {
		if column, _ := input.column(name.NameParts); column != nil {
			return &tempResolvedColumn{Child: expressions.TrimAliases(column), NameParts: name.NameParts}
		}
		return name
	})
}

// RemoveTempResolvedColumn undoes the guesses that are left in a plan that could not be resolved, so
// that the error speaks of what the query wrote.
var RemoveTempResolvedColumn = Rule{
	Name: "RemoveTempResolvedColumn",
	Doc:  "Turns each column that was only guessed back into a name, or else accepts it.",
	Apply: expressionsUp(func(_ resolver, temp *tempResolvedColumn) (expression, error) {
		if temp.HasTried {
			return expressions.NewUnresolvedAttribute(temp.NameParts...), nil
		}
		return temp.Child, nil
	}),
}
