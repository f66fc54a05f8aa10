package types

import (
	"fmt"
	"strings"

	"github.com/treekit/treekit/catalyst/internal/lists"
)

var atomicClasses = [...]string{
	Null: "Null", Boolean: "Boolean", Byte: "Byte", Short: "Short", Integer: "Integer", Long: "Long", Float: "Float", Double: "Double",
	String: "String", Date: "Date", Timestamp: "Timestamp", TimestampNTZ: "TimestampNTZ", Binary: "Binary", CalendarInterval: "CalendarInterval",
}

// ClassName writes a type as Spark's object for it prints, which some plans show: ArrayType(LongType,true).
func ClassName(t DataType) string {
	switch t := t.(type) {
	case Atomic:
		return atomicClasses[t] + "Type"
	case DecimalType:
		return fmt.Sprintf("DecimalType(%d,%d)", t.Precision, t.Scale)
	case YearMonthIntervalType:
		return fmt.Sprintf("YearMonthIntervalType(%d,%d)", t.Start, t.End)
	case DayTimeIntervalType:
		return fmt.Sprintf("DayTimeIntervalType(%d,%d)", t.Start-Day, t.End-Day)
	case ArrayType:
		return fmt.Sprintf("ArrayType(%s,%t)", ClassName(t.Element), t.ContainsNull)
	case MapType:
		return fmt.Sprintf("MapType(%s,%s,%t)", ClassName(t.Key), ClassName(t.Value), t.ValueContainsNull)
	case *StructType:
		return "StructType(" + strings.Join(lists.Map(t.Fields, StructField.ClassName), ",") + ")"
	}
	return t.String()
}

// ClassName is [ClassName] for a field.
func (f StructField) ClassName() string {
	return fmt.Sprintf("StructField(%s,%s,%t)", f.Name, ClassName(f.Type), f.Nullable)
}
