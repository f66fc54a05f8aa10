package expressions

import (
	"slices"

	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
)

// Aliases finds the alias that makes a column. With it an expression over a select list's output
// becomes one over its input.
type Aliases AttributeMap[*Alias]

// AliasesOf indexes the aliases of a select list.
func AliasesOf(list []NamedExpression) Aliases {
	var aliases Aliases
	for _, e := range list {
		if alias, ok := e.(*Alias); ok {
			if aliases == nil {
				aliases = Aliases{}
			}
			aliases[alias.ID] = alias
		}
	}
	return aliases
}

// Inline returns e with each aliased column replaced by what the alias computes.
func (m Aliases) Inline(e Expression) Expression {
	if len(m) == 0 {
		return e
	}
	return treenode.TransformUp(e, func(a *AttributeReference) Expression {
		if alias, ok := m[a.ID]; ok {
			return alias.Child
		}
		return a
	})
}

// InlineNamed is Inline for an item of a select list, which keeps its name and id.
func (m Aliases) InlineNamed(e NamedExpression) NamedExpression {
	if column, ok := e.(*AttributeReference); ok {
		if alias, ok := m[column.ID]; ok {
			return alias.WithName(column.Name)
		}
		return column
	}
	return treenode.MapChildren[Expression](e, m.Inline).(NamedExpression)
}

// CanInline reports whether inlining into all the consumers would move nothing nondeterministic, and
// compute nothing twice that is not cheap. Like Spark it counts each spelling of a column apart, so
// that k and t.k are one use each.
func (m Aliases) CanInline(consumers []Expression) bool {
	if len(m) == 0 {
		return true
	}
	used := AttributeMap[[]*AttributeReference]{}
	for _, e := range consumers {
		for column := range treenode.All[*AttributeReference](e) {
			if alias, ok := m[column.ID]; ok {
				again := slices.ContainsFunc(used[column.ID], func(use *AttributeReference) bool { return product.Equal(use, column) })
				if !Deterministic(alias) || again && !IsCheap(alias.Child) {
					return false
				} else if !again {
					used[column.ID] = append(used[column.ID], column)
				}
			}
		}
	}
	return true
}

// IsCheap reports whether computing e again costs no more than reading a column that holds it.
func IsCheap(e Expression) bool {
	switch e := e.(type) {
	case *AttributeReference, *OuterReference:
		return true
	case *Alias:
		return IsCheap(e.Child)
	case *GetStructField:
		return IsCheap(e.Child)
	case *GetItem:
		return IsCheap(e.Child) && IsCheap(e.Key)
	}
	// A large constant must be folded first, or each projection in a chain could double it.
	return Foldable(e) && Size(e) <= MaxRepeatedSize
}
