package coercion

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// WidenSetOperationTypes gives the sides of a UNION, INTERSECT or EXCEPT the same column types.
//
//	Union                      Union
//	:- Relation [id#1]    =>   :- Project [cast(id#1 as bigint) AS id#3L]
//	+- Relation [big#2L]       :  +- Relation [id#1]
//	                           +- Relation [big#2L]
var WidenSetOperationTypes = rules.Rule[plans.LogicalPlan]{
	Name: "WidenSetOperationTypes",
	Doc:  "Casts the columns on each side of a set operation to their widest type.",
	Apply: func(run *rules.Run, root plan) (plan, error) {
		return plans.TransformUpWithNewOutput(root, func(operator plan) (plan, plans.Renames, error) {
			switch operator.(type) {
			case *plans.Union, *plans.Intersect, *plans.Except:
				if !plans.Resolved(operator) && plans.ChildrenResolved(operator) {
					widened := widenSides(operator)
					return widened, plans.RenamesBetween(operator.Output(), widened.Output()), nil
				}
			}
			return operator, nil, nil
		}, treenode.WithPruning(hasSetOperation), run.Option())
	},
}

var hasSetOperation = treenode.ContainsAny(
	treenode.PatternOf[*plans.Union](), treenode.PatternOf[*plans.Intersect](), treenode.PatternOf[*plans.Except]())

func widenSides(operator plan) plan {
	sides := treenode.Children(operator)
	widest := make([]types.DataType, len(sides[0].Output()))
	if slices.ContainsFunc(sides, func(side plan) bool { return len(side.Output()) != len(widest) }) {
		return operator
	}
	column := make([]types.DataType, len(sides))
	for i := range widest {
		for j, side := range sides {
			column[j] = side.Output()[i].DataType()
		}
		widest[i], _ = types.WiderCommonType(column)
	}
	return treenode.MapChildren(operator, func(side plan) plan {
		cast := castColumns(side, widest)
		if len(plans.RenamesBetween(side.Output(), cast.Output())) == 0 {
			return side
		}
		return cast
	})
}

// castColumns projects each column of a plan as the type at its position, or as it is where that is nil.
func castColumns(child plan, to []types.DataType) plan {
	list := expressions.Named(child.Output())
	for i, column := range list {
		if to[i] != nil && !types.Equal(column.DataType(), to[i]) {
			list[i] = expressions.NewAlias(expressions.NewCast(column, to[i]), column.ColumnName())
		}
	}
	return plans.NewProject(list, child)
}
