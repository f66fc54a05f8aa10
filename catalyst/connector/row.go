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
	for i, value := range row {
		switch field := &schema.Fields[i]; {
		case types.Checking(field.Type, field.Nullable)(value):
		case value == nil:
			return fmt.Errorf("the column %s is not Nullable, and cannot hold nil", types.Quote(field.Name))
		default:
			return fmt.Errorf("the %s column %s cannot hold the %T %[3]v", field.Type.SQL(), types.Quote(field.Name), value)
		}
	}
	return nil
}
