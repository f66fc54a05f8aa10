package connector_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/treekit/treekit/catalyst/connector"
	ex "github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/types"
)

func TestTranslateFilter(t *testing.T) {
	a, ok := ex.NewAttribute("a", types.Integer, true), ex.NewAttribute("is ok", types.Boolean, true)
	equals := func(value any, t types.DataType) ex.Expression {
		return ex.NewEqualTo(ex.NewAttribute("c", t, true), &ex.Literal{Value: value, Type: t, Zone: time.UTC})
	}
	for want, predicate := range map[string]ex.Expression{
		"GreaterThan(a,3)":                         ex.NewLessThan(ex.Lit(3), a),
		"Or(Not(EqualTo(`is ok`,true)),IsNull(a))": ex.NewOr(ex.NewNot(ok), ex.NewIsNull(a)),
		"In(a, [10,9,null])":                       &ex.In{Value: a, List: []ex.Expression{ex.Lit(9), ex.Null(types.Integer), ex.Lit(10)}},
		"EqualTo(c,1970-01-01 00:00:01.0)":         equals(int64(1e6), types.Timestamp),
		"EqualTo(c,P1Y2M)":                         equals(int32(14), types.YearMonthIntervalType{Start: types.Year, End: types.Month}),
		"EqualTo(c,PT-25H-1.5S)":                   equals(int64(-90001.5e6), types.DayTimeIntervalType{Start: types.Day, End: types.Second}),
	} {
		if filter, translated := connector.TranslateFilter(predicate); assert.True(t, translated, want) {
			assert.Equal(t, want, filter.String())
		}
	}

	computed := ex.NewEqualTo(ex.NewAdd(a, ex.Lit(1)), ex.Lit(2))
	for _, predicate := range []ex.Expression{
		computed,
		ex.NewEqualTo(a, a),
		ex.NewNot(ex.NewAnd(ok, computed)), // Half of an AND would be wrong under the NOT.
		&ex.In{Value: a, List: []ex.Expression{ex.Lit(1), a}},
	} {
		_, translated := connector.TranslateFilter(predicate)
		assert.False(t, translated, ex.String(predicate))
	}
}
