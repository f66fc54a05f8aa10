package connector

import (
	"fmt"

	"github.com/treekit/treekit/catalyst/types"
)

// CheckRow says why a row does not fit a schema, or returns nil. Each value must have
// the Go type that package types gives its column, and be nil only if the column is nullable.
func CheckRow(row types.Row, schema *types.StructType) error {
	if len(row) != len(schema.Fields) {
		return fmt.Errorf("it has %d values for %d columns", len(row), len(schema.Fields))
	}
	for i, field := range schema.Fields {
		switch value := row[i]; {
		case fits(value, field):
		case value == nil:
			return fmt.Errorf("the column %s is not Nullable, and cannot hold nil", types.Quote(field.Name))
		default:
			return fmt.Errorf("the %s column %s cannot hold the %T %[3]v", field.Type.SQL(), types.Quote(field.Name), value)
		}
	}
	return nil
}

func fits(value any, field types.StructField) bool {
	if value == nil {
		return field.Nullable
	}
	held := field.Type
	switch t := held.(type) {
	case types.DecimalType:
		d, ok := types.Of(value).(types.DecimalType)
		return ok && d.Scale == t.Scale && d.Precision <= t.Precision
	case *types.StructType, types.ArrayType:
		_, ok := value.(types.Row)
		return ok
	case types.YearMonthIntervalType:
		held = types.Integer
	case types.DayTimeIntervalType:
		held = types.Long
	}
	switch held {
	case types.Date:
		held = types.Integer
	case types.Timestamp:
		held = types.Long
	}
	return held != types.Null && types.Of(value) == held
}
