package expressions

import (
	"fmt"
	"strings"

	"github.com/treekit/treekit/catalyst/internal/lists"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode"
)

// ExpectsInputTypes is a node that declares a type for each child. The analyzer casts a child to its
// declared type where an implicit cast exists. Children past the end of the list may have any type.
type ExpectsInputTypes interface {
	Expression
	InputTypes() []types.Expected
}

// ExactInputTypes is a node that may forbid implicit casts of its children, except for an untyped NULL.
type ExactInputTypes interface {
	ExpectsInputTypes
	NoImplicitCasts() bool
}

// BinaryOperator is an infix operator whose two operands must have one type.
type BinaryOperator interface {
	Expression
	Operands() (left, right Expression)
	// OperandType is what the operands' shared type must be.
	OperandType() types.Expected
	// Symbol is the operator as SQL writes it.
	Symbol() string
}

// Mismatch says why a node does not take its children's types. The analyzer meets many that a cast
// then mends, so it is cheaper than an error and does not print the expression.
type Mismatch struct {
	// Subclass follows DATATYPE_MISMATCH in the error class.
	Subclass string
	Detail   string
}

// Mismatchf returns a Mismatch with a formatted detail.
func Mismatchf(subclass, format string, args ...any) *Mismatch {
	return &Mismatch{Subclass: subclass, Detail: fmt.Sprintf(format, args...)}
}

// CheckInputTypes returns a DATATYPE_MISMATCH error if e does not take the types of its children,
// which must be resolved.
func CheckInputTypes(e Expression) error {
	m := inputMismatch(e, treenode.Children(e))
	if m == nil {
		return nil
	}
	return sqlerr.At(e, "DATATYPE_MISMATCH."+m.Subclass, "cannot resolve %s: %s", Quoted(e), m.Detail)
}

func inputMismatch(e Expression, children []Expression) *Mismatch {
	switch e := e.(type) {
	case BinaryOperator:
		if m := operandMismatch(e); m != nil {
			return m
		}
	case ExpectsInputTypes:
		for i, want := range e.InputTypes() {
			if i < len(children) && !want.Accepts(children[i].DataType()) {
				return UnexpectedInput(i, want, children[i])
			}
		}
	}
	if own, ok := e.(ChecksInputs); ok {
		return own.CheckInputs()
	}
	return nil
}

func operandMismatch(op BinaryOperator) *Mismatch {
	l, r := op.Operands()
	left, right := l.DataType(), r.DataType()
	// Decimal arithmetic derives its result type from two operands of any precision and scale.
	_, arithmetic := op.(BinaryArithmetic)
	if arithmetic && types.IsDecimal(left) && types.IsDecimal(right) {
		return nil
	}
	if !types.SameShape(left, right) {
		return Mismatchf("BINARY_OP_DIFF_TYPES", "the operands have different types, %s and %s", left, right)
	}
	if want := op.OperandType(); !want.Accepts(left) {
		return Mismatchf("BINARY_OP_WRONG_TYPE", "%s takes %s, not %s", op.Symbol(), want, left)
	}
	return nil
}

// UnexpectedInput is the Mismatch of an argument, counted from 0, that has the wrong type.
func UnexpectedInput(index int, want types.Expected, got Expression) *Mismatch {
	return Mismatchf("UNEXPECTED_INPUT_TYPE", "argument %d must be %s, not %s", index+1, want, got.DataType())
}

// CheckSameType demands that the expressions have one type.
func CheckSameType(list ...Expression) *Mismatch { return checkAlike(list, types.SameType) }

// MergedType returns the type of expressions that pass CheckSameType: the first one's, with NULL nested
// wherever any of them may have it.
func MergedType(list ...Expression) types.DataType {
	return mergeTypes(list[0].DataType(), list[1:])
}

func mergeTypes(t types.DataType, others []Expression) types.DataType {
	for i := 0; i < len(others) && types.IsNested(t); i++ {
		t = types.Merge(t, others[i].DataType())
	}
	return t
}

func checkAlike(list []Expression, alike func(a, b types.DataType) bool) *Mismatch {
	if all(list, func(e Expression) bool { return alike(e.DataType(), list[0].DataType()) }) {
		return nil
	}
	names := lists.Map(list, func(e Expression) string { return e.DataType().String() })
	return Mismatchf("DATA_DIFF_TYPES", "the values must have one type, but are %s", strings.Join(names, ", "))
}

// CheckFoldable demands that the named argument is a constant.
func CheckFoldable(name string, arg Expression) *Mismatch {
	if Foldable(arg) {
		return nil
	}
	return Mismatchf("NON_FOLDABLE_INPUT", "the %s must be a constant", name)
}
