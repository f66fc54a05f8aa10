package files

import (
	"encoding/binary"
	"encoding/json"
	"math/big"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/treekit/treekit/catalyst/types"
)

// A decoder turns a Parquet value that is not NULL into one of package types.
type decoder func(parquet.Value) any

// A parquetColumn is a top-level column of a file.
type parquetColumn struct {
	name string
	leaf int
	// sqlType and decode are nil for a column that cannot be read at all.
	sqlType types.DataType
	decode  decoder
	// unlike describes a column to which Spark gives no type that catalyst has. If it
	// has a sqlType all the same, it is read when a table declares it so.
	unlike string
}

func (c parquetColumn) holds() string {
	if c.unlike != "" {
		return c.unlike
	}
	return c.sqlType.String()
}

func (c parquetColumn) advice() string {
	if c.sqlType == nil {
		return "without it"
	}
	return "with " + c.sqlType.SQL() + " for it"
}

// decoderTo returns the column's decoder for its own type, or for one that holds all its values.
func (c parquetColumn) decoderTo(t types.DataType) (decoder, bool) {
	from, decode := c.sqlType, c.decode
	decimal, toDecimal := t.(types.DecimalType)
	switch {
	case from == nil:
		return nil, false
	case from == t, from == types.Null, from == types.Binary && t == types.String, from == types.String && t == types.Binary,
		from == types.TimestampNTZ && t == types.Timestamp:
		return decode, true
	case types.IsIntegral(from) && types.IsIntegral(t) && from.DefaultSize() < t.DefaultSize():
		return func(v parquet.Value) any {
			wider, _ := types.FromInt64(types.Int64(decode(v)), t)
			return wider
		}, true
	case t == types.Double && (from == types.Float || types.IsIntegral(from) && from != types.Long):
		return func(v parquet.Value) any { return types.Float64(decode(v)) }, true
	case toDecimal && types.IsDecimal(from) && decimal.Holds(from):
		return func(v parquet.Value) any { return decode(v).(types.Decimal).Round(decimal.Scale, types.TowardZero) }, true
	}
	return nil, false
}

func columnsOf(file *parquet.File) []parquetColumn {
	intervals := sparkIntervals(file)
	var columns []parquetColumn
	for _, node := range file.Root().Columns() {
		column := parquetColumn{unlike: "nested values"}
		if node.Leaf() && !node.Repeated() {
			column = leafColumn(node.Type())
		}
		column.name, column.leaf = node.Name(), node.Index()
		if t, ok := intervals[column.name]; ok && types.IsIntegral(column.sqlType) && t.DefaultSize() == column.sqlType.DefaultSize() {
			column.sqlType = t
		}
		columns = append(columns, column)
	}
	return columns
}

func readAs[V any](t types.DataType, decode func(parquet.Value) V) parquetColumn {
	return parquetColumn{sqlType: t, decode: func(v parquet.Value) any { return decode(v) }}
}

func leafColumn(t parquet.Type) parquetColumn {
	if t.LogicalType() == nil {
		return plainColumn(t)
	}
	switch logical := t.LogicalType().Value.(type) {
	case nil:
		return plainColumn(t)
	case *parquetformat.StringType, *parquetformat.EnumType, *parquetformat.JsonType:
		return readAs(types.String, decodeString)
	case *parquetformat.IntType:
		return integerColumn(logical)
	case *parquetformat.DecimalType:
		return decimalColumn(types.DecimalType{Precision: int(logical.Precision), Scale: int(logical.Scale)})
	case *parquetformat.DateType:
		return readAs(types.Date, parquet.Value.Int32)
	case *parquetformat.TimestampType:
		return timestampColumn(logical)
	case *parquetformat.NullType:
		return readAs(types.Null, func(parquet.Value) any { return nil })
	}
	return parquetColumn{unlike: "Parquet's " + t.String()}
}

func plainColumn(t parquet.Type) parquetColumn {
	switch t.Kind() {
	case parquet.Boolean:
		return readAs(types.Boolean, parquet.Value.Boolean)
	case parquet.Int32:
		return readAs(types.Integer, parquet.Value.Int32)
	case parquet.Int64:
		return readAs(types.Long, parquet.Value.Int64)
	case parquet.Float:
		return readAs(types.Float, parquet.Value.Float)
	case parquet.Double:
		return readAs(types.Double, parquet.Value.Double)
	case parquet.Int96:
		return readAs(types.Timestamp, decodeInt96)
	}
	return readAs(types.Binary, decodeString)
}

func decodeString(v parquet.Value) string { return string(v.ByteArray()) }

// decodeInt96 reads the timestamps that Spark writes by default: nanoseconds into a Julian day.
func decodeInt96(v parquet.Value) int64 {
	const julianDayOf1970 = 2440588
	words := v.Int96()
	nanos := int64(words[1])<<32 | int64(words[0])
	return (int64(int32(words[2]))-julianDayOf1970)*(24*time.Hour).Microseconds() + nanos/1000
}

// integerColumn gives an unsigned integer the next wider type.
func integerColumn(t *parquetformat.IntType) parquetColumn {
	bits := int(t.BitWidth)
	if !t.IsSigned {
		bits *= 2
	}
	switch {
	case bits == 8:
		return readAs(types.Byte, func(v parquet.Value) int8 { return int8(v.Int32()) })
	case bits == 16:
		return readAs(types.Short, func(v parquet.Value) int16 { return int16(v.Int32()) })
	case bits == 32:
		return readAs(types.Integer, parquet.Value.Int32)
	case t.IsSigned:
		return readAs(types.Long, parquet.Value.Int64)
	case bits == 64:
		return readAs(types.Long, func(v parquet.Value) int64 { return int64(v.Uint32()) })
	}
	return readAs(types.DecimalType{Precision: 20}, func(v parquet.Value) types.Decimal {
		return types.NewBigDecimal(new(big.Int).SetUint64(v.Uint64()), 0)
	})
}

func decimalColumn(t types.DecimalType) parquetColumn {
	if t.Precision > types.MaxPrecision {
		return parquetColumn{unlike: t.String()}
	}
	return readAs(t, func(v parquet.Value) types.Decimal {
		switch v.Kind() {
		case parquet.Int32:
			return types.NewDecimal(int64(v.Int32()), t.Scale)
		case parquet.Int64:
			return types.NewDecimal(v.Int64(), t.Scale)
		}
		// The bytes are a big-endian integer in two's complement.
		data := v.ByteArray()
		if len(data) <= 8 {
			var word [8]byte
			copy(word[:], data)
			return types.NewDecimal(int64(binary.BigEndian.Uint64(word[:]))>>(64-8*len(data)), t.Scale)
		}
		unscaled := new(big.Int).SetBytes(data)
		if data[0] >= 0x80 {
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
		}
		return types.NewBigDecimal(unscaled, t.Scale)
	})
}

func timestampColumn(t *parquetformat.TimestampType) parquetColumn {
	column := readAs(types.Timestamp, parquet.Value.Int64)
	switch t.Unit.Value.(type) {
	case *parquetformat.MilliSeconds:
		column = readAs(types.Timestamp, func(v parquet.Value) int64 { return v.Int64() * 1000 })
	case *parquetformat.NanoSeconds:
		column = readAs(types.Timestamp, func(v parquet.Value) int64 { return time.Unix(0, v.Int64()).UnixMicro() })
		column.unlike = "timestamps in nanoseconds"
	}
	if !t.IsAdjustedToUTC {
		column.sqlType = types.TimestampNTZ
	}
	return column
}

// sparkIntervals returns the interval columns of a file. Spark stores them as
// integers, and only its own note of the schema tells them apart.
func sparkIntervals(file *parquet.File) map[string]types.DataType {
	note, _ := file.Lookup("org.apache.spark.sql.parquet.row.metadata")
	var schema struct {
		Fields []struct {
			Name string
			Type any
		}
	}
	if !strings.Contains(note, `"interval `) || json.Unmarshal([]byte(note), &schema) != nil {
		return nil
	}
	byName := map[string]types.DataType{}
	for start := types.Year; start <= types.Second; start++ {
		for end := start; end <= types.Second; end++ {
			var t types.DataType = types.DayTimeIntervalType{Start: start, End: end}
			if end <= types.Month {
				t = types.YearMonthIntervalType{Start: start, End: end}
			}
			byName[t.String()] = t
		}
	}
	intervals := map[string]types.DataType{}
	for _, field := range schema.Fields {
		if name, ok := field.Type.(string); ok && byName[name] != nil {
			intervals[field.Name] = byName[name]
		}
	}
	return intervals
}
