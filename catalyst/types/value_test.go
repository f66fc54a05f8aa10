package types_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

var (
	ints     = types.ArrayType{Element: types.Integer}
	someInts = types.ArrayType{Element: types.Integer, ContainsNull: true}
	stock    = types.MapType{Key: types.String, Value: types.Integer, ValueContainsNull: true}
	fruit    = types.Struct(types.StructField{Name: "name", Type: types.String}, types.Column("picked", types.Date))
	days     = types.DayTimeIntervalType{Start: types.Day, End: types.Day}
)

func ExampleFormatResult() {
	value := types.Map{Keys: types.Row{"plum", "fig"}, Values: types.Row{int32(5), nil}}
	fmt.Println(types.Format(value, stock, nil))
	fmt.Println(types.FormatResult(value, stock, nil))
	// Output:
	// {plum -> 5, fig -> null}
	// {"fig":null,"plum":5}
}

func TestValuesPrintForCastsAndForResults(t *testing.T) {
	for _, c := range []struct {
		value        any
		t            types.DataType
		cast, result string
	}{
		{nil, types.String, "null", "NULL"},
		{int32(-3), types.YearMonthInterval, "INTERVAL '-0-3' YEAR TO MONTH", "-0-3"},
		{int64(-1_500_000), types.DayTimeInterval, "INTERVAL '-0 00:00:01.5' DAY TO SECOND", "-0 00:00:01.500000000"},
		{int64(1.5 * types.MicrosPerDay), days, "INTERVAL '1' DAY", "1 00:00:00.000000000"},
		{types.Period{}, types.CalendarInterval, "0 seconds", "0 seconds"},
		{types.Period{Months: 14, Micros: -60_500_000}, types.CalendarInterval, "1 years 2 months -1 minutes -0.5 seconds", "1 years 2 months -1 minutes -0.5 seconds"},
		{int64(0), types.Timestamp, "1970-01-01 02:00:00", "1970-01-01 02:00:00"},
		{int64(0), types.TimestampNTZ, "1970-01-01 00:00:00", "1970-01-01 00:00:00"},
		{"\xffA", types.Binary, "\xffA", "\ufffdA"},
		{types.Row{"A"}, types.ArrayType{Element: types.Binary}, "[A]", "[A]"},
		{types.Row{int32(1), nil}, someInts, "[1, null]", "[1,null]"},
		{types.Row{"fig", int32(1)}, fruit, "{fig, 1970-01-02}", `{"name":"fig","picked":1970-01-02}`},
	} {
		zone := time.FixedZone("", 2*3600)
		assert.Equal(t, c.cast, types.Formatting(c.t, zone)(c.value))
		assert.Equal(t, c.result, types.FormatResult(c.value, c.t, zone))
	}
}

func TestParseReadsLooseForms(t *testing.T) {
	for _, c := range []struct {
		text string
		t    types.DataType
		want string
	}{
		{" Yes ", types.Boolean, "true"},
		{"1.5f", types.Double, "1.5"},
		{"2024-3-5T01:02:03+02:00", types.Timestamp, "2024-03-04 23:02:03"},
		{"2024-3-5T01:02:03+02:00", types.TimestampNTZ, "2024-03-05 01:02:03"},
		{"01:02:03", types.TimestampNTZ, "CAST_INVALID_INPUT"},
		{"2024-03-05 24:00", types.Timestamp, "CAST_INVALID_INPUT"},
		{"128", types.Byte, "CAST_INVALID_INPUT"},
		{"Interval 1 year - 2 weeks 1.5 seconds", types.CalendarInterval, "1 years -14 days 1.5 seconds"},
		{"1.5 days", types.CalendarInterval, "null"},
		{"2147483648 months", types.CalendarInterval, "null"},
		{"1-12", types.YearMonthInterval, "INVALID_INTERVAL_FORMAT.INTERVAL_PARSING"},
		{"a week", days, "INVALID_INTERVAL_FORMAT.UNMATCHED_FORMAT_STRING_WITH_NOTICE"},
	} {
		value, err := types.Parse(c.text, c.t, time.UTC)
		if err != nil {
			assert.Equal(t, c.want, sqlerr.ClassOf(err), c.text)
		} else {
			assert.Equal(t, c.want, types.Format(value, c.t, time.UTC), c.text)
		}
	}
}

func TestCheckingLooksInside(t *testing.T) {
	for _, c := range []struct {
		why   string
		t     types.DataType
		value any
	}{
		{"NULL", types.Integer, nil},
		{"another Go type", types.Integer, 1},
		{"a void has no value", types.Null, false},
		{"another scale", types.DecimalType{Precision: 5, Scale: 2}, types.NewDecimal(1, 1)},
		{"too many digits", types.DecimalType{Precision: 1}, types.NewDecimal(10, 0)},
		{"a NULL element", ints, types.Row{nil}},
		{"a missing field", fruit, types.Row{"fig"}},
		{"a NULL key", stock, types.Map{Keys: types.Row{nil}, Values: types.Row{nil}}},
		{"a key without a value", stock, types.Map{Keys: types.Row{"fig"}}},
	} {
		assert.False(t, types.Checking(c.t, false)(c.value), c.why)
		assert.True(t, types.Checking(c.t, true)(types.Zero(c.t)), c.why)
	}
}

func TestOrderOfSpecialValues(t *testing.T) {
	for dataType, ascending := range map[types.DataType]types.Row{
		types.Double: {nil, math.Inf(-1), 0.0, math.Inf(1), math.NaN()},
		types.Binary: {"", "\x01", "\x01\x00", "\xff"},
		someInts:     {types.Row{}, types.Row{nil}, types.Row{int32(1)}, types.Row{int32(1), nil}, types.Row{int32(2)}},
		stock:        {types.Map{}, types.Map{Keys: types.Row{"a"}, Values: types.Row{nil}}, types.Map{Keys: types.Row{"a"}, Values: types.Row{int32(0)}}},
	} {
		for i, value := range ascending[1:] {
			assert.Negative(t, types.Ordering(dataType)(ascending[i], value), "%s: %v", dataType, value)
			assert.NotEqual(t, types.Keying(dataType)(nil, ascending[i]), types.Keying(dataType)(nil, value))
		}
	}
}

// pieces is a types.Hasher that keeps what it is fed.
type pieces []any

func (p *pieces) Int(v uint32)      { *p = append(*p, v) }
func (p *pieces) Long(v uint64)     { *p = append(*p, v) }
func (p *pieces) Bytes(data []byte) { *p = append(*p, string(data)) }

func piecesOf(value any, t types.DataType) (fed pieces) {
	types.Hashing(t)(&fed, value)
	return fed
}

func TestAMapIsHashedAndSizedByItsEntries(t *testing.T) {
	value := types.Map{Keys: types.Row{"fig", "plum"}, Values: types.Row{int32(3), nil}}
	assert.Equal(t, pieces{"fig", uint32(3), "plum"}, piecesOf(value, stock))
	longer := types.Map{Keys: types.Row{"figtree", "plum"}, Values: value.Values}
	assert.Equal(t, types.Sizing(stock)(value)+4, types.Sizing(stock)(longer))
}

func TestNamedTimes(t *testing.T) {
	zone := time.FixedZone("", 5*3600)
	for dataType, clock := range map[types.DataType]string{types.Date: "", types.Timestamp: " 00:00:00", types.TimestampNTZ: " 00:00:00"} {
		value, ok := types.TimeNamed(" Tomorrow", dataType, zone)
		assert.True(t, ok)
		assert.Regexp(t, `^\d{4}-\d\d-\d\d`+clock+"$", types.Format(value, dataType, zone))
	}
	_, ok := types.TimeNamed("soon", types.Date, zone)
	assert.False(t, ok)
}
