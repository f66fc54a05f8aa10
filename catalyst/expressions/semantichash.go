package expressions

import (
	"math/bits"

	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
	"github.com/treekit/treekit/treenode/match"
)

var hashCache treenode.Lazy[uint64]

// SemanticHash returns a hash that agrees with SemanticEquals. It comes from the hashes of the children,
// so that it takes no canonical form, and hashing every part of a tree takes linear time.
func SemanticHash(e Expression) uint64 {
	// What most predicates consist of is not worth keeping.
	switch e := e.(type) {
	case *AttributeReference:
		return uint64(e.ID)
	case *Literal:
		if canonical := canonicalLiteral(e); canonical != e {
			return SemanticHash(canonical)
		}
		return product.Hash(e)
	case *IsNotNull:
		return ^SemanticHash(e.Child)
	case BinaryComparison:
		if left, right := e.Operands(); !match.Is[BinaryComparison](left) && !match.Is[BinaryComparison](right) {
			return comparisonHash(e)
		}
	}
	return hashCache.Get(e, func() uint64 {
		switch e := e.(type) {
		case *commutativeOp:
			return sumOfHashes(e.Operands)
		case KnowsCanonical:
			return product.Hash(Canonicalize(e.(Expression)))
		case RuntimeReplaceable:
			return SemanticHash(e.Replacement())
		case Commutative:
			return commutativeHash(e)
		case BinaryComparison:
			return comparisonHash(e)
		}
		return orderedHash(e)
	})
}

// comparisonHash is the same for a comparison and its mirror image.
func comparisonHash(c BinaryComparison) uint64 {
	left, right := c.Operands()
	return scatter(scatter(SemanticHash(left)) + scatter(SemanticHash(right)))
}

// commutativeHash is the sumOfHashes of a run's operands, so that neither their order nor their grouping counts.
func commutativeHash(op Expression) (sum uint64) {
	for _, child := range treenode.Children(op) {
		if continuesRun(op, child) {
			sum += SemanticHash(child)
		} else {
			sum += scatter(SemanticHash(child))
		}
	}
	return sum
}

func sumOfHashes(list []Expression) (sum uint64) {
	for _, e := range list {
		sum += scatter(SemanticHash(e))
	}
	return sum
}

// orderedHash covers the children of e and, of its own fields, those in which very many nodes over the
// same children may differ.
func orderedHash(e Expression) uint64 {
	children := treenode.Children(e)
	if len(children) == 0 {
		return product.Hash(e)
	}
	hash := product.Hash(treenode.NodeName(e))
	switch e := e.(type) {
	case *GetStructField:
		hash += uint64(e.Ordinal)
	case *Alias:
		hash += uint64(e.ID)
	}
	for _, child := range children {
		hash = scatter(hash) + SemanticHash(child)
	}
	return hash
}

// scatter keeps apart the sums of hashes such as ids, which lie close together.
func scatter(hash uint64) uint64 {
	high, low := bits.Mul64(hash^0xA0761D6478BD642F, hash^0xE7037ED1A0B428DB)
	return high ^ low
}
