package types

import (
	"slices"
	"strings"
)

// Detach returns an equal row that keeps no more memory alive than [Sizing] counts. In Go a substring holds
// on to all of the string that it was cut from, and so does a part of an array, so those are copied. A row
// without any comes back as it is.
func Detach(row Row) Row {
	detached := row
	for i, value := range row {
		switch value.(type) {
		case string, Row, Map:
			if &detached[0] == &row[0] {
				detached = slices.Clone(row)
			}
			detached[i] = DetachValue(value)
		}
	}
	return detached
}

// DetachValue is [Detach] for one value. The copy shares no slice with it.
func DetachValue(value any) any {
	switch v := value.(type) {
	case string:
		return strings.Clone(v)
	case Row:
		parts := make(Row, len(v))
		for i, part := range v {
			parts[i] = DetachValue(part)
		}
		return parts
	case Map:
		return Map{DetachValue(v.Keys).(Row), DetachValue(v.Values).(Row)}
	}
	return value
}
