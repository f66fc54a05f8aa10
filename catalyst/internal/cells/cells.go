// Package cells reads and writes the single values of CSV and JSON text, and infers their types. Files
// and SQL functions share it.
package cells

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/treekit/treekit/catalyst/internal/calendar"
	"github.com/treekit/treekit/catalyst/internal/datepattern"
	"github.com/treekit/treekit/catalyst/types"
)

// ParseTime reads a date or a timestamp by a pattern.
func ParseTime(text string, pattern *datepattern.Pattern, t types.DataType, session *time.Location) (any, error) {
	reading, zone, err := pattern.Parse(text, calendar.ZoneFor(t, session))
	if t == types.Date {
		return types.DateOf(reading), err
	}
	return types.TimestampOf(types.InZone(reading, calendar.ZoneFor(t, zone))), err
}

// NumberType returns the narrowest of BIGINT, a whole DECIMAL and DOUBLE that holds a number.
func NumberType(text string) types.DataType {
	digits := strings.TrimLeft(text, "+-")
	if strings.Trim(digits, "0123456789") != "" {
		return types.Double
	}
	if _, err := strconv.ParseInt(text, 10, 64); err == nil {
		return types.Long
	}
	if precision := len(strings.TrimLeft(digits, "0")); precision <= types.MaxPrecision {
		return types.DecimalType{Precision: precision}
	}
	return types.Double
}

// MergeTypes returns the type of a column that holds values of both types. Nil is a column with none yet.
func MergeTypes(a, b types.DataType) types.DataType {
	if a == nil || b == nil || a == b {
		return cmp.Or(a, b)
	}
	if wider, ok := types.WiderTypeWithoutStringPromotion(a, b); ok {
		return wider
	}
	return types.String
}
