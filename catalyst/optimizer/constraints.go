package optimizer

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// Bounds on the work for one operator. Spark has none, though each renamed column of a predicate doubles
// its variants. Knowing fewer constraints is always safe.
const (
	maxSubstitutions     = 2000 // and for a select list, substitutionsPerItem for each item
	substitutionsPerItem = 4
	maxDisjoinedBranches = 100
)

var constraintsCache treenode.Lazy[*expressionSet]

// Constraints returns predicates over the plan's columns that are true in every row it gives. For
// Filter (a = b AND a > 1) they are a = b, a > 1, b > 1, isnotnull(a) and isnotnull(b).
// The caller must not add to the set.
func Constraints(plan plans.LogicalPlan) *expressions.ExpressionSet {
	return constraintsCache.Get(plan, func() *expressionSet {
		valid := validConstraints(plan)
		output := plans.OutputSet(plan)
		known := valid.Filter(func(e expression) bool { return describes(e, output) })
		for _, e := range followFromEqualities(valid) {
			if describes(e, output) {
				known.Add(e)
			}
		}
		for _, column := range columnsNotNull(make([]expression, 0, 32), valid, plan) {
			if expressions.EveryReference(column, output.Contains) {
				known.Add(notNull(column))
			}
		}
		return known
	})
}

// deriveJoinConstraints has the Constraints of a plan's joins derived one by one, so that the run can be
// cancelled in between. To ask for those of the top of a long chain would take seconds at a stretch.
func deriveJoinConstraints(run *rules.Run, plan logicalPlan) error {
	for join := range treenode.All[*plans.Join](plan, treenode.BottomUp()) {
		if err := run.Context().Err(); err != nil {
			return err
		}
		Constraints(join)
	}
	return nil
}

// validConstraints returns what an operator itself makes true, and what it keeps true of its inputs.
// These may still mention columns that it does not give.
func validConstraints(plan logicalPlan) *expressionSet {
	switch p := plan.(type) {
	case *plans.Filter:
		own := slices.DeleteFunc(conjuncts(p.Condition), plans.HasCorrelatedSubquery)
		return Constraints(p.Child).With(own...)
	case *plans.Project:
		return throughAliases(Constraints(p.Child), p.ProjectList)
	case *plans.Aggregate:
		return throughAliases(Constraints(p.Child), withoutAggregates(p.AggregateExpressions))
	case *plans.Join:
		return joinConstraints(p)
	case *plans.Union:
		return unionConstraints(p)
	case *plans.Intersect:
		return Constraints(p.Left).With(constraintsAs(p.Right, p.Left.Output())...)
	case *plans.Except:
		return Constraints(p.Left)
	case *plans.DomainJoin:
		if p.JoinType == plans.Inner {
			return Constraints(p.Child)
		}
	}
	if plans.Has(plan, plans.KeepsValues) {
		return Constraints(treenode.OnlyChild(plan))
	}
	return nil
}

// describes reports whether a predicate says something about rows of the given columns.
func describes(e expression, columns attributeSet) bool {
	return expressions.EveryReference(e, columns.Contains) && expressions.ReadsColumns(e) && expressions.Deterministic(e)
}

// followFromEqualities returns, for each a = b, the other predicates with one in place of the other.
// A column that equals a cast of another is replaced by that cast, but not the other way round.
func followFromEqualities(known *expressionSet) []expression {
	var inferred []expression
	var index predicateIndex
	for _, e := range known.Slice() {
		equality, ok := e.(*expressions.EqualTo)
		if !ok || !isColumnOrItsCast(equality.Left) || !isColumnOrItsCast(equality.Right) {
			continue
		}
		if index == nil {
			others := slices.DeleteFunc(slices.Clone(known.Slice()), func(e expression) bool { return match.Is[*expressions.IsNotNull](e) })
			if len(others) == 1 {
				break
			}
			index = indexPredicates(others)
		}
		for _, sides := range [][2]expression{{equality.Left, equality.Right}, {equality.Right, equality.Left}} {
			column, ok := sides[0].(*attribute)
			if !ok {
				continue
			}
			for _, other := range index[column.ID] {
				if len(inferred) == maxSubstitutions {
					return inferred
				}
				if !restates(other, equality) {
					inferred = append(inferred, substitute(other, column, sides[1]))
				}
			}
		}
	}
	return inferred
}

func isColumnOrItsCast(e expression) bool {
	if cast, ok := e.(*expressions.Cast); ok {
		e = cast.Child
	}
	return match.Is[*attribute](e)
}

// restates reports whether e is the equality itself or its null-safe form.
func restates(e expression, equality *expressions.EqualTo) bool {
	if nullSafe, ok := e.(*expressions.EqualNullSafe); ok {
		return samePair(nullSafe.Left, nullSafe.Right, equality.Left, equality.Right)
	}
	return e == expression(equality)
}

// samePair reports whether a and b are x and y, in either order.
func samePair(a, b, x, y expression) bool {
	same := expressions.SemanticEquals
	return same(a, x) && same(b, y) || same(a, y) && same(b, x)
}

// predicateIndex lists, in order, the predicates that read each column.
type predicateIndex expressions.AttributeMap[[]expression]

func indexPredicates(list []expression) predicateIndex {
	index := make(predicateIndex, len(list))
	for _, e := range list {
		index.add(e)
	}
	return index
}

func (index predicateIndex) add(e expression) {
	expressions.EveryReference(e, func(column *attribute) bool {
		if list := index[column.ID]; len(list) == 0 || list[len(list)-1] != e {
			index[column.ID] = append(list, e)
		}
		return true
	})
}

// appendNotNull appends each column, or field of one, whose NULL would make e NULL.
func appendNotNull(columns []expression, e expression) []expression {
	if isColumnOrField(e) {
		return append(columns, e)
	}
	if expressions.NullIntolerant(e) {
		for child := range treenode.EachChild(e) {
			columns = appendNotNull(columns, child)
		}
	}
	return columns
}

func isColumnOrField(e expression) bool {
	if field, ok := e.(*expressions.GetStructField); ok {
		return isColumnOrField(field.Child)
	}
	return match.Is[*attribute](e)
}

// columnsNotNull appends each column whose NULL would keep a known predicate from being true, and each
// column of the plan that is declared not nullable.
func columnsNotNull(columns []expression, known *expressionSet, plan logicalPlan) []expression {
	for _, e := range known.Slice() {
		if test, ok := e.(*expressions.IsNotNull); !ok {
			columns = appendNotNull(columns, e)
		} else if !match.Is[*attribute](test.Child) {
			columns = appendNotNull(columns, test.Child)
		}
	}
	for _, column := range plan.Output() {
		if !column.IsNullable {
			columns = append(columns, column)
		}
	}
	return columns
}

var notNullCache treenode.Lazy[expression]

// notNull returns one node for each column, so that its hash and references are computed once.
func notNull(column expression) expression {
	return notNullCache.Get(column, func() expression { return treenode.SetOriginFrom(expressions.NewIsNotNull(column), column) })
}

// throughAliases adds to what is known of a select list's input what that means for its new columns.
func throughAliases(input *expressionSet, list []namedExpression) *expressionSet {
	if !slices.ContainsFunc(list, func(e namedExpression) bool { return match.Is[*expressions.Alias](e) }) {
		return input
	}
	known, index := input.Clone(), indexPredicates(input.Slice())
	budget := maxSubstitutions + substitutionsPerItem*len(list)
	learn := func(e expression) {
		if known.Add(e) {
			index.add(e)
		}
	}
	for _, item := range list {
		alias, ok := item.(*expressions.Alias)
		if !ok || !expressions.Deterministic(alias) {
			continue
		}
		column := alias.ToAttribute()
		if match.Is[*expressions.Literal](alias.Child) {
			learn(expressions.NewEqualNullSafe(column, alias.Child))
			continue
		}
		candidates := known.Slice()
		if read := expressions.References(alias.Child); !read.IsEmpty() {
			candidates = index[read.Slice()[0].ID]
		}
		candidates = candidates[:min(budget, len(candidates))]
		budget -= len(candidates)
		for _, e := range candidates {
			learn(substitute(e, alias.Child, column))
		}
		learn(expressions.NewEqualNullSafe(alias.Child, column))
	}
	return known
}

// joinConstraints keeps what is known of each side that the join never pads with NULLs. The condition
// holds only where every row has a match.
func joinConstraints(j *plans.Join) *expressionSet {
	switch {
	case plans.IsInnerLike(j.JoinType):
		return Constraints(j.Left).With(slices.Concat(Constraints(j.Right).Slice(), conjuncts(j.Condition))...)
	case j.JoinType == plans.LeftSemi:
		return Constraints(j.Left).With(conjuncts(j.Condition)...)
	case j.JoinType == plans.RightOuter:
		return Constraints(j.Right)
	case j.JoinType == plans.FullOuter:
		return nil
	}
	return Constraints(j.Left)
}

// constraintsAs returns a plan's constraints over other columns, matched by position.
func constraintsAs(plan logicalPlan, columns []*attribute) []expression {
	return lists.Map(Constraints(plan).Slice(), byPosition(plan.Output(), columns))
}

func unionConstraints(u *plans.Union) *expressionSet {
	columns := u.Children[0].Output()
	known := expressions.NewExpressionSet(constraintsAs(u.Children[0], columns)...)
	for _, branch := range u.Children[1:] {
		if known.IsEmpty() {
			break
		}
		own := expressions.NewExpressionSet(constraintsAs(branch, columns)...)
		if len(u.Children) > maxDisjoinedBranches {
			known = known.Intersect(own)
		} else {
			known = eitherOf(known, own)
		}
	}
	return known
}

// eitherOf returns what is true of a row that satisfies all of a or all of b: what they share, and for
// each column of which both say something else, the disjunction of the two.
func eitherOf(a, b *expressionSet) *expressionSet {
	either := a.Intersect(b)
	ownPredicates := func(set *expressionSet) []expression {
		return lists.Filter(set.Slice(), func(e expression) bool {
			return expressions.References(e).Len() == 1 && !either.Contains(e)
		})
	}
	onlyA := ownPredicates(a)
	fromA, fromB := indexPredicates(onlyA), indexPredicates(ownPredicates(b))
	for _, column := range expressions.References(onlyA...).Slice() {
		if other, ok := fromB[column.ID]; ok {
			either.Add(expressions.NewOr(expressions.AndAll(fromA[column.ID]), expressions.AndAll(other)))
		}
	}
	return either
}
