package optimizer

import (
	"github.com/treekit/treekit/catalyst/builtin/collections"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

var (
	constantFoldingID = treenode.NewRuleID()
	// mayHaveConstant lists what a constant can have for its leaves.
	mayHaveConstant = treenode.ContainsAny(literalPattern, treenode.PatternOf[*plans.ScalarSubquery](),
		treenode.PatternOf[*expressions.CreateArray](), treenode.PatternOf[*expressions.CreateNamedStruct](), treenode.PatternOf[function.Call](),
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
	if size, known := knownSize(e); known {
		return expressions.Lit(int32(size)), nil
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

// knownSize returns the value of a call of size on an array or a map that is built on the spot.
func knownSize(e expression) (size int, known bool) {
	if !collections.Size.Calls(e) {
		return 0, false
	}
	built := treenode.OnlyChild(e)
	if size = len(treenode.Children(built)); collections.CreateMap.Calls(built) {
		size /= 2
	}
	return size, isBuiltOfPlainValues(built)
}

// isBuiltOfPlainValues reports whether e only puts columns and literals together, so that nothing is lost
// if it is not evaluated.
func isBuiltOfPlainValues(e expression) bool {
	builds := match.Is[*expressions.CreateArray](e) || match.Is[*expressions.CreateNamedStruct](e) || collections.CreateMap.Calls(e)
	return builds && lists.Every(treenode.Children(e), func(part expression) bool {
		return match.Is[*attribute](part) || isLiteral(part) || isBuiltOfPlainValues(part)
	})
}

// isConditional reports whether e evaluates some of its children only for some rows.
func isConditional(e expression) bool {
	switch e.(type) {
	case *expressions.If, *expressions.CaseWhen, *expressions.Coalesce:
		return true
	}
	return function.Has(e, function.Conditional)
}

// ConstantPropagation uses what one conjunct says of a column in the other conjuncts.
//
//	Filter ((a = 5) AND (b > (a + 3)))  =>  Filter ((a = 5) AND (b > (5 + 3)))
var ConstantPropagation = rules.Up[logicalPlan]("ConstantPropagation",
	"Replaces a column that a filter sets equal to a constant with that constant, in the filter's other comparisons.",
	func(filter *plans.Filter) logicalPlan {
		return queryplan.MapExpressions[logicalPlan](filter, func(condition expression) expression {
			return propagateConstants(condition, true)
		})
	}, treenode.ContainingAll(literalPattern, comparisonPattern), pure())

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
	if !isEquality(e) {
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
