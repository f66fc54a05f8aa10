package optimizer

import "github.com/treekit/treekit/catalyst/rules"

// batches lists the rules in Spark's order. The batches and rules that serve only Datasets, Python,
// streams, partitioned tables or cost-based optimization are left out. optimize runs all of them.
func batches(fixedPoint rules.Strategy, extra []Rule, optimize applyFunc) []Batch {
	repeat := func(name string, list ...Rule) Batch {
		return Batch{Name: name, Strategy: fixedPoint, Rules: list, AllowUndo: true}
	}
	once := func(name string, list ...Rule) Batch { return Batch{Name: name, Rules: list} }
	// A second run of these could find more to do.
	onePass := func(name string, list ...Rule) Batch { return Batch{Name: name, Rules: list, NotIdempotent: true} }

	return []Batch{
		onePass("Finish Analysis", finishAnalysisRules...),
		repeat("Rewrite With expression", RewriteWithExpression),
		once("Eliminate Distinct", EliminateDistinct),
		once("Inline CTE", InlineCTE),
		repeat("Union", RemoveNoopOperators, CombineUnions, RemoveNoopUnion),
		repeat("LocalRelation early", ConvertToLocalRelation, PropagateEmptyRelation, UpdateAttributeNullability),
		once("Pullup Correlated Expressions", OptimizeOneRowRelationSubquery, PullupCorrelatedPredicates),
		onePass("Subquery", OptimizeSubqueries(optimize), OptimizeOneRowRelationSubquery),
		repeat("Replace Operators",
			RewriteExceptAll,
			RewriteIntersectAll,
			ReplaceIntersectWithSemiJoin,
			ReplaceExceptWithFilter,
			ReplaceExceptWithAntiJoin,
			ReplaceDistinctWithAggregate,
		),
		repeat("Aggregate", RemoveLiteralFromGroupExpressions, RemoveRepetitionFromGroupExpressions),
		repeat("Operator Optimization before Inferring Filters", operatorRules...),
		onePass("Infer Filters", InferFiltersFromConstraints),
		repeat("Operator Optimization after Inferring Filters", operatorRules...),
		repeat("Push extra predicate through join", PushExtraPredicateThroughJoin, PushDownPredicates),
		once("Clean Up Temporary CTE Info", CleanUpTempCTEInfo),
		once("Update CTE Relation Stats", UpdateCTERelationStats),
		onePass("Eliminate Sorts", EliminateSorts, RemoveRedundantSorts),
		repeat("Decimal Optimizations", DecimalAggregates),
		once("Distinct Aggregate Rewrite", RewriteDistinctAggregates),
		repeat("LocalRelation", ConvertToLocalRelation, PropagateEmptyRelation, UpdateAttributeNullability),
		repeat("Optimize One Row Plan", OptimizeOneRowPlan),
		onePass("RewriteSubquery",
			RewritePredicateSubquery,
			PushPredicateThroughJoin,
			LimitPushDown,
			ColumnPruning,
			CollapseProject,
			RemoveRedundantAliases,
			RemoveNoopOperators,
		),
		once("NormalizeFloatingNumbers", NormalizeFloatingNumbers),
		once("MergeScalarSubqueries",
			MergeScalarSubqueries,
			RewriteDistinctAggregates,
		),
		// The next three are named for work that is not done here, but their other rules shape every plan.
		repeat("Pushdown Filters from PartitionPruning", PushDownPredicates),
		onePass("Cleanup filters that cannot be pushed down",
			BooleanSimplification,
			PruneFilters,
		),
		onePass("Extract Python UDFs",
			ColumnPruning,
			LimitPushDown,
			PushPredicateThroughNonJoin,
			PushProjectionThroughLimitAndOffset,
			RemoveNoopOperators,
		),
		onePass("Infer window group limit",
			InferWindowGroupLimit,
			LimitPushDown,
			LimitPushDownThroughWindow,
			ConstantFolding,
			EliminateLimits,
		),
		repeat("User Provided Optimizers", extra...),
		once("Replace CTE with Repartition", ReplaceCTERefWithRepartition),
	}
}

var finishAnalysisRules = finishAnalysis(
	EliminateResolvedHint,
	EliminateSubqueryAliases,
	EliminateView,
	ReplaceExpressions,
	RewriteNonCorrelatedExists,
	PullOutGroupingExpressions,
	ComputeCurrentTime,
	SpecialDatetimeValues,
)

var operatorRules = []Rule{
	// Move operators down.
	PushProjectionThroughUnion,
	PushProjectionThroughLimitAndOffset,
	ReorderJoin,
	EliminateOuterJoin,
	PushDownPredicates,
	PushDownLeftSemiAntiJoin,
	PushLeftSemiLeftAntiThroughJoin,
	OptimizeJoinCondition,
	LimitPushDown,
	LimitPushDownThroughWindow,
	ColumnPruning,

	// Merge neighbours.
	CollapseRepartition,
	CollapseProject,
	OptimizeWindowFunctions,
	CollapseWindow,
	EliminateOffsets,
	EliminateLimits,
	CombineUnions,

	// Fold constants, and remove what does nothing.
	OptimizeRepartition,
	EliminateWindowPartitions,
	TransposeWindow,
	NullPropagation,
	RewriteNonCorrelatedExists,
	NullDownPropagation,
	ConstantPropagation,
	FoldablePropagation,
	OptimizeIn,
	OptimizeRand,
	ConstantFolding,
	EliminateAggregateFilter,
	ReorderAssociativeOperator,
	LikeSimplification,
	BooleanSimplification,
	SimplifyConditionals,
	PushFoldableIntoBranches,
	SimplifyBinaryComparison,
	ReplaceNullWithFalseInPredicate,
	PruneFilters,
	SimplifyCasts,
	SimplifyCaseConversionExpressions,
	SimplifyDateTimeConversions,
	RewriteCorrelatedScalarSubquery,
	RemoveRedundantAliases,
	RemoveRedundantAggregates,
	UnwrapCastInBinaryComparison,
	RemoveNoopOperators,
	SimplifyExtractValueOps,
	CombineConcats,
	PushdownPredicatesAndPruneColumnsForCTEDef,
}

// requiredRules remove operators and expressions that the planner does not take, or that would give
// wrong rows as they stand. So do the finishAnalysisRules.
var requiredRules = []string{
	"RewriteDistinctAggregates",
	"ReplaceIntersectWithSemiJoin",
	"ReplaceExceptWithFilter",
	"ReplaceExceptWithAntiJoin",
	"RewriteExceptAll",
	"RewriteIntersectAll",
	"ReplaceDistinctWithAggregate",
	"PullupCorrelatedPredicates",
	"OptimizeSubqueries",
	"RewriteCorrelatedScalarSubquery",
	"RewritePredicateSubquery",
	"NormalizeFloatingNumbers",
	"ReplaceCTERefWithRepartition",
}
