package plans

import (
	"maps"
	"slices"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/queryplan"
	"github.com/treekit/treekit/treenode"
)

var (
	outputSetCache, referencesCache treenode.Lazy[attributeSet]
	deterministicCache              treenode.Lazy[bool]
)

// Expressions returns the expressions of one operator, without those of its children.
func Expressions[P QueryPlan](plan P) []expressions.Expression {
	return queryplan.Expressions[expression](plan)
}

// OutputSet returns the columns that an operator gives.
func OutputSet(plan QueryPlan) expressions.AttributeSet {
	if f, ok := plan.(*Filter); ok {
		return OutputSet(f.Child)
	}
	return outputSetCache.Get(plan, func() attributeSet { return expressions.NewAttributeSet(plan.Output()...) })
}

// Input returns the columns that the children of an operator give, in order.
func Input[P QueryPlan](plan P) []*expressions.AttributeReference {
	children := treenode.Children(plan)
	if len(children) == 1 {
		return children[0].Output()
	}
	var input []*attribute
	for _, child := range children {
		input = append(input, child.Output()...)
	}
	return input
}

// InputSet is Input as a set.
func InputSet[P QueryPlan](plan P) expressions.AttributeSet {
	return expressions.NewAttributeSet(Input(plan)...)
}

// References returns the columns that an operator reads from its children.
func References[P QueryPlan](plan P) expressions.AttributeSet {
	switch p := any(plan).(type) { // Their conditions keep the set.
	case *Filter:
		return p.References()
	case *Join:
		return p.References()
	}
	return referencesCache.Get(plan, func() attributeSet {
		switch own := any(plan).(type) {
		case KnowsReferences:
			return own.References()
		case ProducesAttributes:
			return expressions.References(Expressions(plan)...).Minus(own.ProducedAttributes())
		}
		if len(treenode.Children(plan)) == 0 {
			return attributeSet{}
		}
		return expressions.References(Expressions(plan)...)
	})
}

// MissingInput returns the columns that an operator reads and no child gives. A valid plan has none.
func MissingInput[P QueryPlan](plan P) expressions.AttributeSet {
	missing := References(plan)
	if missing.IsEmpty() {
		return missing
	}
	return NotIn(missing, Input(plan))
}

// NotIn returns those of the columns that a list lacks. For a few columns it scans the list, which is
// quicker than making a set of it.
func NotIn(columns expressions.AttributeSet, list []*expressions.AttributeReference) expressions.AttributeSet {
	const few = 32
	if columns.Len() > few {
		return columns.Minus(expressions.NewAttributeSet(list...))
	}
	return columns.Filter(func(column *attribute) bool {
		return !slices.ContainsFunc(list, func(other *attribute) bool { return other.ID == column.ID })
	})
}

// SameOutput reports whether two operators give the same columns in the same order.
func SameOutput(a, b QueryPlan) bool {
	return slices.EqualFunc(a.Output(), b.Output(), func(x, y *attribute) bool { return expressions.SemanticEquals(x, y) })
}

// Deterministic reports whether every expression in a plan, its subqueries included, is deterministic.
func Deterministic[P QueryPlan](plan P) bool {
	return !treenode.Contains[expressions.MayBeRandom](plan) || deterministicCache.Get(plan, func() bool {
		return expressions.AllDeterministic(Expressions(plan)) &&
			!slices.ContainsFunc(treenode.Children(plan), func(child P) bool { return !Deterministic(child) })
	})
}

// NewInstances returns the same columns under new ids.
func NewInstances(attrs []*expressions.AttributeReference) []*expressions.AttributeReference {
	return lists.Map(attrs, (*attribute).NewInstance)
}

// Renames maps the id of a column to the column that has taken its place.
type Renames = expressions.AttributeMap[*expressions.AttributeReference]

// RenamesBetween pairs the columns of two lists by position, and keeps the pairs whose ids differ.
func RenamesBetween(before, after []*expressions.AttributeReference) Renames {
	var renames Renames
	for i, column := range before[:min(len(before), len(after))] {
		if column.ID != after[i].ID {
			if renames == nil {
				renames = make(Renames, len(before)-i)
			}
			renames[column.ID] = after[i]
		}
	}
	return renames
}

// RewriteAttributes makes one operator read the new columns in place of the old, also where its
// subqueries read them as outer references. Each use keeps its spelling and its qualifier.
func RewriteAttributes[P QueryPlan](plan P, renames Renames) P {
	if len(renames) == 0 {
		return plan
	}
	rename := func(a *attribute) *attribute {
		if to, ok := renames[a.ID]; ok {
			return a.WithID(to.ID).WithType(to.Type).WithNullability(to.IsNullable)
		}
		return a
	}
	return queryplan.MapExpressions(plan, func(e expression) expression { return mapAttributes(e, rename) })
}

// mapAttributes applies f to each column that e reads, directly or from inside a subquery.
func mapAttributes(e expression, f func(*attribute) *attribute) expression {
	if a, ok := e.(*attribute); ok {
		return f(a)
	}
	hasSubquery := treenode.Contains[SubqueryExpression](e)
	if e = treenode.TransformUp(e, func(a *attribute) expression { return f(a) }); !hasSubquery {
		return e
	}
	return treenode.TransformUp(e, func(s SubqueryExpression) expression {
		return WithPlan(s, queryplan.TransformAllExpressions(s.Parts().Plan, func(o *expressions.OuterReference) expression {
			return &expressions.OuterReference{Attribute: f(o.Attribute)}
		}))
	})
}

// TransformUpWithNewOutput is TryTransformUp for a rule that changes the ids of the columns that an
// operator gives. The rule says which, and the operators above are made to read the new ones.
func TransformUpWithNewOutput[P QueryPlan, N any](plan P, rule func(N) (P, Renames, error), opts ...treenode.TransformOption) (P, error) {
	var err error
	renamed := map[QueryPlan]Renames{} // by the operator as it was
	result := treenode.TransformUpWithBeforeAndAfter(plan, func(before, operator P) P {
		var below, own Renames
		if len(renamed) > 0 {
			below = Renames{}
			for _, child := range treenode.Children(before) {
				maps.Copy(below, renamed[child])
			}
			operator = RewriteAttributes(operator, below)
		}
		if matched, ok := any(operator).(N); ok && err == nil {
			if operator, own, err = rule(matched); err != nil {
				return before
			}
		}
		if visible := visibleRenames(operator, below, own); len(visible) > 0 {
			renamed[before] = visible
		}
		return operator
	}, opts...)
	if err != nil {
		return plan, err
	}
	return result, nil
}

// visibleRenames chains the renames from below an operator with its own, and keeps those that its
// parent can see.
func visibleRenames(plan QueryPlan, below, own Renames) Renames {
	if len(below) == 0 && len(own) == 0 {
		return nil
	}
	visible := Renames{}
	for _, renames := range []Renames{own, below} {
		for from, to := range renames {
			if next, ok := own[to.ID]; ok && below[from] == to {
				to = next
			}
			// A placeholder has no output yet, and may well pass the column on.
			if from != to.ID && (OutputSet(plan).Contains(to) || len(plan.Output()) == 0 || OutputSet(plan).ContainsID(0)) {
				visible[from] = to
			}
		}
	}
	return visible
}
