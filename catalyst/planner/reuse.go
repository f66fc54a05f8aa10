package planner

import (
	"github.com/treekit/treekit/catalyst/conf"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/plans/physical"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

// ReuseExchangeAndSubquery computes once the exchanges and subqueries that have the same result,
// anywhere in a query. The first keeps its place, and the others read from it.
//
//	SortMergeJoin [a#1], [a#2]                  SortMergeJoin [a#1], [a#2]
//	:- Exchange hashpartitioning(a#1)           :- Exchange hashpartitioning(a#1), [plan_id=1]
//	:  +- t                                 =>  :  +- t
//	+- Exchange hashpartitioning(a#2)           +- ReusedExchange [a#2], ... [plan_id=1]
//	   +- t
var ReuseExchangeAndSubquery = Rule{
	Name: "ReuseExchangeAndSubquery",
	Doc:  "Makes exchanges and subqueries that have the same result share one computation.",
	Apply: func(run *rules.Run, plan sparkPlan) (sparkPlan, error) {
		return (&reuser{run: run, first: map[uint64]sparkPlan{}, others: map[uint64][]sparkPlan{}, subqueries: map[sparkPlan]*physical.Subquery{}}).reuse(plan), nil
	},
}

type reuser struct {
	run *rules.Run
	// first holds the first plan of each shape. One with the same shape and another result is rare,
	// and stands in others, by its semantic hash.
	first  map[uint64]sparkPlan
	others map[uint64][]sparkPlan
	// subqueries spares the comparison for a subquery that a scan and its filter share, by its body.
	subqueries map[sparkPlan]*physical.Subquery
}

var exchangeOrSubquery = treenode.ContainingAny(
	treenode.PatternOf[physical.Exchange](), treenode.PatternOf[*physical.ScalarSubquery]())

func (r *reuser) reuse(plan sparkPlan) sparkPlan {
	hasSubqueries := treenode.Contains[*physical.ScalarSubquery](plan)
	return treenode.TransformUp(plan, func(operator sparkPlan) sparkPlan {
		exchange, ok := operator.(physical.Exchange)
		if !ok || !conf.Of(r.run).ExchangeReuse {
			if !hasSubqueries {
				return operator
			}
			return queryplan.TransformExpressionsUp(operator, r.reuseSubquery, r.run.Option())
		}
		if first, ok := r.earlier(exchange); ok {
			return &physical.ReusedExchange{Attributes: exchange.Output(), Exchange: first.(physical.Exchange)}
		}
		return exchange
	}, exchangeOrSubquery, r.run.Option())
}

func (r *reuser) reuseSubquery(subquery *physical.ScalarSubquery) expression {
	root, ok := subquery.Plan.(*physical.Subquery)
	if !ok || !conf.Of(r.run).SubqueryReuse {
		return &physical.ScalarSubquery{Plan: r.reuse(subquery.Plan), ID: subquery.ID}
	}
	first, reused := r.subqueries[root.Child]
	if !reused {
		var found sparkPlan
		found, reused = r.earlier(r.reuse(root))
		first = found.(*physical.Subquery)
		r.subqueries[root.Child] = first
	}
	if reused {
		return &physical.ScalarSubquery{Plan: &physical.ReusedSubquery{Subquery: first}, ID: subquery.ID}
	}
	return &physical.ScalarSubquery{Plan: first, ID: subquery.ID}
}

// earlier returns a plan seen before that has the same result. If there is none, it remembers this one
// and returns it with false.
func (r *reuser) earlier(plan sparkPlan) (sparkPlan, bool) {
	shape := shapeOf(plan)
	first, ok := r.first[shape]
	if !ok {
		r.first[shape] = plan
		return plan, false
	}
	if plans.SameResult(first, plan) {
		return first, true
	}
	hash := plans.SemanticHash(plan)
	for _, other := range r.others[hash] {
		if plans.SameResult(other, plan) {
			return other, true
		}
	}
	r.others[hash] = append(r.others[hash], plan)
	return plan, false
}

var shapeCache treenode.Lazy[uint64]

// shapeOf is a cheap hash that agrees with SameResult, so that most plans need no canonical form. It
// covers how the operators are stacked, which columns are scanned, and what filters compare with.
func shapeOf(plan sparkPlan) uint64 {
	var own uint64
	switch p := plan.(type) {
	case *physical.ReusedExchange:
		return shapeOf(p.Exchange)
	case *physical.ReusedSubquery:
		return shapeOf(p.Subquery)
	case physical.Exchange, *physical.Subquery:
		return shapeCache.Get(p, func() uint64 { return withChildShapes(1, p) })
	case *physical.Project:
		own = uint64(len(p.ProjectList))
	case *physical.FileScan:
		for _, column := range p.Columns {
			own = own*shapePrime + uint64(column)
		}
	case *physical.Filter:
		// A sum does not depend on the order, which the canonical form changes.
		treenode.Foreach(p.Condition, func(constant *expressions.Literal) { own += product.Hash(constant.Value) })
		treenode.Foreach(p.Condition, func(subquery *physical.ScalarSubquery) { own += shapeOf(subquery.Plan) })
	}
	return withChildShapes(own, plan)
}

const shapePrime = 1099511628211

func withChildShapes(shape uint64, plan sparkPlan) uint64 {
	for child := range treenode.EachChild(plan) {
		shape = shape*shapePrime + shapeOf(child) + 1
	}
	return shape
}
