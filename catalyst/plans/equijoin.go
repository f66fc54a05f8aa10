package plans

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/types"
)

// EquiJoin is a join's condition taken apart: each left key equals its right key, and Residual holds.
type EquiJoin struct {
	LeftKeys, RightKeys []expressions.Expression
	// Residual is nil if the keys say it all.
	Residual expressions.Expression
}

// ExtractEquiJoinKeys finds the equalities between the two sides of a join, and reports whether there
// are any. A NULL key matches nothing, so a <=> b becomes two keys: coalesce(a, 0) and isnull(a).
func ExtractEquiJoinKeys(join *Join) (EquiJoin, bool) {
	if join.Condition == nil {
		return EquiJoin{}, false
	}
	var (
		keys     EquiJoin
		residual []expression
	)
	for _, predicate := range expressions.SplitConjuncts(join.Condition) {
		left, right := keysOf(predicate, OutputSet(join.Left), OutputSet(join.Right))
		if len(left) == 0 {
			residual = append(residual, predicate)
		}
		keys.LeftKeys, keys.RightKeys = append(keys.LeftKeys, left...), append(keys.RightKeys, right...)
	}
	keys.Residual = expressions.AndAll(residual)
	return keys, len(keys.LeftKeys) > 0
}

func keysOf(predicate expression, left, right attributeSet) (leftKeys, rightKeys []expression) {
	var (
		a, b expression
		keys func(expression) []expression
	)
	switch p := predicate.(type) {
	case *expressions.EqualTo:
		a, b, keys = p.Left, p.Right, func(e expression) []expression { return []expression{e} }
		if expressions.References(a).IsEmpty() || expressions.References(b).IsEmpty() {
			return nil, nil
		}
	case *expressions.EqualNullSafe:
		a, b, keys = p.Left, p.Right, nullSafeKeys
	default:
		return nil, nil
	}
	switch readByA, readByB := expressions.References(a), expressions.References(b); {
	case readByA.SubsetOf(left) && readByB.SubsetOf(right):
		return keys(a), keys(b)
	case readByA.SubsetOf(right) && readByB.SubsetOf(left):
		return keys(b), keys(a)
	}
	return nil, nil
}

func nullSafeKeys(e expression) []expression {
	if e.DataType() == types.Null {
		return []expression{expressions.NewIsNull(e)}
	}
	zero := expressions.NewLiteral(types.Zero(e.DataType()), e.DataType())
	return []expression{expressions.NewCoalesce(e, zero), expressions.NewIsNull(e)}
}
