package expressions_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/sqlerr"
	"github.com/treekit/treekit/catalyst/types"
)

func tryAdd(left, right expressions.Expression) *expressions.Add {
	add := expressions.NewAdd(left, right)
	add.Try = true
	return add
}

func TestTryHidesOnlyTheOperatorsOwnFailure(t *testing.T) {
	largest, one := expressions.Lit(math.MaxInt32), expressions.Lit(1)
	value, err := expressions.Eval(tryAdd(largest, one), expressions.Env{})
	require.NoError(t, err)
	assert.Nil(t, value)
	assert.True(t, expressions.Nullable(tryAdd(largest, one)))

	_, err = expressions.Eval(tryAdd(expressions.NewAdd(largest, one), one), expressions.Env{})
	assert.Equal(t, "ARITHMETIC_OVERFLOW", sqlerr.ClassOf(err))
}

func TestTryIsNoPartOfASum(t *testing.T) {
	n, one, two := expressions.NewAttribute("n", types.Integer, false), expressions.Lit(1), expressions.Lit(2)
	assert.False(t, expressions.SemanticEquals(tryAdd(n, one), expressions.NewAdd(n, one)))
	assert.False(t, expressions.SemanticEquals(expressions.NewAdd(tryAdd(n, one), two), expressions.NewAdd(tryAdd(n, two), one)))
}

func TestCalendarIntervalsAddPartByPart(t *testing.T) {
	period := func(p types.Period) expressions.Expression { return expressions.NewLiteral(p, types.CalendarInterval) }
	month, days := period(types.Period{Months: 1}), period(types.Period{Days: 40, Micros: 5})
	value, err := expressions.Eval(expressions.NewAdd(month, expressions.NewUnaryMinus(days)), expressions.Env{})
	require.NoError(t, err)
	assert.Equal(t, types.Period{Months: 1, Days: -40, Micros: -5}, value)

	_, err = expressions.Eval(expressions.NewSubtract(month, period(types.Period{Months: math.MinInt32})), expressions.Env{})
	assert.Equal(t, "ARITHMETIC_OVERFLOW", sqlerr.ClassOf(err))
}
