package connector

import (
	"fmt"

	"github.com/treekit/treekit/catalyst/types"
	"github.com/treekit/treekit/treenode/match"
)

// CheckRow says why a row does not fit a schema, or returns nil. Each value must have
// the Go type that package types gives its column, and be nil only if the column is nullable.
func CheckRow(row types.Row, schema *types.StructType) error {
	if len(row) != len(schema.Fields) {
		return fmt.Errorf("it has %d values for %d columns", len(row), len(schema.Fields))
	}
	for i, value := range row {
		switch field := &schema.Fields[i]; {
		case fits(value, field):
		case value == nil:
			return fmt.Errorf("the column %s is not Nullable, and cannot hold nil", types.Quote(field.Name))
		default:
			return fmt.Errorf("the %s column %s cannot hold the %T %[3]v", field.Type.SQL(), types.Quote(field.Name), value)
		}
	}
	return nil
}

func fits(value any, field *types.StructField) bool {
	if value == nil {
		return field.Nullable
	}
	switch t := field.Type.(type) {
	case types.DecimalType:
		d, ok := value.(types.Decimal)
		return ok && d.Scale() == t.Scale && d.Precision() <= t.Precision
	case *types.StructType, types.ArrayType:
		return match.Is[types.Row](value)
	case types.YearMonthIntervalType:
		return match.Is[int32](value)
	case types.DayTimeIntervalType:
		return match.Is[int64](value)
	case types.Atomic:
		held := t
		switch t {
		case types.Date:
			held = types.Integer
		case types.Timestamp:
			held = types.Long
		}
		return held != types.Null && types.Of(value) == held
	}
	return false
}
