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

// CollapseProject merges a Project into the Project or Aggregate below it, unless that would compute
// something costly twice, or something nondeterministic elsewhere.
//
//	Project [(k * 2) AS n]
//	+- Project [(a + 1) AS k]   =>  Project [((a + 1) * 2) AS n]
//	   +- t                         +- t
var CollapseProject = rules.Up[logicalPlan]("CollapseProject",
	"Merges a projection into the projection or aggregate below it.",
	collapseProject, pure())

func collapseProject(upper *plans.Project) logicalPlan {
	switch lower := upper.Child.(type) {
	case *plans.Project:
		if list, ok := collapsed(upper.ProjectList, lower.ProjectList); ok {
			return &plans.Project{ProjectList: list, Child: lower.Child}
		}
	case *plans.Aggregate:
		if list, ok := collapsed(upper.ProjectList, lower.AggregateExpressions); ok && !hasCorrelatedSubquery(upper.ProjectList) {
			c := treenode.Copy(lower)
			c.AggregateExpressions = list
			return c
		}
	case *plans.GlobalLimit:
		if local, ok := lower.Child.(*plans.LocalLimit); ok {
			if renamed, ok := renameBelow(upper.ProjectList, local); ok {
				return treenode.WithChild(lower, renamed)
			}
		}
	case *plans.LocalLimit, *plans.Sample, *plans.Repartition:
		if renamed, ok := renameBelow(upper.ProjectList, lower); ok {
			return renamed
		}
	}
	return upper
}

// collapsed returns one select list that does the work of two, if that does no harm.
func collapsed(upper, lower []namedExpression) ([]namedExpression, bool) {
	aliases := expressions.AliasesOf(lower)
	if len(aliases) == 0 {
		return upper, true
	}
	if !aliases.CanInline(lists.Map(upper, func(e namedExpression) expression { return withoutCheapReads(e, aliases) })) {
		return nil, false
	}
	return lists.Map(upper, aliases.InlineNamed), true
}

func hasCorrelatedSubquery(list []namedExpression) bool {
	return slices.ContainsFunc(list, func(e namedExpression) bool { return plans.HasCorrelatedSubquery(e) })
}

// renameBelow merges a select list that only renames into the Project below a limit, a sample or a Repartition.
func renameBelow(list []namedExpression, limit logicalPlan) (logicalPlan, bool) {
	lower, ok := treenode.OnlyChild(limit).(*plans.Project)
	if !ok || !slices.EqualFunc(list, lower.ProjectList, isRenaming) {
		return nil, false
	}
	merged := lists.Map(list, expressions.AliasesOf(lower.ProjectList).InlineNamed)
	return treenode.WithChild(limit, &plans.Project{ProjectList: merged, Child: lower.Child}), true
}

func isRenaming(upper, lower namedExpression) bool {
	column, ok := unaliased(upper).(*attribute)
	if match.Is[*expressions.Alias](upper) {
		return ok && column.ID == lower.ExprID() && column.Metadata&^expressions.Bounded == 0
	}
	return expressions.SemanticEquals(upper, lower)
}

// RemoveNoopOperators removes the operators that give their input as it is.
//
//	Project [a, b]
//	+- t [a, b]       =>  t [a, b]
var RemoveNoopOperators = rules.LawsUp[logicalPlan]("RemoveNoopOperators",
	"Removes a projection that changes no column, and a window that adds none.",
	match.Laws[logicalPlan](removeNoopProject, removeNoopWindow), pure())

// removeNoopProject keeps the spelling of the names: SELECT A FROM t has a column A, not a.
func removeNoopProject(p *plans.Project) logicalPlan {
	if len(p.ProjectList) != len(p.Child.Output()) || !plans.SameOutput(p, p.Child) {
		return p
	}
	if slices.EqualFunc(p.Output(), p.Child.Output(), func(a, b *attribute) bool { return a.Name == b.Name }) {
		return p.Child
	}
	switch child := p.Child.(type) {
	case *plans.Project:
		return &plans.Project{ProjectList: withNames(child.ProjectList, p.Output()), Child: child.Child}
	case *plans.Aggregate:
		c := treenode.Copy(child)
		c.AggregateExpressions = withNames(child.AggregateExpressions, p.Output())
		return c
	}
	return p
}

func withNames(list []namedExpression, names []*attribute) []namedExpression {
	renamed := slices.Clone(list)
	for i, e := range list {
		switch e := e.(type) {
		case *attribute:
			renamed[i] = e.WithName(names[i].Name)
		case *expressions.Alias:
			renamed[i] = e.WithName(names[i].Name)
		}
	}
	return renamed
}

func removeNoopWindow(w *plans.Window) logicalPlan {
	if len(w.WindowExpressions) == 0 {
		return w.Child
	}
	return w
}
