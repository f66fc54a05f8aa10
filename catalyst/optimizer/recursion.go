package optimizer

import (
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// NormalizeCTEIds makes the plan of a recursive query the same each time that it is compiled. It leaves other
// plans alone, since no other id of a common table expression outlasts the optimizer.
//
//	CTERelationDef 71            CTERelationDef 0
//	+- UnionLoop 71        =>    +- UnionLoop 0
var NormalizeCTEIds = Rule{
	Name: "NormalizeCTEIds",
	Doc:  "Numbers the common table expressions of a recursive query from 0.",
	Apply: onWholeQueryWithCTEs(func(run *rules.Run, plan logicalPlan) logicalPlan {
		if !treenode.Contains[*plans.UnionLoop](plan) {
			return plan
		}
		ids := map[plans.CTEID]plans.CTEID{}
		for with := range treenode.All[*plans.WithCTE](plan, withSubqueries) {
			for _, def := range with.CTEDefs {
				if _, known := ids[def.ID]; !known {
					ids[def.ID] = plans.CTEID(len(ids))
				}
			}
		}
		return treenode.TransformUp(plan, func(operator logicalPlan) logicalPlan {
			switch p := operator.(type) {
			case *plans.CTERelationDef:
				p = treenode.Copy(p)
				p.ID = ids[p.ID]
				return p
			case *plans.CTERelationRef:
				p = treenode.Copy(p)
				p.CTEID = ids[p.CTEID]
				return p
			case *plans.UnionLoop:
				p = treenode.Copy(p)
				p.ID = ids[p.ID]
				return p
			case *plans.UnionLoopRef:
				return &plans.UnionLoopRef{LoopID: ids[p.LoopID], Attributes: p.Attributes}
			}
			return operator
		}, withSubqueries, run.Option())
	}),
}

// liftRowLimit lets the loop of a definition give any number of rows, if the reference stands under LIMIT ALL.
func liftRowLimit(ref *plans.CTERelationRef, query logicalPlan) logicalPlan {
	if !ref.Unlimited {
		return query
	}
	return treenode.TransformDown(query, func(loop *plans.UnionLoop) logicalPlan {
		if loop.ID != ref.CTEID {
			return loop
		}
		return loop.WithLimit(plans.AllRows)
	})
}

// limitLoop hands a limit to the loop that it stands on, perhaps over a Project. That ends a recursion
// which has no end of its own.
func limitLoop(l *plans.LocalLimit) (logicalPlan, bool) {
	limited := l.Child
	if match.Is[*plans.Project](limited) {
		limited = treenode.OnlyChild(limited)
	}
	loop, isLoop := limited.(*plans.UnionLoop)
	rows, constant := plans.RowCount(l.Limit)
	if !isLoop || !constant {
		return nil, false
	}
	if earlier, bounded := loop.MaxRowsPerPartition(); bounded {
		rows = min(rows, earlier)
	}
	if limited == l.Child {
		return loop.WithLimit(int(rows)), true
	}
	return treenode.WithChild[logicalPlan](l.Child, loop.WithLimit(int(rows))), true
}
