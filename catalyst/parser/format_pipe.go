package parser

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/treenode"
)

// asPipe returns the input of a plan that only a pipe operator can make, and a function that writes that
// operator. The input is nil for any other plan.
func (f *formatter) asPipe(p plan) (input plan, write func()) {
	if filter, ok := p.(*plans.Filter); ok {
		if pipe, ok := filter.Child.(*plans.PipeOperator); ok {
			return pipe.Child, func() { f.write(" WHERE ", filter.Condition) }
		}
	}
	if input, write := f.asSuffix(p); input != nil && !fitsFrom(input) {
		return input, write
	}
	switch block := splitSelectBlock(p); {
	case !block.needsPipe():
		return nil, nil
	case block.aggregates:
		return block.source, func() { f.pipeAggregate(block) }
	default:
		return block.source, func() { f.pipeSelect(block) }
	}
}

// fitsFrom reports whether a plan can stand after FROM without an alias.
func fitsFrom(p plan) bool {
	if _, rows, ok := plans.AsLimit(p); ok {
		return fitsFrom(rows)
	}
	if unpivot := asUnpivot(p); unpivot != nil {
		return fitsFrom(unpivot.Child)
	}
	switch p.(type) {
	case *plans.SubqueryAlias:
		return true
	case *plans.Project, *plans.Aggregate, *plans.Filter, *plans.UnresolvedHaving, *plans.Distinct, *plans.UnresolvedHint, *plans.PipeOperator:
		return false
	}
	children := treenode.Children(p)
	return len(children) == 0 || !isWholeQuery(p) && fitsFrom(children[0])
}

func (b selectBlock) needsPipe() bool {
	if b.where != nil || b.having != nil || len(b.items) == 0 {
		return false
	}
	return !fitsFrom(b.source) || b.windows != nil && b.windows.ForPipe || b.assignment() != nil ||
		expressions.AnyHolds[*plans.PipeExpression](b.items) || expressions.AnyHolds[*plans.UnresolvedPipeAggregateOrdinal](b.items) ||
		expressions.AnyHolds[*expressions.Alias](b.grouping)
}

// assignment returns the star that |> SET makes, or nil.
func (b selectBlock) assignment() *expressions.UnresolvedStar {
	if star, ok := b.items[0].(*expressions.UnresolvedStar); ok && star.Replacement != nil && len(star.Except) == 1 {
		return star
	}
	return nil
}

func (f *formatter) pipeSelect(block selectBlock) {
	switch star := block.assignment(); {
	case star != nil:
		f.write(" SET ", fullName(star.Except[0]), " = ", star.Replacement)
	case slices.ContainsFunc(block.items, extends):
		f.write(" EXTEND ", expressions.List(block.items[1:]))
	default:
		block.source = &plans.OneRowRelation{}
		f.write(" ")
		f.selectBlock(block)
	}
}

func extends(item namedExpression) bool {
	return treenode.Exists[expression](item, func(e *plans.PipeExpression) bool { return e.Clause == "EXTEND" })
}

func (f *formatter) pipeAggregate(block selectBlock) {
	keys := min(len(block.grouping), len(block.items))
	f.write(" AGGREGATE")
	f.writeIf(keys < len(block.items), " ", expressions.List(block.items[keys:]))
	f.writeIf(keys > 0, " GROUP BY ", expressions.List(block.items[:keys]))
}
