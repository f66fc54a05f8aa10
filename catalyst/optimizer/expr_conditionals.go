package optimizer

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// SimplifyConditionals removes the choices that are no choice.
//
//	Project [if (true) a else b, CASE WHEN false THEN 1 WHEN p THEN 2 END]  =>  Project [a, CASE WHEN p THEN 2 END]
var SimplifyConditionals = rules.LawsUp[logicalPlan]("SimplifyConditionals",
	"Removes the branches of IF and CASE that are never taken, and a choice between equal values.",
	match.Laws[expression](simplifyIf, simplifyCase), pure())

func simplifyIf(e *expressions.If) expression {
	condition := e.Predicate
	switch {
	case expressions.IsTrue(condition):
		return e.Then
	case neverTrue(condition):
		return e.Else
	case areOppositeTruths(e.Then, e.Else):
		return truthOf(condition, expressions.IsTrue(e.Then))
	case expressions.Deterministic(condition) && expressions.SemanticEquals(e.Then, e.Else):
		return e.Then
	case expressions.Nullable(condition):
		return e
	case expressions.IsNullLiteral(e.Then) && expressions.IsFalse(e.Else):
		return expressions.NewAnd(condition, e.Then)
	case expressions.IsNullLiteral(e.Then) && expressions.IsTrue(e.Else):
		return expressions.NewOr(expressions.NewNot(condition), e.Then)
	case expressions.IsFalse(e.Then) && expressions.IsNullLiteral(e.Else):
		return expressions.NewAnd(expressions.NewNot(condition), e.Else)
	case expressions.IsTrue(e.Then) && expressions.IsNullLiteral(e.Else):
		return expressions.NewOr(condition, e.Else)
	}
	return e
}

func simplifyCase(e *expressions.CaseWhen) expression {
	branches, fallback := e.Branches, elseOf(e)
	isDead := func(b expressions.Branch) bool { return neverTrue(b.When) }
	certain := slices.IndexFunc(branches, func(b expressions.Branch) bool { return expressions.IsTrue(b.When) })
	switch {
	case len(branches) == 1 && areOppositeTruths(branches[0].Then, fallback):
		return truthOf(branches[0].When, expressions.IsTrue(branches[0].Then))
	case lists.Every(branches, isDead):
		return fallback
	case slices.ContainsFunc(branches, isDead):
		return withBranches(e, slices.DeleteFunc(slices.Clone(branches), isDead), e.Else)
	case certain == 0:
		return branches[0].Then
	case certain > 0:
		return withBranches(e, branches[:certain+1], nil)
	case lists.Every(branches, func(b expressions.Branch) bool { return expressions.SemanticEquals(b.Then, fallback) }):
		// A nondeterministic condition must still be evaluated, and so must those that guard it.
		for len(branches) > 0 && expressions.Deterministic(branches[len(branches)-1].When) {
			branches = branches[:len(branches)-1]
		}
		if len(branches) == 0 {
			return fallback
		}
	}
	if expressions.IsNullLiteral(fallback) {
		return withBranches(e, branches, nil)
	}
	return withBranches(e, branches, e.Else)
}

func neverTrue(e expression) bool { return expressions.IsFalse(e) || expressions.IsNullLiteral(e) }

func areOppositeTruths(a, b expression) bool {
	return expressions.IsTrue(a) && expressions.IsFalse(b) || expressions.IsFalse(a) && expressions.IsTrue(b)
}

// truthOf returns condition IS TRUE or, if wanted is false, condition IS NOT TRUE.
func truthOf(condition expression, wanted bool) expression {
	if expressions.Nullable(condition) {
		condition = expressions.NewEqualNullSafe(condition, expressions.Lit(true))
	}
	if wanted {
		return condition
	}
	return expressions.NewNot(condition)
}

// elseOf returns the value of a CASE when no branch is taken.
func elseOf(e *expressions.CaseWhen) expression {
	if e.Else == nil {
		return expressions.Null(e.DataType())
	}
	return e.Else
}

func withBranches(e *expressions.CaseWhen, branches []expressions.Branch, fallback expression) expression {
	changed := treenode.Copy(e)
	changed.Branches, changed.Else = branches, fallback
	return changed
}

// PushFoldableIntoBranches gives ConstantFolding constants to work on.
//
//	Filter (if (p) 1 else 2 = 1)  =>  Filter if (p) (1 = 1) else (2 = 1)
var PushFoldableIntoBranches = rules.Up[logicalPlan]("PushFoldableIntoBranches",
	"Moves an operation into the branches of an IF or CASE, where it leaves all but one of them constant.",
	func(operation expression) expression {
		if !entersBranches(operation) {
			return operation
		}
		operands := treenode.Children(operation)
		at := slices.IndexFunc(operands, func(e expression) bool { return match.Is[*expressions.If](e) || match.Is[*expressions.CaseWhen](e) })
		if len(operands) == 2 && at == 0 && !expressions.Foldable(operands[1]) {
			at = 1
		}
		if at < 0 || len(operands) == 2 && !expressions.Foldable(operands[1-at]) || !mostlyConstantBranches(operands[at]) {
			return operation
		}
		return mapOutcomes(operands[at], func(outcome expression) expression {
			position := -1
			return treenode.MapChildren(operation, func(operand expression) expression {
				if position++; position == at {
					return outcome
				}
				return operand
			})
		})
	}, treenode.ContainingAny(ifPattern, casePattern), pure())

// entersBranches lists the functions of one or two arguments that Spark moves.
func entersBranches(e expression) bool {
	switch e.(type) {
	case *expressions.IsNull, *expressions.IsNotNull, *expressions.Cast, *expressions.GetStructField,
		expressions.BinaryComparison, expressions.BinaryArithmetic,
		expressions.StringPredicate:
		return true
	}
	return function.Has(e, function.EntersBranches)
}

// mostlyConstantBranches reports whether e is an IF or a CASE with at most one outcome that is no constant.
func mostlyConstantBranches(e expression) bool {
	var outcomes []expression
	switch e := e.(type) {
	case *expressions.If:
		outcomes = []expression{e.Then, e.Else}
	case *expressions.CaseWhen:
		outcomes = append(lists.Map(e.Branches, func(b expressions.Branch) expression { return b.Then }), elseOf(e))
	default:
		return false
	}
	return len(slices.DeleteFunc(outcomes, expressions.Foldable)) <= 1
}

// mapOutcomes applies f to each value that an IF or a CASE can give.
func mapOutcomes(choice expression, f func(expression) expression) expression {
	if e, ok := choice.(*expressions.If); ok {
		return expressions.NewIf(e.Predicate, f(e.Then), f(e.Else))
	}
	e := choice.(*expressions.CaseWhen)
	return withBranches(e, lists.Map(e.Branches, func(b expressions.Branch) expressions.Branch {
		return expressions.Branch{When: b.When, Then: f(b.Then)}
	}), f(elseOf(e)))
}
