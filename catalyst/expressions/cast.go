package expressions

import (
	"slices"

	"github.com/treekit/treekit/catalyst/types"
)

// Cast converts a value to another type. A value that has no counterpart there is an error, or with
// Try a NULL.
type Cast struct {
	Strict
	Child Expression
	To    types.DataType `tree:"-"`
	Try   bool
	// Explicit says that the query wrote the cast, so that it shows in the name of a column.
	Explicit bool `product:"-"`
}

// NewCast returns the implicit cast of child to a type.
func NewCast(child Expression, to types.DataType) *Cast { return &Cast{Child: child, To: to} }

// CastIfNeeded returns e if it has the type already, and else its cast.
func CastIfNeeded(e Expression, to types.DataType) Expression {
	if types.SameType(e.DataType(), to) {
		return e
	}
	return NewCast(e, to)
}

// DataType returns To.
func (e *Cast) DataType() types.DataType { return e.To }

// CheckInputs demands CanCast.
func (e *Cast) CheckInputs() *Mismatch {
	from, subclass := e.Child.DataType(), "CAST_WITHOUT_SUGGESTION"
	switch {
	case CanCast(from, e.To):
		return nil
	case from == types.Date && types.IsNumeric(e.To), types.IsNumeric(from) && e.To == types.Date:
		subclass = "CAST_WITH_FUNC_SUGGESTION"
	case e.Try:
	case types.IsDatetime(from) && e.To == types.Boolean, from == types.Boolean && e.To == types.Timestamp:
		subclass = "CAST_WITH_CONF_SUGGESTION"
	}
	return Mismatchf(subclass, "%s cannot be cast to %s", from, e.To)
}

// Nullable reports whether the child is, or some value has no counterpart.
func (e *Cast) Nullable() bool {
	from := e.Child.DataType()
	if e.Try {
		return Nullable(e.Child) || !CanUpCast(from, e.To) || types.IsDecimal(from) && types.IsIntegral(e.To)
	}
	return Nullable(e.Child) || mayLoseValue(from, e.To)
}

// mayLoseValue reports whether a cast would give NULL for some value outside ANSI mode. Spark calls
// such a cast nullable in either mode, and the optimizer's plans depend on it.
func mayLoseValue(from, to types.DataType) bool {
	switch {
	case from == types.Null, from == to, to == types.String, types.IsDatetime(from) && types.IsDatetime(to):
		return false
	case from == types.String, types.IsFloating(from) && to == types.Timestamp:
		return true
	case types.IsIntegral(to):
		return types.IsFloating(from) || types.IsDecimal(from) || from == types.Timestamp && to != types.Long
	}
	decimal, ok := to.(types.DecimalType)
	switch {
	case !ok:
		return false
	case from == types.Boolean:
		return decimal.IntegerDigits() < 1
	case types.IsDecimal(from) && decimal.IntegerDigits() > types.DecimalFor(from).IntegerDigits():
		return false
	}
	return !decimal.Holds(from)
}

// Compile picks the conversion for the two types.
func (e *Cast) Compile(c *Compiler) Evaluator {
	convert := converter(e.Child.DataType(), e.To, c.Zone)
	if !e.Try {
		return TryLift1(c, e.Child, convert)
	}
	return Lift1(c, e.Child, func(v any) any {
		if result, err := convert(v); err == nil {
			return result
		}
		return nil
	})
}

// Print writes cast(a as int) or CAST(a AS INT).
func (e *Cast) Print(p *Printer) {
	switch {
	case p.IsPlan() && e.Try:
		p.Printf("try_cast(%v as %v)", e.Child, e.To)
	case p.IsPlan():
		p.Printf("cast(%v as %v)", e.Child, e.To)
	case e.Try:
		p.Printf("TRY_CAST(%v AS %v)", e.Child, e.To.SQL())
	case p.Style == PrettyStyle && !e.Explicit:
		p.Print(e.Child)
	default:
		p.Printf("CAST(%v AS %v)", e.Child, e.To.SQL())
	}
}

// CanCast reports whether CAST converts between the two types, in ANSI mode.
func CanCast(from, to types.DataType) bool {
	exact := func(t types.DataType) bool { return types.IsIntegral(t) || types.IsDecimal(t) }
	switch {
	case from == to, from == types.Null, to == types.String:
		return true
	case types.IsNested(from) || types.IsNested(to):
		return castsNested(from, to, CanCast)
	case from == types.String:
		return to != types.Null
	case types.IsInterval(from) || types.IsInterval(to):
		return exact(from) || exact(to) || sameIntervalKind(from, to)
	case types.IsNumeric(from):
		return types.IsNumeric(to) || to == types.Boolean || to == types.Timestamp
	case types.IsNumeric(to):
		return from == types.Boolean || from == types.Timestamp
	}
	return types.IsDatetime(from) && types.IsDatetime(to)
}

// CanUpCast reports whether Spark holds a cast to be safe: it cannot fail or truncate.
func CanUpCast(from, to types.DataType) bool {
	switch {
	case from == to, from == types.Null, sameIntervalKind(from, to):
		return true
	case types.IsNested(from) || types.IsNested(to):
		return castsNested(from, to, CanUpCast)
	case types.IsDecimal(to):
		return types.DecimalFor(to).Holds(from)
	case types.IsDecimal(from) && types.IsIntegral(to):
		decimal := types.DecimalFor(from)
		return decimal.Scale == 0 && decimal.Precision < types.DecimalFor(to).Precision
	case types.IsNumeric(from) && types.IsNumeric(to):
		return !types.IsDecimal(from) && from.(types.Atomic) < to.(types.Atomic)
	}
	return to == types.String || from == types.Timestamp && to == types.Long ||
		to == types.Timestamp && (from == types.Date || from == types.Long)
}

// CanStoreAssign reports whether INSERT may cast a value to the type of its column.
func CanStoreAssign(from, to types.DataType) bool {
	if from != types.Null && (types.IsNested(from) || types.IsNested(to)) {
		return castsNested(from, to, CanStoreAssign)
	}
	return from == to || from == types.Null || to == types.String || sameIntervalKind(from, to) ||
		types.IsNumeric(from) && types.IsNumeric(to) || types.IsDatetime(from) && types.IsDatetime(to)
}

func sameIntervalKind(a, b types.DataType) bool {
	return types.IsInterval(a) && types.IsInterval(b) &&
		types.AnyYearMonthInterval.Accepts(a) == types.AnyYearMonthInterval.Accepts(b)
}

func castsNested(from, to types.DataType, can func(from, to types.DataType) bool) bool {
	switch from := from.(type) {
	case types.ArrayType:
		to, ok := to.(types.ArrayType)
		return ok && can(from.Element, to.Element)
	case *types.StructType:
		to, ok := to.(*types.StructType)
		return ok && slices.EqualFunc(from.Fields, to.Fields, func(a, b types.StructField) bool { return can(a.Type, b.Type) })
	}
	return false
}
