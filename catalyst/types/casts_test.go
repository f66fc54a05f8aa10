package types_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/catalyst/types"
)

func arrayOf(element types.DataType) types.ArrayType { return types.ArrayType{Element: element} }

func keyedBy(key types.DataType) types.MapType { return types.MapType{Key: key, Value: types.Boolean} }

func TestKindsOfCast(t *testing.T) {
	kinds := []struct {
		name  string
		holds func(from, to types.DataType) bool
	}{
		{"cast", types.CanCast}, {"try", types.CanTryCast}, {"legacy", types.CanLegacyCast},
		{"store", types.CanStoreAssign}, {"up", types.CanUpCast}, {"null", types.CastMayGiveNull},
	}
	for _, c := range []struct {
		from, to types.DataType
		want     string
	}{
		{types.Null, stock, "[cast try legacy store up]"},
		{types.Integer, types.Long, "[cast try legacy store up]"},
		{types.Long, types.Integer, "[cast try legacy store]"},
		{types.Double, types.UserDefaultDecimal, "[cast try legacy store null]"},
		{types.Integer, types.UserDefaultDecimal, "[cast try legacy store up]"},
		{types.DecimalType{Precision: 2}, types.Byte, "[cast try legacy store up null]"},
		{types.String, types.Binary, "[cast try legacy]"},
		{types.String, types.CalendarInterval, "[cast try legacy null]"},
		{types.Integer, types.Binary, "[legacy]"},
		{types.Date, types.Boolean, "[legacy null]"},
		{types.Date, types.TimestampNTZ, "[cast try legacy store up null]"},
		{types.Timestamp, types.Long, "[cast try legacy up]"},
		{types.TimestampNTZ, types.Long, "[]"},
		{days, types.DayTimeInterval, "[cast try legacy up]"},
		{days, types.YearMonthInterval, "[]"},
		{ints, types.String, "[cast try legacy]"},
		{ints, someInts, "[cast try legacy store up]"},
		{someInts, ints, "[]"},
		{ints, stock, "[]"},
		{keyedBy(types.String), keyedBy(types.Integer), "[cast]"},
	} {
		var got []string
		for _, kind := range kinds {
			if kind.holds(c.from, c.to) {
				got = append(got, kind.name)
			}
		}
		assert.Equal(t, c.want, fmt.Sprint(got), "%s to %s", c.from, c.to)
	}
}

func TestWiderType(t *testing.T) {
	for _, c := range []struct{ a, b, want types.DataType }{
		{types.Byte, types.Long, types.Long},
		{types.Long, types.Float, types.Double},
		{types.String, types.UserDefaultDecimal, types.Double},
		{types.String, types.Binary, types.Binary},
		{types.String, types.CalendarInterval, nil},
		{types.Date, types.TimestampNTZ, types.TimestampNTZ},
		{types.Timestamp, types.TimestampNTZ, types.Timestamp},
		{days, types.DayTimeIntervalType{Start: types.Hour, End: types.Minute}, types.DayTimeIntervalType{Start: types.Day, End: types.Minute}},
		{ints, someInts, someInts},
		{ints, arrayOf(types.Long), arrayOf(types.Long)},
		{ints, arrayOf(types.String), types.ArrayType{Element: types.Long, ContainsNull: true}},
		{ints, types.String, nil},
		{keyedBy(types.Integer), keyedBy(types.Long), keyedBy(types.Long)},
		{keyedBy(types.Integer), keyedBy(types.String), nil},
		{types.Struct(types.Column("a", types.Integer)), types.Struct(types.Column("b", types.Long)), nil},
	} {
		for _, pair := range [][]types.DataType{{c.a, c.b}, {c.b, c.a}} {
			got, _ := types.WiderCommonType(pair)
			assert.Equal(t, c.want, got, pair)
		}
	}
}

func TestNestedTypes(t *testing.T) {
	deep := types.MapType{Key: fruit, Value: ints}
	assert.Equal(t, "map<struct<name:string,picked:date>,array<int>>", deep.String())
	assert.Equal(t, "MAP<STRUCT<name: STRING NOT NULL, picked: DATE>, ARRAY<INT>>", deep.SQL())
	assert.Equal(t, 28, deep.DefaultSize())
	assert.Equal(t, "MAP<STRUCT<name: STRING, picked: DATE>, ARRAY<INT>>", types.AsNullable(deep).SQL())
	assert.Equal(t, arrayOf(someInts), types.Merge(arrayOf(ints), arrayOf(someInts)))
	assert.True(t, types.Contains(deep, types.OneOf{types.AnyDecimal, types.Date}))
	assert.True(t, types.IsOrderable(arrayOf(fruit)))
	assert.False(t, types.IsOrderable(arrayOf(deep)))
	assert.False(t, types.IsOrderable(arrayOf(types.CalendarInterval)))
}

func TestAClassAcceptsItsDefault(t *testing.T) {
	for class := types.Any; class <= types.AnyStruct; class++ {
		assert.True(t, class.Accepts(class.Default()), class.String())
		assert.True(t, class.Default().Accepts(class.Default().Default()), class.String())
	}
}

func ExampleColumn() {
	column := types.Column("codes", types.ArrayType{Element: types.BoundedString{Length: 3, Padded: true}})
	fmt.Println(column.Type, column.Declared().SQL())
	// Output: array<string> ARRAY<CHAR(3)>
}
