package expressions

import (
	"slices"

	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/types"
)

// SortOrder is one key of a sort.
type SortOrder struct {
	Node
	Child      Expression
	Descending bool
	NullsFirst bool
	// SameOrder holds expressions known to equal Child, such as the other key of a merge join.
	SameOrder []Expression
}

// IsTotal marks the node as [Total].
func (*SortOrder) IsTotal() {}

// Asc returns the default order: ascending, with NULLs first.
func Asc(child Expression) *SortOrder { return &SortOrder{Child: child, NullsFirst: true} }

// Desc returns the descending order, with NULLs last.
func Desc(child Expression) *SortOrder { return &SortOrder{Child: child, Descending: true} }

// DataType is the key's type.
func (s *SortOrder) DataType() types.DataType { return s.Child.DataType() }

// CheckInputs demands a key that has an order.
func (s *SortOrder) CheckInputs() *Mismatch { return CheckOrderable(s.DataType()) }

// WithChild returns the same order on another key.
func (s *SortOrder) WithChild(child Expression) *SortOrder {
	return withField(s, child, func(c *SortOrder) *Expression { return &c.Child })
}

// Print writes key ASC NULLS FIRST.
func (s *SortOrder) Print(p *Printer) {
	direction, nulls := "ASC", "LAST"
	if s.Descending {
		direction = "DESC"
	}
	if s.NullsFirst {
		nulls = "FIRST"
	}
	p.Printf("%v %v NULLS %v", s.Child, direction, nulls)
}

// Satisfies reports whether rows in this order are also in the required one.
func (s *SortOrder) Satisfies(required *SortOrder) bool {
	isKey := func(e Expression) bool { return SemanticEquals(e, required.Child) }
	return s.Descending == required.Descending && s.NullsFirst == required.NullsFirst &&
		(isKey(s.Child) || slices.ContainsFunc(s.SameOrder, isKey))
}

// OrderingSatisfies reports whether rows sorted by the actual keys are also sorted by the required ones.
func OrderingSatisfies(actual, required []*SortOrder) bool {
	return len(required) <= len(actual) && slices.EqualFunc(actual[:len(required)], required, (*SortOrder).Satisfies)
}

// Ordering returns the function that orders two values of the key, either of which may be NULL.
func (s *SortOrder) Ordering() func(a, b any) int {
	compare := types.Ordering(s.DataType())
	return func(a, b any) int {
		if hasNull := a == nil || b == nil; hasNull && !s.NullsFirst || !hasNull && s.Descending {
			return compare(b, a)
		}
		return compare(a, b)
	}
}

// SortKeys returns the expressions by which an ordering sorts.
func SortKeys(ordering []*SortOrder) []Expression {
	return lists.Map(ordering, func(order *SortOrder) Expression { return order.Child })
}

// KeyOrdering returns the function that orders two rows that hold the values of an ordering's SortKeys.
func KeyOrdering(ordering []*SortOrder) func(a, b Row) int {
	keys := lists.Map(ordering, (*SortOrder).Ordering)
	return func(a, b Row) int {
		for i, compare := range keys {
			if order := compare(a[i], b[i]); order != 0 {
				return order
			}
		}
		return 0
	}
}
