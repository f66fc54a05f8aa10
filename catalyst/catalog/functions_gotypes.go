package catalog

import (
	"reflect"
	"time"

	"github.com/treekit/treekit/catalyst/types"
)

// A goType converts between a Go type in a user's function and the SQL type that stands for it.
type goType struct {
	plain    reflect.Type // without the pointer
	nullable bool
	sql      types.DataType
	held     reflect.Type // how rows hold a value that needs no more than a Go conversion
}

func goTypes(function string, declared ...reflect.Type) ([]goType, error) {
	mapped := make([]goType, len(declared))
	for i, t := range declared {
		if mapped[i] = goTypeOf(t); mapped[i].sql == types.Null {
			return nil, badFunction(function, "no SQL type stands for %s", t)
		}
	}
	return mapped, nil
}

// goTypeOf gives the SQL type Null to a type that has none.
func goTypeOf(t reflect.Type) goType {
	g := goType{plain: t, nullable: t.Kind() == reflect.Pointer}
	if g.nullable {
		g.plain = t.Elem()
	}
	switch g.plain {
	case reflect.TypeFor[time.Time]():
		g.sql = types.Timestamp
	case reflect.TypeFor[time.Duration]():
		g.sql = types.DayTimeInterval
	case reflect.TypeFor[[]byte]():
		g.sql, g.held = types.Binary, reflect.TypeFor[string]()
	case reflect.TypeFor[types.Decimal]():
		g.sql, g.held = types.SystemDefaultDecimal, g.plain
	default:
		sample := map[reflect.Kind]any{
			reflect.Bool: false, reflect.String: "", reflect.Float32: float32(0), reflect.Float64: float64(0),
			reflect.Int8: int8(0), reflect.Int16: int16(0), reflect.Int32: int32(0), reflect.Int64: int64(0), reflect.Int: int64(0),
		}[g.plain.Kind()]
		g.sql, g.held = types.Of(sample), reflect.TypeOf(sample)
	}
	return g
}

// fromSQL returns the zero Value for a NULL that the type cannot hold.
func (g goType) fromSQL(value any, zone *time.Location) reflect.Value {
	switch {
	case value == nil && g.nullable:
		return reflect.Zero(reflect.PointerTo(g.plain))
	case value == nil:
		return reflect.Value{}
	case g.sql == types.Timestamp:
		value = types.TimeOfTimestamp(value.(int64), zone)
	case g.sql == types.DayTimeInterval:
		value = time.UnixMicro(value.(int64)).Sub(time.UnixMicro(0)) // stops at the ends of a Duration's range
	}
	converted := reflect.ValueOf(value).Convert(g.plain)
	if !g.nullable {
		return converted
	}
	pointer := reflect.New(g.plain)
	pointer.Elem().Set(converted)
	return pointer
}

func (g goType) toSQL(value reflect.Value) (any, error) {
	if value = reflect.Indirect(value); !value.IsValid() {
		return nil, nil
	}
	switch v := value.Interface().(type) {
	case time.Time:
		return types.TimestampOf(v), nil
	case time.Duration:
		return v.Microseconds(), nil
	case types.Decimal:
		return v.Fit(types.SystemDefaultDecimal)
	}
	return value.Convert(g.held).Interface(), nil
}
