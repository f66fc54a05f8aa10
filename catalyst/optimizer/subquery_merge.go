package optimizer

import (
	"maps"
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/function"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// MergeScalarSubqueries computes in one pass the scalar subqueries that read the same rows. Their
// values become the fields of one struct, and the planner runs the subquery that gives it only once.
//
//	Project [scalar-subquery#1 [], scalar-subquery#2 []]          WithCTE
//	:  :- Aggregate [min(x)]                                      :- CTERelationDef 1, true
//	:  :  +- u                                                    :  +- Project [named_struct(...) AS mergedValue]
//	:  +- Aggregate [max(x)]                                =>    :     +- Aggregate [min(x), max(x)]
//	:     +- u                                                    :        +- u
//	+- t                                                          +- Project [scalar-subquery#1 [].min(x), ...]
//	                                                                 :  :- CTERelationRef 1 ...
var MergeScalarSubqueries = Rule{
	Name: "MergeScalarSubqueries",
	Doc:  "Combines scalar subqueries that read the same rows into one that gives all of their values.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		if match.Is[*plans.SubqueryRoot](plan) || match.Is[*plans.WithCTE](plan) || !treenode.Contains[*plans.ScalarSubquery](plan) {
			return plan, nil
		}
		m := subqueryMerger{run: run, groups: map[uint64][]*subqueryGroup{}}
		plan = transformAllWithSubqueries(run, transformAllWithSubqueries(run, plan, m.add), m.restore)
		if len(m.definitions) == 0 {
			return plan, nil
		}
		return &plans.WithCTE{CTEDefs: m.definitions, Plan: plan}, nil
	},
}

// transformAllWithSubqueries rewrites each expression of type N, from the innermost subqueries out.
func transformAllWithSubqueries[N any](run *rules.Run, plan logicalPlan, rewrite func(N) expression) logicalPlan {
	return treenode.TransformUp(plan, func(operator logicalPlan) logicalPlan {
		return queryplan.TransformExpressionsUp(operator, rewrite, run.Option())
	}, withSubqueries, treenode.Containing[N](), run.Option())
}

// A subqueryGroup is one plan that gives the values of one or more subqueries.
type subqueryGroup struct {
	plan   logicalPlan
	values []*attribute
	// merged is false as long as all members are the same subquery.
	merged bool
	// source is what the members read, once the group is complete.
	source logicalPlan
}

// isUsedBy reports whether a plan holds a member of the group, at any depth. Merged into the group, such
// a plan would need its own result.
func (g *subqueryGroup) isUsedBy(plan logicalPlan) bool {
	for member := range queryplan.AllExpressions[expression, *groupMember](plan, withSubqueries) {
		if member.group == g || g.isUsedBy(member.group.plan) {
			return true
		}
	}
	return false
}

func (g *subqueryGroup) asStruct() logicalPlan {
	fields := &expressions.CreateNamedStruct{Names: lists.Map(g.values, (*attribute).ColumnName), Values: expressions.List(g.values)}
	return plans.NewProject([]namedExpression{expressions.NewAlias(fields, "mergedValue")}, g.plan)
}

// A groupMember holds the place of a subquery until its group is complete.
type groupMember struct {
	expressions.Node
	group    *subqueryGroup        `product:"-"`
	original *plans.ScalarSubquery `product:"-"`
	// column is the member's value among the group's.
	column expressions.ExprID
}

func (m *groupMember) DataType() types.DataType { return m.original.DataType() }

func (*groupMember) Nullable() bool { return true }

type subqueryMerger struct {
	run *rules.Run
	// groups are listed under the rowsHash of their plans.
	groups map[uint64][]*subqueryGroup
	// definitions has each merged group after those that it reads.
	definitions []*plans.CTERelationDef
}

// add puts a subquery into the first group that can take it.
func (m *subqueryMerger) add(s *plans.ScalarSubquery) expression {
	if s.IsCorrelated() || !s.Deterministic() {
		return s
	}
	value, hash := s.Plan.Output()[0], rowsHash(s.Plan)
	for _, group := range m.groups[hash] {
		if plan, columns, ok := mergePlans(s.Plan, group.plan); ok && !group.isUsedBy(s.Plan) {
			group.merged = group.merged || !plans.SameResult(s.Plan, group.plan)
			group.plan, value = plan, columns[value.ID]
			if !slices.ContainsFunc(group.values, func(a *attribute) bool { return a.ID == value.ID }) {
				group.values = append(group.values, value)
			}
			return &groupMember{group: group, original: s, column: value.ID}
		}
	}
	group := &subqueryGroup{plan: s.Plan, values: []*attribute{value}}
	m.groups[hash] = append(m.groups[hash], group)
	return &groupMember{group: group, original: s, column: value.ID}
}

// restore turns a member back into a subquery, now over its group's plan.
func (m *subqueryMerger) restore(member *groupMember) expression {
	group := member.group
	if group.source == nil {
		group.plan = transformAllWithSubqueries(m.run, group.plan, m.restore)
		if group.source = group.plan; group.merged {
			definition := plans.NewCTERelationDef(group.asStruct())
			definition.UnderSubquery = true
			m.definitions, group.source = append(m.definitions, definition), definition.NewRef()
		}
	}
	subquery := plans.WithPlan(member.original, group.source)
	if !group.merged {
		return subquery
	}
	return expressions.NewGetStructField(subquery, slices.IndexFunc(group.values, func(a *attribute) bool { return a.ID == member.column }))
}

// mergePlans extends the known plan to give the columns of the added one too, and says where they are.
// It can if the two differ only in what they select.
func mergePlans(added, known logicalPlan) (merged logicalPlan, columns plans.Renames, ok bool) {
	if len(added.Output()) == len(known.Output()) && plans.SameResult(added, known) {
		return known, expressions.ZipAttributes(added.Output(), known.Output()), true
	}
	if match.Is[*plans.Project](added) || match.Is[*plans.Project](known) {
		addedList, addedInput := asProjection(added)
		knownList, knownInput := asProjection(known)
		input, columns, ok := mergePlans(addedInput, knownInput)
		if !ok {
			return nil, nil, false
		}
		list, columns := mergeSelectLists(addedList, knownList, columns)
		return plans.NewProject(list, input), columns, true
	}
	if !areMergeable(added, known) {
		return nil, nil, false
	}

	columns = plans.Renames{}
	inputs := treenode.Children(added)
	merged = treenode.MapChildren(known, func(knownInput logicalPlan) logicalPlan {
		input, inputColumns, inputOK := mergePlans(inputs[0], knownInput)
		if !inputOK {
			return knownInput
		}
		inputs = inputs[1:]
		maps.Copy(columns, inputColumns)
		return input
	})
	if len(inputs) > 0 || !slices.EqualFunc(rowCriteria(plans.RewriteAttributes(added, columns)), rowCriteria(known), expressions.SemanticEquals) {
		return nil, nil, false
	}
	if a, ok := merged.(*plans.Aggregate); ok {
		a = treenode.Copy(a)
		a.AggregateExpressions, columns = mergeSelectLists(selectList(added), a.AggregateExpressions, columns)
		merged = a
	}
	return merged, columns, true
}

// rowsHash is the same for any two plans that mergePlans can merge. It covers what they read and the
// literals by which they choose rows.
func rowsHash(plan logicalPlan) (hash uint64) {
	switch p := plan.(type) {
	case *plans.Project:
		return rowsHash(p.Child)
	case *plans.Filter, *plans.Join, *plans.Aggregate:
		for _, input := range treenode.Children(plan) {
			hash = 31*hash + rowsHash(input)
		}
		for _, e := range rowCriteria(plan) {
			for literal := range treenode.All[*expressions.Literal](e) {
				hash += expressions.SemanticHash(literal)
			}
		}
		return hash
	}
	return plans.SemanticHash(plan)
}

func areMergeable(added, known logicalPlan) bool {
	switch a := added.(type) {
	case *plans.Filter:
		return match.Is[*plans.Filter](known)
	case *plans.Join:
		k, ok := known.(*plans.Join)
		return ok && a.JoinType == k.JoinType && a.Hint == k.Hint
	case *plans.Aggregate:
		// Merging must not make a hash aggregate sort.
		k, ok := known.(*plans.Aggregate)
		return ok && plans.SupportsHashAggregate(aggregateCalls(a)) == plans.SupportsHashAggregate(aggregateCalls(k)) &&
			keepsObjects(a) == keepsObjects(k)
	}
	return false
}

func keepsObjects(a *plans.Aggregate) bool {
	return slices.ContainsFunc(aggregateCalls(a), func(call aggregateCall) bool { return function.IsObject(call.Function.Buffer()[0].Type) })
}

// rowCriteria returns the expressions that decide which rows an operator gives.
func rowCriteria(operator logicalPlan) []expression {
	if a, ok := operator.(*plans.Aggregate); ok {
		return a.GroupingExpressions
	}
	return plans.Expressions(operator)
}

// mergeSelectLists appends to the known list what it lacks of the added one, whose input is now in the
// given columns.
func mergeSelectLists(added, known []namedExpression, input plans.Renames) ([]namedExpression, plans.Renames) {
	merged, columns := slices.Clone(known), plans.Renames{}
	for _, item := range added {
		moved := withColumns(item, input).(namedExpression)
		i := slices.IndexFunc(merged, func(e namedExpression) bool { return expressions.SemanticEquals(unaliased(e), unaliased(moved)) })
		if i < 0 {
			i, merged = len(merged), append(merged, moved)
		}
		columns[item.ExprID()] = merged[i].ToAttribute()
	}
	return merged, columns
}
