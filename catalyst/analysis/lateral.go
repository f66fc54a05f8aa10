package analysis

import (
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// lateralColumnAliasReference is the name of an alias further left in the same select list, or of a field of one.
type lateralColumnAliasReference struct {
	expressions.Node
	// Value is the column that the alias makes, or its field. It is the bare name until the alias is resolved.
	Value namedExpression `tree:"-"`
	Alias expressions.ExprID
}

func (l *lateralColumnAliasReference) DataType() types.DataType   { return l.Value.DataType() }
func (l *lateralColumnAliasReference) Nullable() bool             { return expressions.Nullable(l.Value) }
func (l *lateralColumnAliasReference) Resolved() bool             { return expressions.Resolved(l.Value) }
func (l *lateralColumnAliasReference) ColumnName() string         { return l.Value.ColumnName() }
func (l *lateralColumnAliasReference) ExprID() expressions.ExprID { return l.Value.ExprID() }
func (l *lateralColumnAliasReference) ToAttribute() *attribute    { return l.Value.ToAttribute() }

func (l *lateralColumnAliasReference) Print(p *expressions.Printer) {
	p.Printf("lateralAliasReference(%v)", l.ColumnName())
}

func firstLateralAlias[E expression](list ...E) (*lateralColumnAliasReference, bool) {
	for _, e := range list {
		for alias := range treenode.All[*lateralColumnAliasReference, expression](e) {
			return alias, true
		}
	}
	return nil, false
}

// resolveLateralAliases marks each name that an alias further left has.
func (r resolver) resolveLateralAliases(list []namedExpression) ([]namedExpression, error) {
	if !expressions.AnyHolds[*expressions.UnresolvedAttribute](list) && !expressions.AnyHolds[*lateralColumnAliasReference](list) {
		return list, nil
	}
	toTheLeft := map[string][]*expressions.Alias{}
	find := lookup(func(name []string) (expression, error) {
		switch aliases := toTheLeft[r.settings().FoldName(name[0])]; {
		case len(aliases) == 0:
			return nil, nil
		case len(aliases) > 1:
			return nil, sqlerr.New("AMBIGUOUS_LATERAL_COLUMN_ALIAS", "the select list has %d aliases %s", len(aliases), types.Quote(name[0]))
		case !aliases[0].Resolved():
			return &lateralColumnAliasReference{Value: expressions.NewUnresolvedAttribute(name...)}, nil
		default:
			value, err := r.readFields(aliases[0].ToAttribute().WithName(name[0]), name[1:])
			if err != nil {
				return nil, err
			}
			return &lateralColumnAliasReference{Value: value, Alias: aliases[0].ID}, nil
		}
	})
	return tryRewriteList(list, func(item expression) (expression, error) {
		// An earlier pass may have met an alias before that had a type.
		item = treenode.TransformUp(item, func(ref *lateralColumnAliasReference) expression {
			if ref.Resolved() {
				return ref
			}
			return ref.Value
		})
		item, err := find.resolve(item)
		if err != nil {
			return nil, err
		}
		if alias, ok := item.(*expressions.Alias); ok {
			key := r.settings().FoldName(alias.Name)
			toTheLeft[key] = append(toTheLeft[key], alias)
		}
		return item, checkNoLateralAliasInWindow(item)
	})
}

func checkNoLateralAliasInWindow(item expression) error {
	for window := range treenode.All[*expressions.WindowExpression](item) {
		if alias, ok := firstLateralAlias(window); ok {
			return sqlerr.At(alias, "UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_WINDOW",
				"a window cannot read the alias %s from the same select list", alias.ColumnName())
		}
	}
	return nil
}

// ResolveLateralColumnAliasReference computes an alias that its own select list reads in a projection
// below. An aggregation first hands all but its aggregates and keys to a projection above.
//
//	Project [a#1 * 12 AS y#2, lateralAliasReference(y) + 1 AS z#3]
//	=>
//	Project [y#2, y#2 + 1 AS z#3]
//	+- Project [a#1, a#1 * 12 AS y#2]
var ResolveLateralColumnAliasReference = Rule{
	Name: "ResolveLateralColumnAliasReference",
	Doc:  "Moves each alias that its own select list reads into a projection below.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		// HAVING and ORDER BY can reach an aggregation only while no projection stands between.
		if !treenode.Contains[*lateralColumnAliasReference](plan) || treenode.Contains[*tempResolvedColumn](plan) {
			return plan, nil
		}
		return treenode.Rewrite(plan, func(cursor *treenode.Cursor[logicalPlan], plan logicalPlan) (logicalPlan, error) {
			if !plans.ChildrenResolved(plan) || !expressions.AllResolved(plans.Expressions(plan)) {
				return plan, nil
			}
			switch p := plan.(type) {
			case *plans.Project:
				return pushDownLateralAliases(p), nil
			case *plans.Aggregate:
				if parent, _ := cursor.Parent(); !match.Is[*plans.UnresolvedHaving](parent) {
					return liftSelectList(p)
				}
			}
			return plan, nil
		}, treenode.BottomUp(), treenode.Containing[*lateralColumnAliasReference](), run.Option())
	},
}

// pushDownLateralAliases moves one layer: the aliases that are read and themselves read none.
func pushDownLateralAliases(project *plans.Project) logicalPlan {
	ready, read := map[expressions.ExprID]bool{}, map[expressions.ExprID]bool{}
	outer := lists.Map(project.ProjectList, func(item namedExpression) namedExpression {
		if match.Is[*expressions.Alias](item) {
			ready[item.ExprID()] = !expressions.Holds[*lateralColumnAliasReference](item)
		}
		return treenode.TransformUp[expression](item, func(ref *lateralColumnAliasReference) expression {
			if !ready[ref.Alias] {
				return ref
			}
			read[ref.Alias] = true
			return ref.Value
		}).(namedExpression)
	})
	if len(read) == 0 {
		return project
	}
	inner := expressions.Named(project.Child.Output())
	for i, item := range outer {
		if match.Is[*expressions.Alias](item) && read[item.ExprID()] {
			inner, outer[i] = append(inner, item), item.ToAttribute()
		}
	}
	return plans.NewProject(outer, plans.NewProject(inner, project.Child))
}

// liftSelectList leaves an invalid aggregation as it is, for CheckAnalysis to report.
func liftSelectList(aggregate *plans.Aggregate) (logicalPlan, error) {
	if !expressions.AnyHolds[*lateralColumnAliasReference](aggregate.AggregateExpressions) {
		return aggregate, nil
	}
	keys := expressions.NewExpressionSet(aggregate.GroupingExpressions...)
	var computed extractedColumns
	var lift func(e expression) expression
	lift = func(e expression) expression {
		if window, ok := e.(*expressions.WindowExpression); ok {
			return mapWindowInputs(window, lift)
		}
		if match.Is[*expressions.AggregateExpression](e) || keys.Contains(e) {
			return computed.add(e, expressions.PrettySQL)
		}
		return treenode.MapChildren(e, lift)
	}
	list := rewriteList(rewriteList(aggregate.AggregateExpressions, expressions.TrimNonTopLevelAliases), lift)
	if alias, ok := firstLateralAlias(computed.list...); ok {
		return nil, sqlerr.At(alias, "UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC",
			"an aggregate cannot read the alias %s from the same select list", alias.ColumnName())
	}
	below := selecting(aggregate, computed.list)
	if !expressions.References(list...).SubsetOf(plans.OutputSet(below)) {
		return aggregate, nil
	}
	return plans.NewProject(list, below), nil
}
