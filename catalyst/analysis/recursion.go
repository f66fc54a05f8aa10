package analysis

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// selfReference returns what the name of a recursive definition means within it.
func selfReference(id plans.CTEID, relation *plans.SubqueryAlias) logicalPlan {
	ref := &plans.UnionLoopRef{LoopID: id}
	if columns, ok := relation.Child.(*plans.UnresolvedSubqueryColumnAliases); ok {
		return treenode.WithChild[logicalPlan](columns, ref)
	}
	return ref
}

func readsLoop(id plans.CTEID, plan logicalPlan) bool {
	return treenode.Exists(plan, func(ref *plans.UnionLoopRef) bool { return ref.LoopID == id }, withSubqueries)
}

// asLoop replaces the UNION ALL of a definition that reads itself by a loop.
func asLoop(id plans.CTEID, maxLevels product.Option[int], body logicalPlan) (logicalPlan, error) {
	switch p := body.(type) {
	case *plans.SubqueryAlias, *plans.UnresolvedSubqueryColumnAliases:
		loop, err := asLoop(id, maxLevels, treenode.OnlyChild(body))
		if err != nil {
			return nil, err
		}
		return treenode.WithChild(body, loop), nil
	case *plans.WithCTE:
		if lists.Every(p.CTEDefs, func(inner *plans.CTERelationDef) bool { return !readsLoop(id, inner) }) {
			loop, err := asLoop(id, maxLevels, p.Plan)
			return &plans.WithCTE{CTEDefs: p.CTEDefs, Plan: loop}, err
		}
	case *plans.Distinct:
		if match.Is[*plans.Union](p.Child) {
			return nil, sqlerr.New("UNION_NOT_SUPPORTED_IN_RECURSIVE_CTE", "a recursive query cannot drop repeated rows: write UNION ALL")
		}
	case *plans.Union:
		if len(p.Children) == 2 && !readsLoop(id, p.Children[0]) {
			loop := &plans.UnionLoop{ID: id, Anchor: p.Children[0], Recursion: p.Children[1], LoopBounds: plans.LoopBounds{MaxLevels: maxLevels}}
			return treenode.SetOriginFrom(loop, p), nil
		}
	}
	return nil, sqlerr.At(body, "INVALID_RECURSIVE_CTE", "a query that reads itself must be a UNION ALL, and do so only on the right of it")
}

// resolveLoop takes the next step with a loop. The anchor decides the columns, and the recursive part has to fit them.
func resolveLoop(loop *plans.UnionLoop) (logicalPlan, error) {
	next := treenode.Copy(loop)
	switch anchor := loop.Anchor.Output(); {
	case loop.OutputIDs == nil && hasFinalOutput(loop.Anchor):
		next.OutputIDs = lists.Map(plans.NewInstances(anchor), (*attribute).ExprID)
		next.Recursion = treenode.TransformUp(loop.Recursion, func(ref *plans.UnionLoopRef) logicalPlan {
			if ref.LoopID != loop.ID {
				return ref
			}
			// A later level may hold NULL where the anchor has none.
			return &plans.UnionLoopRef{LoopID: loop.ID, Attributes: lists.Map(anchor, func(column *attribute) *attribute {
				return column.NewInstance().WithType(types.AsNullable(column.Type)).WithNullability(true)
			})}
		}, withSubqueries)
		return next, nil
	case !plans.Resolved(loop) && plans.Resolved(loop.Anchor) && hasFinalOutput(loop.Recursion):
		list, err := castToAnchor(loop.Recursion.Output(), anchor)
		next.Recursion = plans.NewProject(list, loop.Recursion)
		return next, sqlerr.Locate(err, loop)
	}
	return loop, nil
}

func castToAnchor(columns, anchor []*attribute) ([]namedExpression, error) {
	if len(columns) != len(anchor) {
		return nil, sqlerr.New("NUM_COLUMNS_MISMATCH", "the first query of UNION has %d columns, but the recursive one has %d", len(anchor), len(columns))
	}
	list := make([]namedExpression, len(columns))
	for i, column := range columns {
		wider, ok := types.WiderType(anchor[i].Type, column.Type)
		if !ok || !types.SameType(wider, anchor[i].Type) {
			return nil, sqlerr.New("CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE",
				"column %d is %s in the recursive query, which does not fit the %s of the first: cast one of them", i+1, column.Type, anchor[i].Type)
		}
		list[i] = expressions.NewAlias(expressions.NewCast(column, wider), column.Name)
	}
	return list, nil
}

// checkLoop refuses a reference to the loop under an operator whose result over all levels is not the union of
// its results over each.
func checkLoop(loop *plans.UnionLoop) error {
	// A definition within the loop comes before its references, which read the loop if it does.
	readers := map[plans.CTEID]bool{}
	reads := func(plan logicalPlan) bool {
		return readsLoop(loop.ID, plan) || treenode.Exists(plan, func(ref *plans.CTERelationRef) bool { return readers[ref.CTEID] }, withSubqueries)
	}
	for operator := range treenode.All[logicalPlan](loop.Recursion, withSubqueries, treenode.BottomUp()) {
		if definition, ok := operator.(*plans.CTERelationDef); ok {
			readers[definition.ID] = reads(definition)
		} else if place, forbidden := placeWithoutRecursion(operator); forbidden != nil && reads(forbidden) {
			return sqlerr.At(operator, "INVALID_RECURSIVE_REFERENCE.PLACE", "a recursive query cannot read itself %s", place)
		}
	}
	return nil
}

// placeWithoutRecursion returns the part of an operator that must not read a loop, or nil.
func placeWithoutRecursion(operator logicalPlan) (place string, part logicalPlan) {
	switch p := operator.(type) {
	case *plans.Aggregate, *plans.Window, *plans.Sort:
		return "under an aggregate, a window or a sort", treenode.OnlyChild(operator)
	case *plans.Join:
		switch p.JoinType {
		case plans.LeftOuter, plans.LeftSemi, plans.LeftAnti:
			return "on the right of a left join", p.Right
		case plans.RightOuter:
			return "on the left of a right join", p.Left
		case plans.FullOuter:
			return "in a full join", p
		}
	}
	return "", nil
}
