package types

// CanCast reports whether CAST converts between the two types, in ANSI mode.
func CanCast(from, to DataType) bool {
	exact := func(t DataType) bool { return IsIntegral(t) || IsDecimal(t) }
	switch {
	case from == to, from == Null, to == String:
		return true
	case IsNested(from) || IsNested(to):
		return castsParts(from, to, CanCast)
	case from == String:
		return to != Null
	case IsInterval(from) || IsInterval(to):
		return exact(from) || exact(to) || sameIntervalKind(from, to)
	case IsNumeric(from):
		return IsNumeric(to) || to == Boolean || to == Timestamp
	case IsNumeric(to):
		return from == Boolean || from == Timestamp
	}
	return IsDatetime(from) && IsDatetime(to)
}

// CanTryCast is CanCast for TRY_CAST, which needs room for the NULL of each part that may fail.
func CanTryCast(from, to DataType) bool {
	return CanCast(from, to) && (!IsNested(from) || !IsNested(to) || CanLegacyCast(from, to))
}

// CanLegacyCast reports whether Spark converts between the two types outside ANSI mode.
func CanLegacyCast(from, to DataType) bool {
	if IsNested(from) && IsNested(to) {
		return partsAgree(from, to, func(x, y StructField) bool {
			return CanLegacyCast(x.Type, y.Type) && (y.Nullable || !x.Nullable && !CastMayGiveNull(x.Type, y.Type))
		})
	}
	return CanCast(from, to) || IsIntegral(from) && to == Binary || from == Boolean && to == Timestamp ||
		(from == Date || from == Timestamp) && (to == Boolean || IsNumeric(to))
}

// CanUpCast reports whether Spark holds a cast to be safe: it cannot fail or truncate.
func CanUpCast(from, to DataType) bool {
	switch {
	case from == to, from == Null, sameIntervalKind(from, to):
		return true
	case IsNested(from) || IsNested(to):
		return castsParts(from, to, CanUpCast)
	case IsDecimal(to):
		return DecimalFor(to).Holds(from)
	case IsDecimal(from) && IsIntegral(to):
		decimal := DecimalFor(from)
		return decimal.Scale == 0 && decimal.Precision < DecimalFor(to).Precision
	case IsNumeric(from) && IsNumeric(to):
		return !IsDecimal(from) && from.(Atomic) < to.(Atomic)
	case IsDatetime(from) && IsDatetime(to):
		return to != Date
	}
	return to == String || from == Timestamp && to == Long || from == Long && to == Timestamp
}

// CanStoreAssign reports whether INSERT may cast a value to the type of its column.
func CanStoreAssign(from, to DataType) bool {
	if from != Null && (IsNested(from) || IsNested(to)) {
		return castsParts(from, to, CanStoreAssign)
	}
	return from == to || from == Null || to == String ||
		IsNumeric(from) && IsNumeric(to) || IsDatetime(from) && IsDatetime(to)
}

// CastMayGiveNull reports whether a cast would give NULL for some value outside ANSI mode. Spark calls
// such a cast nullable in either mode, and the optimizer's plans depend on it.
func CastMayGiveNull(from, to DataType) bool {
	switch {
	case from == Null, from == to, to == String, to == Binary:
		return false
	case from == Date || to == Date:
		return from != Timestamp && to != Timestamp
	case from == String, IsFloating(from) && to == Timestamp:
		return true
	case IsIntegral(to):
		return IsFloating(from) || IsDecimal(from) || from == Timestamp && to != Long
	}
	decimal, ok := to.(DecimalType)
	switch {
	case !ok:
		return false
	case from == Boolean:
		return decimal.IntegerDigits() < 1
	case IsDecimal(from) && decimal.IntegerDigits() > DecimalFor(from).IntegerDigits():
		return false
	}
	return !decimal.Holds(from)
}

func sameIntervalKind(a, b DataType) bool {
	return IsInterval(a) && IsInterval(b) && AnyYearMonthInterval.Accepts(a) == AnyYearMonthInterval.Accepts(b)
}

// castsParts reports whether each part can be cast, and has room for the NULLs that it may hold.
func castsParts(from, to DataType, can func(from, to DataType) bool) bool {
	return partsAgree(from, to, func(x, y StructField) bool { return can(x.Type, y.Type) && (y.Nullable || !x.Nullable) })
}
