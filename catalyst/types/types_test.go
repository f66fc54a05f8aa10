package types_test

import (
	"fmt"
	"math"
	"math/big"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/treekit/treekit/catalyst/types"
)

func ExampleParse() {
	price, _ := types.Parse(" 1.005 ", types.DecimalType{Precision: 5, Scale: 2}, nil)
	_, err := types.Parse("2024-02-30", types.Date, nil)
	fmt.Println(price)
	fmt.Println(err)
	// Output:
	// 1.01
	// [CAST_INVALID_INPUT] "2024-02-30" is not a valid date
}

func ExampleWiderType() {
	fmt.Println(types.WiderType(types.Integer, types.DecimalType{Precision: 4, Scale: 2}))
	fmt.Println(types.WiderType(types.Integer, types.String))
	// Output:
	// decimal(12,2) true
	// bigint true
}

func decimals(scale *rapid.Generator[int]) *rapid.Generator[types.Decimal] {
	return rapid.Custom(func(t *rapid.T) types.Decimal {
		digits := new(big.Int).Mul(big.NewInt(rapid.Int64().Draw(t, "a")), big.NewInt(rapid.Int64Range(1, 1e18).Draw(t, "b")))
		return types.NewBigDecimal(digits, scale.Draw(t, "scale"))
	})
}

// valuesOfEachType includes the values that are easily mistaken for one another, such as 0.0 and -0.0.
var valuesOfEachType = []struct {
	t      types.DataType
	values *rapid.Generator[any]
}{
	{types.Boolean, rapid.Bool().AsAny()},
	{types.Byte, rapid.Int8().AsAny()},
	{types.Long, rapid.Int64().AsAny()},
	{types.Float, rapid.Float32().AsAny()},
	{types.Double, rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(-1)})).AsAny()},
	{types.DecimalType{Precision: 38, Scale: 9}, decimals(rapid.Just(9)).AsAny()},
	{types.String, rapid.StringN(0, 2, -1).AsAny()},
	{types.Binary, rapid.Map(rapid.SliceOfN(rapid.Byte(), 0, 2), func(b []byte) any { return string(b) })},
	{types.TimestampNTZ, rapid.Int64().AsAny()},
	{types.CalendarInterval, rapid.Make[types.Period]().AsAny()},
	{types.Date, rapid.Int32().AsAny()},
	{types.Timestamp, rapid.Int64().AsAny()},
	{types.YearMonthInterval, rapid.Int32().AsAny()},
	{types.DayTimeInterval, rapid.Int64().AsAny()},
	{types.DayTimeIntervalType{Start: types.Minute, End: types.Second}, rapid.Int64().AsAny()},
}

func TestParseReadsWhatFormatWrites(t *testing.T) {
	zone := time.FixedZone("", -7*3600)
	for _, c := range valuesOfEachType {
		t.Run(c.t.String(), rapid.MakeCheck(func(t *rapid.T) {
			value := c.values.Draw(t, "value")
			text := types.Format(value, c.t, zone)
			read, err := types.Parse(text, c.t, zone)
			require.NoError(t, err)
			assert.Zero(t, types.Ordering(c.t)(value, read), text)
		}))
	}
}

func TestKeysAreEqualExactlyWhenValuesAre(t *testing.T) {
	for _, c := range valuesOfEachType {
		list := types.ArrayType{Element: c.t, ContainsNull: true}
		compare, key := types.Ordering(list), types.Keying(list)
		row := rapid.SliceOfN(rapid.OneOf(c.values, rapid.Just[any](nil)), 0, 2)
		t.Run(c.t.String(), rapid.MakeCheck(func(t *rapid.T) {
			a, b := row.Draw(t, "a"), row.Draw(t, "b")
			assert.Equal(t, compare(a, b), -compare(b, a))
			assert.Equal(t, compare(a, b) == 0, string(key(nil, a)) == string(key(nil, b)))
			if compare(a, b) == 0 {
				assert.Equal(t, piecesOf(a, list), piecesOf(b, list))
			}
			assert.True(t, types.Checking(list, false)(a))
		}))
	}
}

func TestDecimalArithmeticAgreesWithFractions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		numbers := decimals(rapid.IntRange(0, 38))
		a, b, scale := numbers.Draw(t, "a"), numbers.Draw(t, "b"), rapid.IntRange(0, 38).Draw(t, "scale")
		fraction := func(d types.Decimal) *big.Rat {
			r, _ := new(big.Rat).SetString(d.String())
			return r
		}
		assert.Zero(t, new(big.Rat).Sub(fraction(a), fraction(b)).Cmp(fraction(a.Sub(b))))
		assert.Zero(t, new(big.Rat).Mul(fraction(a), fraction(b)).Cmp(fraction(a.Mul(b))))
		if b.Sign() != 0 {
			// FloatString rounds half away from zero too.
			want, _ := types.ParseDecimal(new(big.Rat).Quo(fraction(a), fraction(b)).FloatString(scale))
			assert.Equal(t, want.String(), a.Quo(b, scale, types.HalfUp).String())
		}
	})
}

func TestRoundingFarBelowTheLastDigit(t *testing.T) {
	tiny := types.NewDecimal(-1, 5)
	assert.Equal(t, "-1", tiny.Round(0, types.Floor).String())
	assert.Equal(t, "0", tiny.Round(0, types.Ceiling).String(), "zero has no sign")
	assert.Equal(t, "1300", types.NewDecimal(1250, 0).Round(-2, types.HalfUp).String())
}

func TestClocksThatSkipAndRepeat(t *testing.T) {
	paris, ok := types.ParseZone("Europe/Paris")
	require.True(t, ok)
	for wall, utc := range map[string]string{
		"2024-03-31 02:30:00": "2024-03-31 01:30:00", // skipped, so it becomes 03:30
		"2024-03-31 03:30:00": "2024-03-31 01:30:00",
		"2024-10-27 02:30:00": "2024-10-27 00:30:00", // shown twice, so it is the earlier
		"2024-10-27 03:30:00": "2024-10-27 02:30:00",
	} {
		instant, err := types.Parse(wall, types.Timestamp, paris)
		require.NoError(t, err)
		assert.Equal(t, utc, types.Format(instant, types.Timestamp, time.UTC), wall)
	}
}

func TestStructsCompareByContent(t *testing.T) {
	field := func(name string, t types.DataType) types.DataType {
		return types.Struct(types.StructField{Name: name, Type: t})
	}
	assert.True(t, types.Equal(field("a", types.Long), field("a", types.Long)))
	assert.False(t, types.Equal(field("a", types.Long), field("b", types.Long)))
	assert.False(t, types.SameType(field("a", types.Long), field("b", types.Long)))
	assert.True(t, types.SameType(field("a", types.Long), field("A", types.Long)))
	assert.True(t, types.SameShape(field("a", types.Long), field("b", types.Long)))
	wider, ok := types.WiderType(field("a", types.Integer), field("a", types.Float))
	require.True(t, ok)
	assert.Equal(t, "struct<a:double>", wider.String())
	assert.Equal(t, "t.`1st`.`a``b`", types.QuoteParts([]string{"t", "1st", "a`b"}))
}
