package expressions

import (
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/treenode"
)

var referencesCache treenode.Lazy[AttributeSet]

// References returns the columns that the expressions read from their operator's input, in order of
// first use. Unresolved names and outer references are not among them.
func References[E Expression](list ...E) AttributeSet {
	if len(list) == 1 {
		return referencesOf(list[0])
	}
	set := AttributeSet{attrs: make([]*AttributeReference, 0, len(list))}
	for _, e := range list {
		set.addReferences(e)
	}
	return set
}

func referencesOf(e Expression) AttributeSet {
	switch e := e.(type) {
	case *AttributeReference:
		return NewAttributeSet(e)
	case *Literal:
		return AttributeSet{}
	}
	return referencesCache.Get(e, func() AttributeSet {
		set := AttributeSet{attrs: make([]*AttributeReference, 0, 2)}
		set.addReferences(e)
		return set
	})
}

// EveryReference reports whether all the References of e pass a test, which it may give a column more
// than once. For a simple predicate it builds no set.
func EveryReference(e Expression, test func(*AttributeReference) bool) bool {
	switch e := e.(type) {
	case *AttributeReference:
		return test(e)
	case *Literal:
		return true
	case *IsNotNull:
		return EveryReference(e.Child, test)
	case BinaryComparison:
		left, right := e.Operands()
		return EveryReference(left, test) && EveryReference(right, test)
	}
	return lists.Every(referencesOf(e).attrs, test)
}

// ReadsColumns reports whether e has any References.
func ReadsColumns(e Expression) bool {
	return !EveryReference(e, func(*AttributeReference) bool { return false })
}

func (s *AttributeSet) addReferences(e Expression) {
	switch e := e.(type) {
	case *AttributeReference:
		s.add(e)
	case *Literal:
	case *Alias:
		s.addReferences(e.Child)
	case *IsNotNull:
		s.addReferences(e.Child)
	case KnowsReferences:
		s.add(e.References().attrs...)
	case BinaryOperator:
		left, right := e.Operands()
		s.addReferences(left)
		s.addReferences(right)
	default:
		for child := range treenode.EachChild(e) {
			s.addReferences(child)
		}
	}
}
