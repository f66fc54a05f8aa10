package plans

import (
	"slices"
	"strings"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// JoinType says which rows a join gives. Compare one with a JoinKind by ==.
type JoinType interface {
	String() string
	isJoinType()
}

// JoinKind is a JoinType without parameters.
type JoinKind uint8

// The kinds of join.
const (
	Inner JoinKind = iota
	Cross          // Inner, where the query asked for a product
	LeftOuter
	RightOuter
	FullOuter
	LeftSemi   // the left rows that have a match
	LeftAnti   // the left rows that have none
	LeftSingle // LeftOuter that fails if a left row has two matches, for a scalar subquery
)

func (k JoinKind) String() string {
	return [...]string{"Inner", "Cross", "LeftOuter", "RightOuter", "FullOuter", "LeftSemi", "LeftAnti", "LeftSingle"}[k]
}

// ExistenceJoin gives every left row, and in the column Exists whether it has a match.
type ExistenceJoin struct {
	Exists *expressions.AttributeReference
}

func (e ExistenceJoin) String() string { return "ExistenceJoin(" + expressions.String(e.Exists) + ")" }

// UsingJoin is JOIN ... USING (Columns), until the analyzer writes its condition.
type UsingJoin struct {
	Type    JoinType
	Columns []string
}

func (u UsingJoin) String() string {
	return "UsingJoin(" + u.Type.String() + ", [" + strings.Join(u.Columns, ", ") + "])"
}

// NaturalJoin is a UsingJoin on all the names that both sides have.
type NaturalJoin struct{ Type JoinType }

func (n NaturalJoin) String() string { return "NaturalJoin(" + n.Type.String() + ")" }

func (JoinKind) isJoinType()      {}
func (ExistenceJoin) isJoinType() {}
func (UsingJoin) isJoinType()     {}
func (NaturalJoin) isJoinType()   {}

// IsInnerLike reports whether t is Inner or Cross.
func IsInnerLike(t JoinType) bool { return t == Inner || t == Cross }

// IsLeftSemiOrAnti reports whether t is LeftSemi or LeftAnti.
func IsLeftSemiOrAnti(t JoinType) bool { return t == LeftSemi || t == LeftAnti }

// IsLeftExistence reports whether t asks of the right side only whether a match exists.
func IsLeftExistence(t JoinType) bool {
	_, existence := t.(ExistenceJoin)
	return existence || IsLeftSemiOrAnti(t)
}

// JoinOutput returns the columns that a join gives from those of its two sides.
func JoinOutput(t JoinType, left, right []*expressions.AttributeReference) []*expressions.AttributeReference {
	if existence, ok := t.(ExistenceJoin); ok {
		return append(slices.Clip(left), existence.Exists)
	}
	if IsLeftSemiOrAnti(t) {
		return left
	}
	return slices.Concat(
		nullableIf(t == RightOuter || t == FullOuter, left),
		nullableIf(t == LeftOuter || t == LeftSingle || t == FullOuter, right))
}

func nullableIf(nullable bool, attrs []*attribute) []*attribute {
	if !nullable {
		return attrs
	}
	return lists.Map(attrs, func(a *attribute) *attribute { return a.WithNullability(true) })
}

// Join pairs the rows of two plans.
type Join struct {
	Node
	Left, Right LogicalPlan
	JoinType    JoinType `tree:"-"`
	// Condition is nil if every pair matches.
	Condition expressions.Expression
	Hint      JoinHint
}

// Traits are none, since what holds depends on the type of join.
func (*Join) Traits() Traits { return NoTraits }

// Output is as JoinOutput says.
func (j *Join) Output() []*expressions.AttributeReference {
	return CachedOutput(j, func() []*attribute { return JoinOutput(j.JoinType, j.Left.Output(), j.Right.Output()) })
}

// References are the condition's, which keeps them while rules move it.
func (j *Join) References() expressions.AttributeSet {
	if j.Condition == nil {
		return attributeSet{}
	}
	return expressions.References(j.Condition)
}

// The patterns that a Join declares for its type.
var (
	OuterJoin          = treenode.NewPattern("OUTER_JOIN")
	LeftSemiOrAntiJoin = treenode.NewPattern("LEFT_SEMI_OR_ANTI_JOIN")

	outerJoin, leftSemiOrAntiJoin = []treenode.Pattern{OuterJoin}, []treenode.Pattern{LeftSemiOrAntiJoin}
)

// NodePatterns declares OuterJoin, LeftSemiOrAntiJoin or nothing.
func (j *Join) NodePatterns() []treenode.Pattern {
	switch j.JoinType {
	case LeftOuter, RightOuter, FullOuter:
		return outerJoin
	case LeftSemi, LeftAnti:
		return leftSemiOrAntiJoin
	}
	return nil
}

// DuplicateResolved reports whether the two sides share no column, so that each id means one side.
func (j *Join) DuplicateResolved() bool { return disjoint(j.Left, j.Right) }

// disjoint makes a set of the narrower side only. In a chain of joins the other has all columns so far.
func disjoint(a, b LogicalPlan) bool {
	if len(a.Output()) < len(b.Output()) {
		a, b = b, a
	}
	return !slices.ContainsFunc(a.Output(), OutputSet(b).Contains)
}

// WellFormed asks for a plain join type, a boolean condition and sides that share no column.
func (j *Join) WellFormed() bool {
	switch j.JoinType.(type) {
	case UsingJoin, NaturalJoin:
		return false
	}
	return j.DuplicateResolved() && (j.Condition == nil || j.Condition.DataType() == types.Boolean)
}

// MaxRows is the number of pairs, or of rows without a match if that is greater.
func (j *Join) MaxRows() (int64, bool) {
	left, leftKnown := MaxRows(j.Left)
	if !leftKnown || IsLeftExistence(j.JoinType) {
		return left, leftKnown && IsLeftSemiOrAnti(j.JoinType)
	}
	right, rightKnown := MaxRows(j.Right)
	pairs, known := multiplyRows(left, right)
	var unmatched int64
	switch j.JoinType {
	case LeftOuter, LeftSingle:
		unmatched = left
	case RightOuter:
		unmatched = right
	case FullOuter:
		sum, fits := addRows(left, right)
		unmatched, known = sum, known && fits
	}
	return max(pairs, unmatched), known && rightKnown
}

// DomainJoin stands, inside a decorrelated subquery, for a join with the distinct values of the outer
// query's columns. It becomes a Join once the subquery is joined to that query.
type DomainJoin struct {
	Node
	DomainAttrs []*expressions.AttributeReference
	Child       LogicalPlan
	// JoinType is Inner, or LeftOuter with the domain on the left.
	JoinType  JoinType `tree:"-"`
	Condition expressions.Expression
}

// Traits are none, since it becomes a Join before rules could use any.
func (*DomainJoin) Traits() Traits { return NoTraits }

// Output is the domain's, then the child's.
func (d *DomainJoin) Output() []*expressions.AttributeReference {
	return CachedOutput(d, func() []*attribute {
		return JoinOutput(d.JoinType, d.DomainAttrs, d.Child.Output())
	})
}

// ProducedAttributes are the domain's.
func (d *DomainJoin) ProducedAttributes() expressions.AttributeSet {
	return expressions.NewAttributeSet(d.DomainAttrs...)
}
