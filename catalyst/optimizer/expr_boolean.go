package optimizer

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

var booleanSimplificationOptions = withNewRuleID(treenode.BottomUp(),
	containingAny(treenode.PatternOf[*expressions.And](), treenode.PatternOf[*expressions.Or](), treenode.PatternOf[*expressions.Not]()))

// BooleanSimplification applies the laws of logic that hold with NULL too.
//
//	Filter ((p AND q) OR (p AND NOT (a > 1)))  =>  Filter (p AND (q OR (a <= 1)))
var BooleanSimplification = Rule{
	Name: "BooleanSimplification",
	Doc:  "Removes constants, repeats and common factors from AND and OR, and moves NOT inwards.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		operands := operandSets{}
		return queryplan.TransformAllExpressions(plan, func(e expression) expression {
			switch e := e.(type) {
			case *expressions.And:
				return conjunction.simplify(e, e.Left, e.Right, operands)
			case *expressions.Or:
				return disjunction.simplify(e, e.Left, e.Right, operands)
			case *expressions.Not:
				return simplifyNot(e)
			}
			return e
		}, booleanSimplificationOptions, run.Option()), nil
	},
}

func simplifyNot(not *expressions.Not) expression {
	switch e := not.Child.(type) {
	case *expressions.Literal:
		if value, ok := e.Value.(bool); ok {
			return expressions.Lit(!value)
		}
	case *expressions.And:
		return expressions.NewOr(expressions.NewNot(e.Left), expressions.NewNot(e.Right))
	case *expressions.Or:
		return expressions.NewAnd(expressions.NewNot(e.Left), expressions.NewNot(e.Right))
	case *expressions.Not:
		return e.Child
	case *expressions.IsNull:
		return expressions.NewIsNotNull(e.Child)
	case *expressions.IsNotNull:
		return expressions.NewIsNull(e.Child)
	case expressions.BinaryComparison:
		if isInequality(e) {
			return oppositeInequality(e)
		}
	}
	return not
}

// A connective is AND or OR, named by its neutral element. Each law below is written for AND, and
// holds for OR with the two, and true and false, exchanged.
type connective bool

const (
	conjunction connective = true
	disjunction connective = false
)

func (c connective) simplify(e, left, right expression, operands operandSets) expression {
	neutral, absorbing := bool(c), !bool(c)
	switch {
	case isTruthValue(left, neutral): // true AND b
		return right
	case isTruthValue(right, neutral):
		return left
	case isTruthValue(left, absorbing), isTruthValue(right, absorbing): // false AND b
		return expressions.Lit(absorbing)
	case negates(left, right): // a AND NOT a
		return expressions.NewIf(expressions.NewIsNull(left), unknown(), expressions.Lit(absorbing))
	case negates(right, left):
		return expressions.NewIf(expressions.NewIsNull(right), unknown(), expressions.Lit(absorbing))
	case expressions.SemanticEquals(left, right): // a AND a
		return left
	}
	if rest := c.withoutNegation(left, right); rest != nil { // a AND (NOT a OR b)
		return c.join(left, rest)
	}
	if rest := c.withoutNegation(right, left); rest != nil {
		return c.join(rest, right)
	}
	if factored := c.factor(left, right); factored != nil {
		return factored
	}
	if operands.repeatIn(c, e, left, right) { // (a AND b) AND (a AND c)
		return c.balanced(expressions.NewExpressionSet(c.split(e)...).Slice())
	}
	return e
}

// withoutNegation returns b if other is NOT a OR b, and a cannot be NULL. Otherwise it returns nil.
func (c connective) withoutNegation(a, other expression) expression {
	switch x, y, ok := (!c).match(other); {
	case !ok || expressions.Nullable(a):
		return nil
	case negates(a, x):
		return y
	case negates(a, y):
		return x
	}
	return nil
}

// factor turns (a OR b) AND (a OR c) into a OR (b AND c). It returns nil if the sides share nothing.
func (c connective) factor(left, right expression) expression {
	dual := !c
	lefts, rights := dual.split(left), dual.split(right)
	if !slices.ContainsFunc(lefts, among(rights)) {
		return nil
	}
	common, onlyLeft := lists.Partition(lefts, among(rights))
	if _, onlyRight := lists.Partition(rights, among(common)); len(onlyLeft) > 0 && len(onlyRight) > 0 {
		common = append(common, c.join(expressions.JoinLeft(onlyLeft, dual.join), expressions.JoinLeft(onlyRight, dual.join)))
	}
	return expressions.JoinLeft(common, dual.join)
}

func among(list []expression) func(expression) bool {
	return func(e expression) bool {
		return slices.ContainsFunc(list, func(member expression) bool { return expressions.SemanticEquals(e, member) })
	}
}

func (c connective) match(e expression) (left, right expression, ok bool) {
	switch e := e.(type) {
	case *expressions.And:
		return e.Left, e.Right, c == conjunction
	case *expressions.Or:
		return e.Left, e.Right, c == disjunction
	}
	return nil, nil, false
}

func (c connective) join(left, right expression) expression {
	if c == conjunction {
		return expressions.NewAnd(left, right)
	}
	return expressions.NewOr(left, right)
}

// appendOperands appends the operands of a run of the connective, from the left.
func (c connective) appendOperands(list []expression, e expression) []expression {
	if left, right, ok := c.match(e); ok {
		return c.appendOperands(c.appendOperands(list, left), right)
	}
	return append(list, e)
}

// split is small enough to be inlined, which keeps a short run on the caller's stack.
func (c connective) split(e expression) []expression {
	return c.appendOperands(make([]expression, 0, shortRun), e)
}

// balanced joins neighbours in pairs, and then the pairs, which keeps a long list shallow.
func (c connective) balanced(list []expression) expression {
	for len(list) > 1 {
		var pairs []expression
		for pair := range slices.Chunk(list, 2) {
			pairs = append(pairs, expressions.JoinLeft(pair, c.join))
		}
		list = pairs
	}
	return list[0]
}

// operandSets keeps the operands of each long run of ANDs or ORs that was found free of repeats. The node
// above takes the set over and adds to it, so that a long run takes linear time.
type operandSets map[expression]*expressionSet

const shortRun = 16

// repeatIn reports whether an operand occurs twice in e, which joins left and right.
func (sets operandSets) repeatIn(c connective, e, left, right expression) bool {
	if sets[left] == nil && sets[right] == nil {
		// Neither side has a repeat of its own by now, and a short run is not worth its hashes.
		if lefts, rights := c.split(left), c.split(right); len(lefts)+len(rights) <= shortRun {
			return slices.ContainsFunc(rights, among(lefts))
		}
	}
	if sets[right].Len() > sets[left].Len() {
		left, right = right, left
	}
	set, missing := sets[left], right
	delete(sets, left)
	if _, _, sameRun := c.match(left); !sameRun || set == nil {
		set, missing = &expressionSet{}, e
	}
	if !lists.Every(c.split(missing), set.Add) {
		return true
	}
	sets[e] = set
	return false
}

// negates reports whether b is NOT a.
func negates(a, b expression) bool {
	if not, ok := b.(*expressions.Not); ok {
		return expressions.SemanticEquals(a, not.Child)
	}
	if !isInequality(a) || !isInequality(b) {
		return false
	}
	left, right := a.(expressions.BinaryComparison).Operands()
	otherLeft, otherRight := b.(expressions.BinaryComparison).Operands()
	return samePair(left, right, otherLeft, otherRight) && expressions.SemanticEquals(oppositeInequality(a.(expressions.BinaryComparison)), b)
}

func isTruthValue(e expression, value bool) bool {
	literal, ok := e.(*expressions.Literal)
	return ok && literal.Value == value
}
