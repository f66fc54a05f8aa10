package analysis

import (
	"cmp"
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/plans"
	"github.com/treekit/treekit/catalyst/rules"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

// ResolveNaturalAndUsingJoin writes the condition of a join on common names, and gives each such pair
// of columns once, before all others.
//
//	Join UsingJoin(Inner, [id])        Project [id#1, a#2, b#4]
//	:- [id#1, a#2]                =>   +- Join Inner, (id#1 = id#3)
//	+- [id#3, b#4]
var ResolveNaturalAndUsingJoin = Rule{
	Name: "ResolveNaturalAndUsingJoin",
	Doc:  "Replaces each NATURAL and USING join by a join on equal keys under a projection.",
	Apply: operatorsUp(func(r resolver, join *plans.Join) (logicalPlan, error) {
		if match.Is[plans.JoinKind](join.JoinType) || !hasFinalOutput(join.Left) || !hasFinalOutput(join.Right) || !join.DuplicateResolved() {
			return join, nil
		}
		switch t := join.JoinType.(type) {
		case plans.UsingJoin:
			return r.joinUsing(join, t.Type, t.Columns)
		case plans.NaturalJoin:
			return r.joinUsing(join, t.Type, commonNames(join))
		}
		return join, nil
	}),
}

// commonNames compares case too, whatever the settings say, as Spark does.
func commonNames(join *plans.Join) (names []string) {
	unpaired := map[string]int{}
	for _, column := range join.Right.Output() {
		unpaired[column.Name]++
	}
	for _, column := range join.Left.Output() {
		if unpaired[column.Name] > 0 {
			unpaired[column.Name]--
			names = append(names, column.Name)
		}
	}
	return names
}

func (r resolver) joinUsing(join *plans.Join, joinType plans.JoinType, names []string) (logicalPlan, error) {
	left, err := r.keysNamed(names, join.Left, "left")
	if err != nil {
		return nil, sqlerr.Locate(err, join)
	}
	right, err := r.keysNamed(names, join.Right, "right")
	if err != nil {
		return nil, sqlerr.Locate(err, join)
	}
	var conditions []expression
	if join.Condition != nil {
		conditions = append(conditions, join.Condition)
	}
	for i := range names {
		conditions = append(conditions, expressions.NewEqualTo(left[i], right[i]))
	}
	joined := treenode.Copy(join)
	joined.JoinType, joined.Condition = joinType, expressions.AndAll(conditions)

	keys, hidden := mergeKeys(joinType, left, right)
	others := slices.DeleteFunc(slices.Clone(joined.Output()), expressions.NewAttributeSet(slices.Concat(left, right)...).Contains)
	r.hidesColumns = true
	return treenode.WithTag(plans.NewProject(append(keys, expressions.Named(others)...), joined), hiddenKeys, hidden), nil
}

func (r resolver) keysNamed(names []string, side logicalPlan, sideName string) ([]*attribute, error) {
	byName := indexByName(r.settings(), side.Output())
	keys := make([]*attribute, len(names))
	for i, name := range names {
		matches := byName[r.settings().FoldName(name)]
		if len(matches) == 0 {
			return nil, sqlerr.New("UNRESOLVED_USING_COLUMN_FOR_JOIN", "the %s side of the join has no column %s%s",
				sideName, types.Quote(name), sqlerr.DidYouMean(name, lists.Map(side.Output(), (*attribute).ColumnName)))
		}
		keys[i] = matches[0]
	}
	return keys, nil
}

// mergeKeys returns the one column that stands for each pair of keys, and the keys that this hides.
func mergeKeys(joinType plans.JoinType, left, right []*attribute) (merged []namedExpression, hidden []*attribute) {
	padded := func(keys ...[]*attribute) []*attribute {
		return lists.Map(slices.Concat(keys...), func(key *attribute) *attribute { return key.WithNullability(true) })
	}
	switch joinType {
	case plans.LeftSemi, plans.LeftAnti:
		return expressions.Named(left), nil
	case plans.LeftOuter:
		return expressions.Named(left), padded(right)
	case plans.RightOuter:
		return expressions.Named(right), padded(left)
	case plans.FullOuter:
		for i, key := range left {
			merged = append(merged, expressions.NewAlias(expressions.NewCoalesce(key, right[i]), key.Name))
		}
		return merged, padded(left, right)
	}
	return expressions.Named(left), right
}

// hiddenKeys is on the projection over a USING join. A qualified name can still read these columns.
var hiddenKeys = treenode.NewTag[[]*attribute]("hiddenKeys")

// hiddenOutput returns the hidden keys that an operator could be made to give.
func hiddenOutput(plan logicalPlan) []*attribute {
	switch p := plan.(type) {
	case *plans.Project:
		own, _ := hiddenKeys.Get(p)
		return slices.Concat(own, hiddenOutput(p.Child))
	case *plans.Join:
		if plans.IsLeftExistence(p.JoinType) {
			return hiddenOutput(p.Left)
		}
		return slices.Concat(hiddenOutput(p.Left), hiddenOutput(p.Right))
	case *plans.WithCTE:
		return hiddenOutput(p.Plan)
	}
	if children := treenode.Children(plan); len(children) == 1 && !plans.Has(plan, plans.ClosesScope) {
		return hiddenOutput(children[0])
	}
	return nil
}

func renameHiddenKeys(plan logicalPlan, renames plans.Renames) logicalPlan {
	keys, ok := hiddenKeys.Get(plan)
	if !ok {
		return plan
	}
	return treenode.WithTag(plan, hiddenKeys, lists.Map(keys, func(key *attribute) *attribute {
		return key.WithID(cmp.Or(renames[key.ID], key).ID)
	}))
}

// AddMetadataColumns brings a hidden key up to the operator that reads it.
//
//	Project [b.id#3]                 Project [b.id#3]
//	+- Project [id#1]           =>   +- Project [id#1, id#3]
//	   +- Join (id#1 = id#3)            +- Join (id#1 = id#3)
var AddMetadataColumns = Rule{
	Name: "AddMetadataColumns",
	Doc:  "Projects each key that a USING join has hidden up to where it is read.",
	Apply: func(run *rules.Run, plan logicalPlan) (logicalPlan, error) {
		if !resolverOf(run).hidesColumns {
			return plan, nil
		}
		return queryplan.TryResolveOperatorsDown(plan, func(plan logicalPlan) (logicalPlan, error) {
			if !plans.Resolved(plan) {
				return plan, nil
			}
			missing := plans.MissingInput(plan)
			if missing.IsEmpty() {
				return plan, nil
			}
			return keepingOutput(plan, exposeInChildren(plan, missing)), nil
		}, treenode.Containing[*plans.Join](), run.Option())
	},
}

func exposeInChildren(plan logicalPlan, wanted expressions.AttributeSet) logicalPlan {
	return treenode.MapChildren(plan, func(child logicalPlan) logicalPlan {
		keys := expressions.NewAttributeSet(hiddenOutput(child)...).Intersect(wanted).Minus(plans.OutputSet(child))
		if keys.IsEmpty() {
			return child
		}
		return appendColumns(exposeInChildren(child, keys), expressions.Named(keys.Slice()))
	})
}
