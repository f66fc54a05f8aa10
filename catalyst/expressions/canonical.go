package expressions

import (
	"cmp"
	"math"
	"reflect"
	"slices"

	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
)

var (
	canonicalCache treenode.Lazy[Expression]
	hashCache      treenode.Lazy[uint64]
)

// Canonicalize returns a form of e without cosmetic differences: the spelling of names, the order of
// commutative operands, the direction of comparisons. It serves for comparing, not for evaluating.
func Canonicalize(e Expression) Expression {
	if lit, ok := e.(*Literal); ok {
		return canonicalLiteral(lit)
	}
	return canonicalCache.Get(e, func() Expression {
		switch e := e.(type) {
		case interface{ Canonical() Expression }:
			return e.Canonical()
		case RuntimeReplaceable:
			return Canonicalize(e.Replacement())
		case Commutative:
			return canonicalCommutative(e)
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
	x, aIsColumn := a.(*AttributeReference)
	y, bIsColumn := b.(*AttributeReference)
	if aIsColumn && bIsColumn {
		return x.ID == y.ID && types.Equal(x.Type, y.Type)
	}
	if x, ok := a.(*IsNotNull); ok {
		if y, ok := b.(*IsNotNull); ok {
			return SemanticEquals(x.Child, y.Child)
		}
	}
	if !Deterministic(a) || !Deterministic(b) {
		return false
	}
	return a == b || SemanticHash(a) == SemanticHash(b) && product.Equal(Canonicalize(a), Canonicalize(b))
}

// SemanticHash returns a hash that agrees with SemanticEquals.
func SemanticHash(e Expression) uint64 {
	switch e := e.(type) {
	case *AttributeReference:
		return uint64(e.ID)
	case *IsNotNull:
		// Constraints are mostly these, and need no canonical form unless their hashes meet.
		return ^SemanticHash(e.Child)
	case RuntimeReplaceable:
		return SemanticHash(e.Replacement())
	}
	return hashCache.Get(e, func() uint64 { return product.Hash(Canonicalize(e)) })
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
	Type     types.DataType
	Operands []Expression
}

func (c *commutativeOp) DataType() types.DataType { return c.Type }

func (c *commutativeOp) PrettyName() string { return c.Operator }

func (c *commutativeOp) Canonical() Expression {
	return &commutativeOp{Operator: c.Operator, Type: c.Type, Operands: canonicalSorted(c.Operands)}
}

func canonicalCommutative(root Expression) Expression {
	// Each step of decimal arithmetic rounds to a type of its own, so its grouping does matter.
	regroup := !types.IsDecimal(root.DataType())
	var operands []Expression
	var gather func(Expression)
	gather = func(e Expression) {
		for _, child := range treenode.Children(e) {
			if regroup && reflect.TypeOf(child) == reflect.TypeOf(root) {
				gather(child)
			} else {
				operands = append(operands, child)
			}
		}
	}
	gather(root)
	return &commutativeOp{Operator: treenode.NodeName(root), Type: root.DataType(), Operands: canonicalSorted(operands)}
}

// canonicalSorted returns the canonical forms of a list, in an order that does not depend on the list's.
func canonicalSorted(list []Expression) []Expression {
	sorted := slices.Clone(list)
	slices.SortFunc(sorted, func(a, b Expression) int { return cmp.Compare(SemanticHash(a), SemanticHash(b)) })
	for i, e := range sorted {
		sorted[i] = Canonicalize(e)
	}
	return sorted
}

func canonicalComparison(c BinaryComparison) Expression {
	left, right := c.Operands()
	if SemanticHash(left) > SemanticHash(right) {
		c = c.Mirrored()
	}
	return treenode.MapChildren[Expression](c, Canonicalize)
}
