package types

import "strings"

// TightestCommonType returns the narrowest type that holds the values of both a and b, without
// changing a decimal's digits or reading a string.
func TightestCommonType(a, b DataType) (DataType, bool) {
	if Equal(a, b) {
		return a, true
	}
	if t, ok := tightest(a, b); ok {
		return t, true
	}
	if t, ok := tightest(b, a); ok {
		return t, true
	}
	return commonNested(a, b, TightestCommonType)
}

// tightest need only know each pair of types in one order.
func tightest(a, b DataType) (DataType, bool) {
	if a == Null {
		return b, true
	}
	switch b := b.(type) {
	case DecimalType:
		return b, IsIntegral(a) && b.Holds(a)
	case YearMonthIntervalType:
		a, ok := a.(YearMonthIntervalType)
		return YearMonthIntervalType{min(a.Start, b.Start), max(a.End, b.End)}, ok
	case DayTimeIntervalType:
		a, ok := a.(DayTimeIntervalType)
		return DayTimeIntervalType{min(a.Start, b.Start), max(a.End, b.End)}, ok
	case Atomic:
		switch {
		case IsIntegral(a) && IsIntegral(b):
			return max(a.(Atomic), b), true
		case IsFloating(b) && (IsIntegral(a) || IsFloating(a)):
			// A float has too few digits for an integer, so the pair meets at double.
			return Double, true
		}
	}
	return b, IsDatetime(a) && b == Timestamp || a == Date && b == TimestampNTZ
}

// WiderTypeWithoutStringPromotion is TightestCommonType, and also widens decimals.
func WiderTypeWithoutStringPromotion(a, b DataType) (DataType, bool) {
	if t, ok := TightestCommonType(a, b); ok {
		return t, true
	}
	switch {
	case !IsNumeric(a) || !IsNumeric(b):
		return commonNested(a, b, WiderTypeWithoutStringPromotion)
	case IsFloating(a) || IsFloating(b):
		return Double, true
	}
	return WiderDecimal(DecimalFor(a), DecimalFor(b)), true
}

// WiderDecimal returns the type that holds both. Past 38 digits it gives up the fraction.
func WiderDecimal(a, b DecimalType) DecimalType {
	whole := max(a.IntegerDigits(), b.IntegerDigits())
	scale := min(max(a.Scale, b.Scale), MaxPrecision-whole)
	return DecimalType{whole + scale, scale}
}

// WiderType returns the type to which a and b are cast where they meet, as in a UNION or a CASE.
func WiderType(a, b DataType) (DataType, bool) {
	if t, ok := WiderTypeWithoutStringPromotion(a, b); ok {
		return t, true
	}
	switch {
	case a == String:
		return promoteString(b)
	case b == String:
		return promoteString(a)
	}
	return commonNested(a, b, WiderType)
}

// promoteString returns the type as which a string is read when it meets a value of the other type.
func promoteString(other DataType) (DataType, bool) {
	switch {
	case IsIntegral(other):
		return Long, true
	case IsNumeric(other):
		return Double, true
	case other == Null:
		return String, true
	}
	return other, IsAtomic(other) && !IsInterval(other)
}

// WiderCommonType folds WiderType over a list, from the left.
func WiderCommonType(list []DataType) (DataType, bool) { return CommonType(list, WiderType) }

// CommonType folds one of this package's widening functions over a list, from the left.
func CommonType(list []DataType, widen func(a, b DataType) (DataType, bool)) (DataType, bool) {
	var common DataType = Null
	for _, t := range list {
		var ok bool
		if common, ok = widen(common, t); !ok {
			return nil, false
		}
	}
	return common, true
}

// commonNested widens two nested types part by part. Fields must agree in name, and the keys of a map
// must not become NULL on the way.
func commonNested(a, b DataType, widen func(a, b DataType) (DataType, bool)) (DataType, bool) {
	var parts []StructField
	ok := partsAgree(a, b, func(x, y StructField) bool {
		t, ok := widen(x.Type, y.Type)
		if !ok || !strings.EqualFold(x.Name, y.Name) {
			return false
		}
		nullable := x.Nullable || y.Nullable || CastMayGiveNull(x.Type, t) || CastMayGiveNull(y.Type, t)
		parts = append(parts, StructField{Name: x.Name, Type: t, Nullable: nullable})
		return true
	})
	if !ok || AnyMap.Accepts(a) && parts[0].Nullable {
		return nil, false
	}
	return WithParts(a, parts), true
}
