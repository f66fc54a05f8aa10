package planner

import (
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/catalyst/rules"
)

// recursion returns the strategy for recursive queries, which in Spark is a part of BasicOperators. It is a
// function because the strategy asks the list that it stands in.
func recursion() Strategy {
	return Strategy{Name: "Recursion", Doc: "Plans the anchor and the recursive part of a loop, each as a query of its own.", Apply: planLoop}
}

func planLoop(run *rules.Run, plan logicalPlan) (_ sparkPlan, err error) {
	switch p := plan.(type) {
	case *plans.UnionLoop:
		loop := &physical.UnionLoop{ID: p.ID, Anchor: p.Anchor, Recursion: p.Recursion, Attributes: p.Output(), LoopBounds: p.LoopBounds}
		if loop.FirstLevel, err = planApart(run, p.Anchor); err != nil {
			return nil, err
		}
		loop.NextLevel, err = planApart(run, p.Recursion)
		return loop, err
	case *plans.UnionLoopRef:
		return &physical.UnionLoopRef{LoopID: p.LoopID, Attributes: p.Attributes}, nil
	}
	return nil, nil
}
