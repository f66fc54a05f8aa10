package parser

import (
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/treenode/match"
)

// acceptLateral consumes the word LATERAL before a relation, unless it is the name of a table.
func (p *parser) acceptLateral() bool {
	next := p.ahead(1)
	return (next.is("(") || next.isName() && !next.is(joinWords...) && !next.is("AS", "ON", "WHERE", "GROUP", "ORDER", "LIMIT")) &&
		p.accept("LATERAL")
}

// firstRelation parses a relation with its joins. Nothing stands before it, so LATERAL changes nothing.
func (p *parser) firstRelation() plan {
	p.acceptLateral()
	return p.joins(p.relation())
}

// rightSide parses the second operand of a join, and reports whether it may read the first.
func (p *parser) rightSide() (relation plan, lateral bool) {
	first := p.peek()
	if !p.acceptLateral() {
		return p.relation(), false
	}
	if !p.opensQuery(p.pos) && (!p.ahead(1).is("(") || p.sees("VALUES") || p.sees("(")) {
		p.fail(first, "INVALID_SQL_SYNTAX.LATERAL_WITHOUT_SUBQUERY_OR_TABLE_VALUED_FUNC", "LATERAL must stand before a subquery or a table function")
	}
	return p.relation(), true
}

// finishJoin returns the join that began at the given token, as a LateralJoin if its right side is lateral.
func (p *parser) finishJoin(first *token, join *plans.Join, lateral bool) plan {
	switch {
	case !lateral:
		return from(p, first, join)
	case match.Is[plans.NaturalJoin](join.JoinType):
		p.fail(first, "INCOMPATIBLE_JOIN_TYPES", "a join cannot be both NATURAL and LATERAL")
	case match.Is[plans.UsingJoin](join.JoinType):
		p.fail(first, "UNSUPPORTED_FEATURE.LATERAL_JOIN_USING", "a LATERAL join takes ON, and no USING")
	case !plans.IsInnerLike(join.JoinType) && join.JoinType != plans.LeftOuter:
		p.fail(first, "INVALID_LATERAL_JOIN_TYPE", "a LATERAL join must be INNER, CROSS or LEFT OUTER")
	}
	right := from(p, first, &plans.LateralSubquery{Subquery: plans.NewSubquery(join.Right)})
	return from(p, first, &plans.LateralJoin{Left: join.Left, Right: right, JoinType: join.JoinType, Condition: join.Condition})
}

func (f *formatter) lateralJoin(j *plans.LateralJoin) {
	f.write(joinKeywords[j.JoinType], "LATERAL ")
	f.relation(j.Right.Plan)
	f.writeIf(j.Condition != nil, " ON ", j.Condition)
}
