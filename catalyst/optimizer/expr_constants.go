package optimizer

import (
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/internal/match"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

var (
	constantFoldingID = treenode.NewRuleID()
	// mayHaveConstant lists what a constant can have for its leaves.
	mayHaveConstant = treenode.ContainsAny(literalPattern, treenode.PatternOf[*plans.ScalarSubquery](),
		treenode.PatternOf[*expressions.CurrentTime](), treenode.PatternOf[*expressions.Concat]())
)

// ConstantFolding computes once what is the same for every row.
//
//	Filter (a > (1 + 2))  =>  Filter (a > 3)
var ConstantFolding = Rule{
	Name: "ConstantFolding",
	Doc:  "Replaces each expression that reads no column with its value.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		env := expressions.EnvOf(run)
		return treenode.TryTransformDown(plan, func(operator logicalPlan) (logicalPlan, error) {
			return queryplan.TryMapExpressions(operator, func(e expression) (expression, error) {
				return foldConstants(e, env, false)
			})
		}, treenode.WithPruning(mayHaveConstant), treenode.WithRuleID(constantFoldingID), run.Option())
	},
}

// foldConstants folds the largest constant parts of e. A guarded expression is one that no row may
// ever reach, as in if(a = 0, 1 / 0, 2), so its failure is left for the row that does.
func foldConstants(e expression, env expressions.Env, guarded bool) (expression, error) {
	switch e := e.(type) {
	case *expressions.Literal, *attribute:
		return e, nil
	case *plans.ScalarSubquery:
		countBug, _ := e.MayHaveCountBug.Get()
		if countBug {
			return e, nil
		}
		if rows, known := plans.MaxRows(e.Plan); known && rows == 0 {
			return expressions.Null(e.DataType()), nil
		}
	}
	if !mayHaveConstant(treenode.PatternsOf(e)) || treenode.IsRuleIneffective(e, constantFoldingID) {
		return e, nil
	}
	if !expressions.Foldable(e) {
		childrenGuarded := guarded || isConditional(e)
		folded, err := treenode.TryMapChildren(e, func(child expression) (expression, error) {
			return foldConstants(child, env, childrenGuarded)
		})
		if folded == e && err == nil && !guarded {
			treenode.MarkRuleAsIneffective(e, constantFoldingID) // for when other rules have moved it
		}
		if err != nil || folded == e || !expressions.Foldable(folded) {
			return folded, err
		}
		e = folded
	}
	value, err := expressions.Fold(e, env)
	switch {
	case err == nil:
		return value, nil
	case guarded:
		return e, nil
	}
	return nil, err
}

// isConditional reports whether e evaluates some of its children only for some rows.
func isConditional(e expression) bool {
	switch e.(type) {
	case *expressions.If, *expressions.CaseWhen, *expressions.Coalesce:
		return true
	}
	return false
}

// ConstantPropagation uses what one conjunct says of a column in the other conjuncts.
//
//	Filter ((a = 5) AND (b > (a + 3)))  =>  Filter ((a = 5) AND (b > (5 + 3)))
var ConstantPropagation = Rule{
	Name: "ConstantPropagation",
	Doc:  "Replaces a column that a filter sets equal to a constant with that constant, in the filter's other comparisons.",
	Apply: bottomUp(func(filter *plans.Filter) logicalPlan {
		return queryplan.MapExpressions[logicalPlan](filter, func(condition expression) expression {
			return propagateConstants(condition, true)
		})
	}, withAll(literalPattern, comparisonPattern)),
}

// propagateConstants rewrites each run of ANDs in a condition. Where NULL and false differ, which is
// under NOT, only a column that cannot be NULL is known to have its constant.
func propagateConstants(condition expression, nullIsFalse bool) expression {
	switch condition.(type) {
	case *expressions.Or:
		return treenode.MapChildren(condition, func(e expression) expression { return propagateConstants(e, nullIsFalse) })
	case *expressions.Not:
		return treenode.MapChildren(condition, func(e expression) expression { return propagateConstants(e, false) })
	case *expressions.And:
		equalities := expressions.AttributeMap[expression]{}
		var visit func(expression) expression
		visit = func(e expression) expression {
			if match.Is[*expressions.And](e) {
				return treenode.MapChildren(e, visit)
			}
			if column, _ := equatedColumn(e); column != nil && (nullIsFalse || !column.IsNullable) {
				equalities[column.ID] = e
			}
			return propagateConstants(e, nullIsFalse)
		}
		return applyEqualities(visit(condition), equalities)
	}
	return condition
}

// applyEqualities substitutes the constants in every comparison but the ones that state them.
func applyEqualities(condition expression, equalities expressions.AttributeMap[expression]) expression {
	if len(equalities) == 0 {
		return condition
	}
	return treenode.TransformDown(condition, func(comparison expressions.BinaryComparison) expression {
		if column, _ := equatedColumn(comparison); column != nil && treenode.FastEquals[expression](comparison, equalities[column.ID]) {
			return comparison
		}
		return treenode.TransformDown[expression](comparison, func(column *attribute) expression {
			if _, constant := equatedColumn(equalities[column.ID]); constant != nil {
				return constant
			}
			return column
		})
	})
}

// equatedColumn takes apart an equality of a column and a literal, and returns nils for anything else.
func equatedColumn(e expression) (*attribute, *expressions.Literal) {
	if !match.Is[*expressions.EqualTo](e) && !match.Is[*expressions.EqualNullSafe](e) {
		return nil, nil
	}
	left, right := e.(expressions.BinaryComparison).Operands()
	if isLiteral(left) {
		left, right = right, left
	}
	column, isColumn := left.(*attribute)
	constant, isConstant := right.(*expressions.Literal)
	if !isColumn || !isConstant {
		return nil, nil
	}
	return column, constant
}

var reorderAssociativeID = treenode.NewRuleID()

// ReorderAssociativeOperator brings literals together, for ConstantFolding to combine.
//
//	Project [((1 + a) + (b + 2))]  =>  Project [((a + b) + (1 + 2))]
var ReorderAssociativeOperator = Rule{
	Name: "ReorderAssociativeOperator",
	Doc:  "Moves the literals of an integer sum or product to its end, and drops a lone + 0 or * 1.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		pruning := withAll(treenode.PatternOf[expressions.BinaryArithmetic](), literalPattern)
		return treenode.TryTransformDown(plan, func(operator logicalPlan) (logicalPlan, error) {
			// A grouping expression must stay whole, or the select list could not be computed from it.
			var keys *expressionSet
			if aggregate, ok := operator.(*plans.Aggregate); ok {
				keys = expressions.NewExpressionSet(aggregate.GroupingExpressions...)
			}
			return queryplan.TransformExpressionsDown(operator, func(e expressions.BinaryArithmetic) expression {
				switch e := e.(type) {
				case *expressions.Add:
					return gatherLiterals(e, expressions.NewAdd, 0, keys)
				case *expressions.Multiply:
					return gatherLiterals(e, expressions.NewMultiply, 1, keys)
				}
				return e
			}, pruning, run.Option()), nil
		}, pruning, treenode.WithRuleID(reorderAssociativeID), run.Option())
	},
}

// gatherLiterals rebuilds a run of one operator, whose neutral element is identity.
func gatherLiterals[Op expressions.BinaryArithmetic](root Op, join func(l, r expression) Op, identity int64, keys *expressionSet) expression {
	if !types.IsIntegral(root.DataType()) || !expressions.Deterministic(root) || termsOf[Op](root) != mixedTerms {
		return root
	}
	literals, others := lists.Partition(appendTerms[Op](nil, root, keys), isLiteral)
	if len(literals) == 0 {
		return root
	}
	constant := joinLeft(literals, join)
	switch {
	case len(others) == 0, identity == 1 && isInteger(constant, 0) && !expressions.Nullable(root):
		return constant
	case isInteger(constant, identity):
		return joinLeft(others, join)
	}
	return joinLeft(append(slices.Clip(others), constant), join)
}

// terms says what a run of one operator consists of. The traversal asks at each of its nodes, and would
// take quadratic time if each answer took the run apart.
type terms uint8

const (
	noLiterals   terms = iota
	onlyLiterals       // as joinLeft joins them
	mixedTerms
)

var termsCache treenode.Lazy[terms]

func termsOf[Op expressions.BinaryArithmetic](e expression) terms {
	op, ok := e.(Op)
	if !ok && isLiteral(e) {
		return onlyLiterals
	} else if !ok {
		return noLiterals
	}
	return termsCache.Get(e, func() terms {
		left, right := op.Operands()
		if kind := termsOf[Op](left); kind == termsOf[Op](right) && (kind == noLiterals || isLiteral(right)) {
			return kind
		}
		return mixedTerms
	})
}

func appendTerms[Op expressions.BinaryArithmetic](terms []expression, e expression, keys *expressionSet) []expression {
	op, ok := e.(Op)
	if !ok || keys.Contains(e) {
		return append(terms, e)
	}
	left, right := op.Operands()
	return appendTerms[Op](appendTerms[Op](terms, left, keys), right, keys)
}

// joinLeft makes a left-deep tree of a list that is not empty.
func joinLeft[Op expression](list []expression, join func(l, r expression) Op) expression {
	joined := list[0]
	for _, e := range list[1:] {
		joined = join(joined, e)
	}
	return joined
}

// isInteger reports whether e is a literal of any integral type with the value n, which is small.
func isInteger(e expression, n int64) bool {
	literal, ok := e.(*expressions.Literal)
	return ok && slices.Contains([]any{int8(n), int16(n), int32(n), n}, literal.Value)
}
