package optimizer

import (
	"context"
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// RewriteDistinctAggregates handles DISTINCT over several different arguments, which one grouping
// cannot deduplicate. Each row is copied once for each group of calls that share their arguments, with
// NULL in the columns of the others and the group's number in gid. Calls without DISTINCT are group 0.
// A first Aggregate drops the duplicates, and a second gives each call the rows of its own group.
//
//	Aggregate [k], [count(DISTINCT a), count(DISTINCT b), sum(c)]
//	+- t
//	=>
//	Aggregate [k], [count(a) FILTER (gid = 1), count(b) FILTER (gid = 2), first(s) FILTER (gid = 0)]
//	+- Aggregate [k, a, b, gid], [k, a, b, gid, sum(c) AS s]
//	   +- Expand [[k, null, null, 0, c], [k, a, null, 1, null], [k, null, b, 2, null]], [k, a, b, gid, c]
//	      +- t
var RewriteDistinctAggregates = Rule{
	Name: "RewriteDistinctAggregates",
	Doc:  "Rewrites DISTINCT over several different arguments as two aggregates over copies of each row.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		return treenode.TryTransformUp(plan, func(a *plans.Aggregate) (logicalPlan, error) {
			return rewriteDistinctAggregates(run.Context(), a)
		}, run.Option())
	},
}

type aggregateCall = *expressions.AggregateExpression

func rewriteDistinctAggregates(ctx context.Context, a *plans.Aggregate) (logicalPlan, error) {
	distinct, regular := lists.Partition(aggregateCalls(a), func(call aggregateCall) bool { return call.Distinct })
	groups := groupByArguments(distinct)
	if len(groups) <= 1 && !slices.ContainsFunc(distinct, func(call aggregateCall) bool { return defeatsPlanner(call, a) }) {
		return a, nil
	}
	x := expansion{gid: expressions.NewAttribute("gid", types.Integer, false), finals: map[aggregateCall]expression{}}
	for i, group := range groups {
		x.addDistinctGroup(i+1, group)
	}
	for _, call := range regular {
		x.addRegularCall(call)
	}
	keys := lists.Map(a.GroupingExpressions, columnFor)
	first := slices.Concat(keys, x.arguments.columns, []*attribute{x.gid})
	expand := &plans.Expand{Attributes: slices.Concat(first, x.filters.columns, x.inputs.columns), Child: a.Child}
	for gid := range len(groups) + 1 {
		if err := ctx.Err(); err != nil { // The projections grow with the square of the groups.
			return nil, err
		}
		if gid > 0 || len(regular) > 0 {
			expand.Projections = append(expand.Projections, slices.Concat(
				a.GroupingExpressions, x.arguments.row(gid), []expression{expressions.Lit(gid)}, x.filters.row(gid), x.inputs.row(gid)))
		}
	}
	deduplicated := groupBy(first, slices.Concat(expressions.Named(first), x.passed, x.partials), expand)
	return groupBy(keys, x.finalResults(a, keys), deduplicated), nil
}

// defeatsPlanner reports whether a call needs the rewrite even as the only DISTINCT group. The planner
// would group by its arguments, which loses a FILTER's columns, and makes a row from no input if they
// are constants.
func defeatsPlanner(call aggregateCall, a *plans.Aggregate) bool {
	return call.Filter != nil || len(a.GroupingExpressions) == 0 && len(call.VaryingArguments()) == 0
}

// distinctGroup is the calls that deduplicate the same arguments.
type distinctGroup struct {
	arguments *expressionSet
	calls     []aggregateCall
}

func groupByArguments(calls []aggregateCall) []*distinctGroup {
	var (
		groups []*distinctGroup
		seen   expressions.ExpressionSet // the arguments of all groups so far
	)
	for _, call := range calls {
		arguments := expressions.NewExpressionSet(call.VaryingArguments()...)
		if all := treenode.Children[expression](call.Function); arguments.IsEmpty() && len(all) > 0 {
			arguments.Add(all[0])
		}
		i := -1
		if arguments.SubsetOf(&seen) {
			i = slices.IndexFunc(groups, func(g *distinctGroup) bool {
				return g.arguments.Len() == arguments.Len() && arguments.SubsetOf(g.arguments)
			})
		}
		if i < 0 {
			i, groups = len(groups), append(groups, &distinctGroup{arguments: arguments})
			for _, argument := range arguments.Slice() {
				seen.Add(argument)
			}
		}
		groups[i].calls = append(groups[i].calls, call)
	}
	return groups
}

// expansion collects the parts of the rewritten plan.
type expansion struct {
	gid *attribute
	// The columns of the Expand: the arguments and the filters of DISTINCT calls, and all that the
	// other calls read.
	arguments, filters, inputs expandedColumns
	// What the first Aggregate computes: whether any duplicate passed a filter, and the other calls.
	passed, partials []namedExpression
	// finals holds what stands for each call in the second Aggregate.
	finals map[aggregateCall]expression
}

func (x *expansion) inGroup(gid int) expression {
	return expressions.NewEqualTo(x.gid, expressions.Lit(gid))
}

func (x *expansion) addDistinctGroup(gid int, group *distinctGroup) {
	for _, argument := range group.arguments.Slice() {
		x.arguments.use(argument, gid)
	}
	for _, call := range group.calls {
		final := x.arguments.reading(call, gid)
		final.Distinct, final.Filter = false, x.inGroup(gid)
		if call.Filter != nil {
			final.Filter = expressions.NewAnd(final.Filter, x.anyPassed(call.Filter, gid))
		}
		x.finals[call] = final
	}
}

// anyPassed returns the column that says whether any duplicate passed a filter. Equal filters share one.
func (x *expansion) anyPassed(filter expression, gid int) *attribute {
	test := x.filters.use(filter, gid)
	i := slices.Index(x.filters.columns, test)
	if i == len(x.passed) {
		x.passed = append(x.passed, expressions.NewAlias(expressions.NewAggregateExpression(expressions.NewMax(test)), test.Name))
	}
	return x.passed[i].ToAttribute()
}

// addRegularCall computes a call in the first Aggregate, where group 0 has one row for each key, and
// picks that row in the second.
func (x *expansion) addRegularCall(call aggregateCall) {
	partial := x.inputs.reading(call, 0)
	if call.Filter != nil {
		partial.Filter = treenode.TransformUp(call.Filter, func(a *attribute) expression { return x.inputs.use(a, 0) })
	}
	result := expressions.NewAlias(partial, expressions.SQL(call))
	x.partials = append(x.partials, result)
	pick := firstOf(result.ToAttribute(), true)
	pick.Filter = x.inGroup(0)
	x.finals[call] = pick
	if empty, ok := resultOfNoRows(call.Function); ok && !expressions.IsNullLiteral(empty) {
		x.finals[call] = expressions.NewCoalesce(pick, empty)
	}
}

func (x *expansion) finalResults(a *plans.Aggregate, keys []*attribute) []namedExpression {
	var columns expressions.ExpressionMap[expression]
	for i, key := range a.GroupingExpressions {
		if !expressions.Foldable(key) {
			columns.Add(key, keys[i])
		}
	}
	return lists.Map(a.AggregateExpressions, func(result namedExpression) namedExpression {
		return replaceOutermost(result, func(e expression) (expression, bool) {
			if call, ok := e.(aggregateCall); ok {
				return x.finals[call], true
			}
			return columns.Get(e)
		}).(namedExpression)
	})
}

// columnFor returns the column in which the Expand passes a grouping key on.
func columnFor(key expression) *attribute {
	if named, ok := key.(namedExpression); ok {
		return named.ToAttribute()
	}
	return expressions.NewAttribute(expressions.SQL(key), key.DataType(), expressions.Nullable(key))
}

// expandedColumns are columns of an Expand, each of which has its value in some groups and else NULL.
type expandedColumns struct {
	columns []*attribute
	// All groups share a column's one NULL, since there may be as many groups as columns.
	values, nulls []expression
	positions     expressions.ExpressionMap[int]
	// inGroup has, for each group, the positions of the columns that have their values.
	inGroup map[int][]int
}

// add returns a new column that has the value in the given group.
func (c *expandedColumns) add(value expression, gid int) *attribute {
	if c.inGroup == nil {
		c.inGroup = map[int][]int{}
	}
	column := expressions.NewAttribute(expressions.SQL(value), value.DataType(), true)
	c.positions.Add(value, len(c.columns))
	c.inGroup[gid] = append(c.inGroup[gid], len(c.columns))
	c.columns, c.values = append(c.columns, column), append(c.values, value)
	c.nulls = append(c.nulls, treenode.SetOriginFrom(expressions.Null(value.DataType()), value))
	return column
}

// use is add, but shares the column that has the value already.
func (c *expandedColumns) use(value expression, gid int) *attribute {
	i, ok := c.positions.Get(value)
	if !ok {
		return c.add(value, gid)
	}
	c.inGroup[gid] = append(c.inGroup[gid], i)
	return c.columns[i]
}

// reading returns a copy of a call that takes its arguments, but for constants, from these columns.
func (c *expandedColumns) reading(call aggregateCall, gid int) aggregateCall {
	return call.MapArguments(func(argument expression) expression {
		if expressions.Foldable(argument) {
			return argument
		}
		return c.use(argument, gid)
	})
}

// row returns the values of the columns in one group.
func (c *expandedColumns) row(gid int) []expression {
	row := slices.Clone(c.nulls)
	for _, i := range c.inGroup[gid] {
		row[i] = c.values[i]
	}
	return row
}
