package optimizer

import (
	"slices"

	"github.com/treekit/treekit/catalyst/conf"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/internal/nested"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// EliminateOuterJoin stops padding with NULLs where a Filter drops the padded rows anyway, and removes
// a join whose optional side is not read and changes nothing by its duplicates.
//
//	Filter (x > 1)                      Filter (x > 1)
//	+- Join LeftOuter, (a = x)      =>  +- Join Inner, (a = x)
//
//	Aggregate [a], [a, max(b)]          Aggregate [a], [a, max(b)]
//	+- Join LeftOuter, (a = x)      =>  +- t
//	   :- t
//	   +- u
var EliminateOuterJoin = Rule{
	Name: "EliminateOuterJoin",
	Doc:  "Turns an outer join into an inner one, or removes it, where its padded rows make no difference.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		return treenode.TransformDown(plan, func(plan logicalPlan) logicalPlan {
			switch p := plan.(type) {
			case *plans.Filter:
				return strengthenJoin(run, p)
			case *plans.Aggregate:
				return removeJoinBelowAggregate(p)
			case *plans.Project:
				return removeJoinOnUniqueKey(p)
			}
			return plan
		}, withOuterJoin[conf.Of(run).ConstraintPropagation], run.Option()), nil
	},
}

// withOuterJoin has a rule id for each setting of constraint propagation, on which the rule depends.
var withOuterJoin = map[bool]treenode.TransformOption{
	false: treenode.Combine(pure(), treenode.ContainingAny(plans.OuterJoin)),
	true:  treenode.Combine(pure(), treenode.ContainingAny(plans.OuterJoin)),
}

func strengthenJoin(run *rules.Run, f *plans.Filter) logicalPlan {
	j, ok := f.Child.(*plans.Join)
	if !ok {
		return f
	}
	padsLeft := j.JoinType == plans.RightOuter || j.JoinType == plans.FullOuter
	padsRight := j.JoinType == plans.LeftOuter || j.JoinType == plans.FullOuter
	if !padsLeft && !padsRight {
		return f
	}
	tests := conjuncts(f.Condition)
	if conf.Of(run).ConstraintPropagation {
		tests = append(tests, Constraints(f).Slice()...)
	}
	survives := func(padded logicalPlan) bool {
		return !slices.ContainsFunc(tests, func(e expression) bool {
			return canEvaluate(e, padded) && rejectsNulls(e, expressions.EnvOf(run))
		})
	}
	padsLeft, padsRight = padsLeft && survives(j.Left), padsRight && survives(j.Right)
	c := treenode.Copy(j)
	switch {
	case padsLeft && padsRight:
		return f
	case padsLeft:
		c.JoinType = plans.RightOuter
	case padsRight:
		c.JoinType = plans.LeftOuter
	default:
		c.JoinType = plans.Inner
	}
	return treenode.WithChild(f, c)
}

// rejectsNulls reports whether a predicate is not true when every column it reads is NULL.
func rejectsNulls(e expression, env expressions.Env) bool {
	if !expressions.Deterministic(e) || plans.HasSubquery(e) {
		return false
	}
	columns := expressions.References(e).Slice()
	eval, err := expressions.Compile(e, columns, env)
	if err != nil {
		return false
	}
	result, err := eval(make(types.Row, len(columns)))
	return err == nil && result != true
}

// preservedSide returns the side of a one-sided outer join that keeps all its rows, if the operator
// above reads no other.
func preservedSide(parent, join logicalPlan) (logicalPlan, bool) {
	j, ok := join.(*plans.Join)
	if !ok || j.JoinType != plans.LeftOuter && j.JoinType != plans.RightOuter {
		return nil, false
	}
	side := j.Left
	if j.JoinType == plans.RightOuter {
		side = j.Right
	}
	return side, plans.References(parent).SubsetOf(plans.OutputSet(side))
}

func removeJoinBelowAggregate(a *plans.Aggregate) logicalPlan {
	if side, ok := preservedSide(a, a.Child); ok && ignoresDuplicates(a) {
		return treenode.WithChild(a, side)
	}
	if p, ok := a.Child.(*plans.Project); ok {
		if side, ok := preservedSide(p, p.Child); ok && expressions.AllDeterministic(p.ProjectList) && ignoresDuplicates(a) {
			return treenode.WithChild(a, treenode.WithChild(p, side))
		}
	}
	return a
}

func removeJoinOnUniqueKey(p *plans.Project) logicalPlan {
	side, ok := preservedSide(p, p.Child)
	if !ok {
		return p
	}
	j := p.Child.(*plans.Join)
	keys, ok := plans.ExtractEquiJoinKeys(j)
	if ok && (j.JoinType == plans.LeftOuter && plans.UniqueOn(j.Right, keys.RightKeys) ||
		j.JoinType == plans.RightOuter && plans.UniqueOn(j.Left, keys.LeftKeys)) {
		return treenode.WithChild(p, side)
	}
	return p
}

// OptimizeJoinCondition recognizes a null-safe equality that is spelled out, so that it can be a key.
//
//	Join Inner, ((a = x) OR (isnull(a) AND isnull(x)))  =>  Join Inner, (a <=> x)
var OptimizeJoinCondition = rules.Down[logicalPlan]("OptimizeJoinCondition",
	"Rewrites a = b OR (a IS NULL AND b IS NULL) in a join's condition as a <=> b.",
	func(j *plans.Join) logicalPlan {
		if j.Condition == nil {
			return j
		}
		c := treenode.Copy(j)
		c.Condition = nullSafeEqualities(j.Condition)
		return c
	}, treenode.Containing[*expressions.IsNull](), pure())

// nullSafeEqualities enters only ANDs and ORs. Where one side is NULL the long form is NULL and the
// short one false, which a NOT above would tell apart.
func nullSafeEqualities(e expression) expression {
	switch e := e.(type) {
	case *expressions.Or:
		for _, operands := range [][2]expression{{e.Left, e.Right}, {e.Right, e.Left}} {
			if equality, ok := operands[0].(*expressions.EqualTo); ok && bothNull(operands[1], equality) {
				return expressions.NewEqualNullSafe(equality.Left, equality.Right)
			}
		}
	case *expressions.And:
	default:
		return e
	}
	return treenode.MapChildren(e, nullSafeEqualities)
}

func bothNull(e expression, equality *expressions.EqualTo) bool {
	and, ok := e.(*expressions.And)
	if !ok {
		return false
	}
	first, firstOK := and.Left.(*expressions.IsNull)
	second, secondOK := and.Right.(*expressions.IsNull)
	return firstOK && secondOK && samePair(first.Child, second.Child, equality.Left, equality.Right)
}

// NormalizeFloatingNumbers gives floating-point keys one bit pattern for each value that SQL tells
// apart, since joins and windows compare keys as bytes. The planner does the same for grouping keys.
//
//	Join Inner, (d = e)  =>  Join Inner, (knownfloatingpointnormalized(normalizenanandzero(d)) = ...)
var NormalizeFloatingNumbers = rules.LawsDown[logicalPlan]("NormalizeFloatingNumbers",
	"Makes -0.0 match 0.0, and each NaN every other, in the keys of joins and windows.",
	match.Laws[logicalPlan](normalizePartitions, normalizeJoinKeys), pure())

func normalizePartitions(w *plans.Window) logicalPlan {
	return treenode.CopyWith(w, func(c *plans.Window) { c.PartitionSpec = lists.Map(w.PartitionSpec, nested.NormalizeFloats) })
}

func normalizeJoinKeys(j *plans.Join) logicalPlan {
	if !slices.ContainsFunc(conjuncts(j.Condition), comparesFloats) {
		return j
	}
	keys, ok := plans.ExtractEquiJoinKeys(j)
	if !ok || lists.Every(keys.LeftKeys, func(key expression) bool { return nested.NormalizeFloats(key) == key }) {
		return j
	}
	var tests []expression
	for i, left := range keys.LeftKeys {
		tests = append(tests, expressions.NewEqualTo(nested.NormalizeFloats(left), nested.NormalizeFloats(keys.RightKeys[i])))
	}
	if keys.Residual != nil {
		tests = append(tests, keys.Residual)
	}
	c := treenode.Copy(j)
	c.Condition = expressions.AndAll(tests)
	return c
}

func comparesFloats(e expression) bool {
	comparison, ok := e.(expressions.BinaryComparison)
	if !ok {
		return false
	}
	left, _ := comparison.Operands()
	return nested.HoldsFloats(left.DataType())
}
