package interpreter

import (
	"slices"

	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/plans/physical"
)

// keepsUnmatched says for each side whether an outer join pads its rows that have no match.
func keepsUnmatched(t plans.JoinType) (left, right bool) {
	return t == plans.LeftOuter || t == plans.LeftSingle || t == plans.FullOuter, t == plans.RightOuter || t == plans.FullOuter
}

// reportsBuildRows says whether the result depends on which build rows found a match.
func reportsBuildRows(t plans.JoinType, side physical.BuildSide) bool {
	left, right := keepsUnmatched(t)
	build, _ := physical.BuildAndStreamed(side, left || plans.IsLeftExistence(t), right)
	return build
}

// matcher applies a join's condition and its type.
type matcher struct {
	x         *Execution
	joinType  plans.JoinType
	condition func(Row) (bool, error)
	// existence says that the join gives left rows alone, and single that each may have only one match.
	existence, single bool
	// pair is a left row and then a right row. Its two parts are buildPart and streamedPart.
	pair, buildPart, streamedPart Row
	reportsBuild, reportsStreamed bool
}

func (x *Execution) newMatcher(c *compiler, parts *physical.Join, side physical.BuildSide) *matcher {
	width := len(parts.Left.Output())
	m := &matcher{
		x: x, joinType: parts.JoinType, condition: predicate(c, parts.Condition),
		existence: plans.IsLeftExistence(parts.JoinType), single: parts.JoinType == plans.LeftSingle,
		pair:         make(Row, width+len(parts.Right.Output())),
		reportsBuild: reportsBuildRows(parts.JoinType, side), reportsStreamed: reportsBuildRows(parts.JoinType, !side),
	}
	m.buildPart, m.streamedPart = physical.BuildAndStreamed(side, m.pair[:width], m.pair[width:])
	return m
}

// probe emits what one streamed row gives.
func (m *matcher) probe(row Row, candidates []*heldRow, emit Emit) error {
	copy(m.streamedPart, row)
	matched := false
	for _, candidate := range candidates {
		if err := m.x.ctx.Err(); err != nil {
			return err
		}
		copy(m.buildPart, candidate.row)
		if holds, err := m.condition(m.pair); err != nil {
			return err
		} else if !holds {
			continue
		}
		if m.single && (m.reportsStreamed && matched || m.reportsBuild && candidate.matched) {
			return tooManyRows()
		}
		matched, candidate.matched = true, true
		if !m.existence {
			if err := emit(slices.Clone(m.pair)); err != nil {
				return err
			}
		} else if m.reportsStreamed {
			break
		}
	}
	if !m.reportsStreamed {
		return nil
	}
	return m.report(row, matched, m.streamedPart, emit)
}

// finish emits what the build rows give once all streamed rows have passed.
func (m *matcher) finish(rows []*heldRow, emit Emit) error {
	if !m.reportsBuild {
		return nil
	}
	for _, held := range rows {
		if err := m.report(held.row, held.matched, m.buildPart, emit); err != nil {
			return err
		}
	}
	return nil
}

// report emits what a row gives for having a match or none. Its place in a padded row is part.
func (m *matcher) report(row Row, matched bool, part Row, emit Emit) error {
	switch {
	case m.joinType == plans.LeftSemi && matched, m.joinType == plans.LeftAnti && !matched:
		return m.x.send(row, emit)
	case m.existence && !plans.IsLeftSemiOrAnti(m.joinType):
		return m.x.send(append(slices.Clip(row), matched), emit)
	case m.existence || matched:
		return nil
	}
	clear(m.pair)
	copy(part, row)
	return m.x.send(slices.Clone(m.pair), emit)
}
