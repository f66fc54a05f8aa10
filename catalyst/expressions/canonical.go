package expressions

import (
	"cmp"
	"math"
	"reflect"
	"slices"

	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
)

var canonicalCache treenode.Lazy[Expression]

// Canonicalize returns a form of e without cosmetic differences: the spelling of names, the order of
// commutative operands, the direction of comparisons. It serves for comparing, not for evaluating.
func Canonicalize(e Expression) Expression {
	switch e := e.(type) {
	case *Literal:
		return canonicalLiteral(e)
	case *AttributeReference:
		if e.isCanonical() {
			return e
		}
	}
	return canonicalCache.Get(e, func() Expression {
		switch e := e.(type) {
		case KnowsCanonical:
			return e.Canonical()
		case RuntimeReplaceable:
			return Canonicalize(e.Replacement())
		case Commutative:
			if !tries(e) {
				return canonicalCommutative(e)
			}
		case BinaryComparison:
			return canonicalComparison(e)
		}
		return treenode.MapChildren(e, Canonicalize)
	})
}

// canonicalLiteral keeps -0.0 apart from 0.0, which it equals as a Go value but does not print like.
func canonicalLiteral(lit *Literal) Expression {
	if lit.Value != nil && types.IsFloating(lit.Type) {
		if f := types.Float64(lit.Value); f == 0 && math.Signbit(f) {
			return NewUnaryMinus(NewLiteral(types.Zero(lit.Type), lit.Type))
		}
	}
	return lit
}

// SemanticEquals reports whether a and b are deterministic and have the same canonical form, so that
// they always compute the same value.
func SemanticEquals(a, b Expression) bool {
	if equal, settled := equalAtAGlance(a, b); settled {
		return equal
	}
	return Deterministic(a) && Deterministic(b) &&
		(a == b || SemanticHash(a) == SemanticHash(b) && product.Equal(Canonicalize(a), Canonicalize(b)))
}

// equalAtAGlance spares the canonical forms of nodes of different types, and of what most predicates
// consist of: columns, literals, comparisons and null checks.
func equalAtAGlance(a, b Expression) (equal, settled bool) {
	switch x := a.(type) {
	case *AttributeReference:
		if y, ok := b.(*AttributeReference); ok {
			return x.ID == y.ID && types.Equal(x.Type, y.Type), true
		}
	case *Literal:
		if y, ok := b.(*Literal); ok {
			return product.Equal(canonicalLiteral(x), canonicalLiteral(y)), true
		}
	case *IsNotNull:
		if y, ok := b.(*IsNotNull); ok {
			return SemanticEquals(x.Child, y.Child), true
		}
	case BinaryComparison:
		if y, ok := b.(BinaryComparison); ok {
			return sameComparison(x, y), true
		}
	}
	return false, reflect.TypeOf(a) != reflect.TypeOf(b) && keepsItsType(a) && keepsItsType(b)
}

func sameComparison(x, y BinaryComparison) bool {
	left, right := x.Operands()
	otherLeft, otherRight := y.Operands()
	if SemanticEquals(left, otherLeft) && SemanticEquals(right, otherRight) {
		return reflect.TypeOf(x) == reflect.TypeOf(y)
	}
	return SemanticEquals(left, otherRight) && SemanticEquals(right, otherLeft) && reflect.TypeOf(x.Mirrored()) == reflect.TypeOf(y)
}

// keepsItsType reports whether the type of e decides that of its canonical form.
func keepsItsType(e Expression) bool {
	switch e := e.(type) {
	case *Literal:
		return canonicalLiteral(e) == e
	case RuntimeReplaceable, *commutativeOp:
		return false
	}
	return true
}

// Commutative is an operator whose result depends on neither the order nor the grouping of its operands.
type Commutative interface {
	Expression
	IsCommutative()
}

// commutativeOp is the canonical form of a run of one commutative operator.
type commutativeOp struct {
	Node
	Operator string
	Type     types.DataType `tree:"-"`
	Operands []Expression
}

func (c *commutativeOp) DataType() types.DataType { return c.Type }

func (c *commutativeOp) PrettyName() string { return c.Operator }

func (c *commutativeOp) Canonical() Expression {
	return &commutativeOp{Operator: c.Operator, Type: c.Type, Operands: canonicalSorted(c.Operands)}
}

func canonicalCommutative(root Expression) Expression {
	var operands []Expression
	var gather func(Expression)
	gather = func(e Expression) {
		for _, child := range treenode.Children(e) {
			if continuesRun(e, child) {
				gather(child)
			} else {
				operands = append(operands, child)
			}
		}
	}
	gather(root)
	return &commutativeOp{Operator: treenode.NodeName(root), Type: root.DataType(), Operands: canonicalSorted(operands)}
}

// continuesRun reports whether the operands of child count as those of op. Each step of decimal arithmetic
// rounds to a type of its own, so there the grouping does matter.
func continuesRun(op, child Expression) bool {
	return reflect.TypeOf(child) == reflect.TypeOf(op) && !types.IsDecimal(op.DataType()) && !tries(child)
}

// tries reports whether e is NULL on overflow, so that it matters what e computes apart from its neighbours.
func tries(e Expression) bool {
	op, ok := e.(BinaryArithmetic)
	return ok && op.Tries()
}

// canonicalSorted returns the canonical forms of a list, in an order that does not depend on the list's.
func canonicalSorted(list []Expression) []Expression {
	sorted := lists.Map(list, rankOf)
	slices.SortFunc(sorted, rank.compare)
	return lists.Map(sorted, func(r rank) Expression { return r.canonical })
}

func canonicalComparison(c BinaryComparison) Expression {
	if left, right := c.Operands(); rankOf(left).compare(rankOf(right)) > 0 {
		c = c.Mirrored()
	}
	return treenode.MapChildren[Expression](c, Canonicalize)
}

// A rank puts expressions in an order that has no meaning, but is the same however they are written.
type rank struct {
	hash      uint64
	canonical Expression
}

func rankOf(e Expression) rank { return rank{SemanticHash(e), Canonicalize(e)} }

// compare looks at all fields where SemanticHash is the same, as it is for a < b and a = b.
func (r rank) compare(other rank) int {
	if r.hash != other.hash || r.canonical == other.canonical {
		return cmp.Compare(r.hash, other.hash)
	}
	return cmp.Compare(product.Hash(r.canonical), product.Hash(other.canonical))
}
