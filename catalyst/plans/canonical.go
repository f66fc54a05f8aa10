package plans

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

var (
	canonicalCache treenode.Lazy[QueryPlan]
	hashCache      treenode.Lazy[uint64]
)

// Canonicalized returns a form of the plan without cosmetic differences: columns are numbered by
// position and have no names, and expressions are canonical. It serves only for comparing.
func Canonicalized[P QueryPlan](plan P) P {
	return canonicalCache.Get(plan, func() QueryPlan {
		if own, ok := any(plan).(KnowsCanonical[P]); ok {
			return own.Canonical()
		}
		return treenode.MapChildren(canonicalExpressions(plan), Canonicalized[P])
	}).(P)
}

// canonicalExpressions is Canonicalized for the expressions of one operator, whose children it keeps.
func canonicalExpressions[P QueryPlan](plan P) P {
	var input Positions // made at the first expression, since many operators have none
	produced := 0
	nextID := func() expressions.ExprID {
		produced++
		return positionID(len(input) + produced)
	}
	return queryplan.MapExpressions(plan, func(e expression) expression {
		if input == nil {
			input = NewPositions(Input(plan))
		}
		switch e := e.(type) {
		case *expressions.Alias:
			return &expressions.Alias{Child: input.Normalize(e.Child), ID: nextID()}
		case *attribute:
			if _, isInput := input[e.ID]; !isInput {
				return e.CanonicalAs(nextID())
			}
		}
		return input.Normalize(e)
	})
}

// Positions knows where each column first stands in a list.
type Positions map[expressions.ExprID]int

// NewPositions indexes a list of columns.
func NewPositions(columns []*expressions.AttributeReference) Positions {
	positions := make(Positions, len(columns))
	for i := len(columns) - 1; i >= 0; i-- {
		positions[columns[i].ID] = i
	}
	return positions
}

// Normalize returns the canonical form of e with positions in place of the ids of known columns.
func (p Positions) Normalize(e expressions.Expression) expressions.Expression {
	return expressions.Canonicalize(mapAttributes(e, func(a *attribute) *attribute {
		if position, ok := p[a.ID]; ok {
			return a.CanonicalAs(positionID(position))
		}
		return a
	}))
}

// positionID is negative, so that it differs from the id of every real column.
func positionID(position int) expressions.ExprID { return expressions.ExprID(-1 - position) }

// SameResult reports whether two plans are the same but for cosmetic differences. False proves
// nothing: plans that differ more may still give the same rows.
func SameResult[P QueryPlan](a, b P) bool {
	return product.Equal(Canonicalized(a), Canonicalized(b))
}

// SemanticHash returns a hash that agrees with SameResult.
func SemanticHash[P QueryPlan](plan P) uint64 {
	return hashCache.Get(plan, func() uint64 { return product.Hash(Canonicalized(plan)) })
}
