package expressions_test

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/treekit/treekit/catalyst/builtin/aggregates"
	"github.com/treekit/treekit/catalyst/expressions"
	"github.com/treekit/treekit/catalyst/types"
)

var smallRows = rapid.SliceOfN(rapid.SliceOfN(rapid.OneOf(rapid.Int32Range(-4, 4).AsAny(), rapid.Just[any](nil)), 2, 2), 0, 12)

// aggregateParts aggregates each part by itself and merges the buffers.
func aggregateParts(t require.TestingT, f expressions.AggregateFunction, input []*expressions.AttributeReference, parts ...[]expressions.Row) any {
	c := expressions.NewCompiler(input, expressions.Env{})
	aggregator := f.Aggregator(c)
	require.NoError(t, c.Err())
	merged, partial := make(expressions.Row, len(f.Buffer())), make(expressions.Row, len(f.Buffer()))
	aggregator.Init(merged)
	for _, part := range parts {
		aggregator.Init(partial)
		for _, row := range part {
			require.NoError(t, aggregator.Update(partial, row))
		}
		require.NoError(t, aggregator.Merge(merged, partial))
	}
	result, err := aggregator.Result(merged)
	require.NoError(t, err)
	return result
}

func TestAggregatesDoNotDependOnHowRowsAreSplit(t *testing.T) {
	input := intColumns("a", "b")
	a, b := input[0], input[1]
	decimal, double := expressions.NewCast(a, types.UserDefaultDecimal), expressions.NewCast(a, types.Double)
	for _, f := range []expressions.AggregateFunction{
		expressions.NewCount(a, b), expressions.NewMin(a), expressions.NewMax(b),
		expressions.NewSum(a), expressions.NewSum(decimal), expressions.NewAverage(a), expressions.NewAverage(decimal),
		&expressions.Sum{Child: a, Try: true}, &expressions.Sum{Child: double, Try: true}, &expressions.Average{Child: a, Try: true},
	} {
		t.Run(expressions.PrettySQL(f), rapid.MakeCheck(func(t *rapid.T) {
			rows := smallRows.Draw(t, "rows")
			cut := rapid.IntRange(0, len(rows)).Draw(t, "cut")
			whole, split := aggregateParts(t, f, input, rows), aggregateParts(t, f, input, rows[:cut], nil, rows[cut:])
			if _, inexact := whole.(float64); inexact {
				assert.InDelta(t, whole, split, 1e-9)
			} else {
				assert.Zero(t, types.Ordering(f.DataType())(whole, split), "%v and %v", whole, split)
			}
		}))
	}
}

// The frame is checked against its definition: the rows whose distance lies between the offsets.
func TestFramesHoldTheRowsBetweenTheirBounds(t *testing.T) {
	input := intColumns("key", "value")
	rapid.Check(t, func(t *rapid.T) {
		order := &expressions.SortOrder{Child: input[0], Descending: rapid.Bool().Draw(t, "desc"), NullsFirst: rapid.Bool().Draw(t, "nullsFirst")}
		rows := smallRows.Draw(t, "rows")
		slices.SortStableFunc(rows, func(a, b expressions.Row) int { return order.Ordering()(a[0], b[0]) })
		lower := rapid.IntRange(-3, 3).Draw(t, "lower")
		upper := rapid.IntRange(lower, 3).Draw(t, "upper")
		kind := rapid.SampledFrom([]expressions.FrameType{expressions.RowFrame, expressions.RangeFrame}).Draw(t, "kind")
		inFrame := func(i, j int) bool {
			distance := j - i
			if kind == expressions.RangeFrame {
				if rows[i][0] == nil || rows[j][0] == nil {
					return rows[i][0] == rows[j][0]
				}
				if distance = int(rows[j][0].(int32) - rows[i][0].(int32)); order.Descending {
					distance = -distance
				}
			}
			return lower <= distance && distance <= upper
		}

		value, c := input[1], expressions.NewCompiler(input, expressions.Env{})
		f := rapid.SampledFrom([]expressions.AggregateFunction{
			expressions.NewSum(value), expressions.NewCount(value), expressions.NewAverage(value), expressions.NewMin(value),
			aggregates.First.Of(c.Env, value, expressions.Lit(true)).(expressions.AggregateFunction),
			aggregates.Last.Of(c.Env, value).(expressions.AggregateFunction),
		}).Draw(t, "function")
		got, err := windowValues(c, rows, &expressions.WindowExpression{
			Function: expressions.NewAggregateExpression(f),
			Spec: &expressions.WindowSpecDefinition{
				OrderBy: []*expressions.SortOrder{order},
				Frame:   &expressions.WindowFrame{Type: kind, Lower: expressions.Lit(lower), Upper: expressions.Lit(upper)},
			},
		})
		require.NoError(t, err)
		for i := range rows {
			var frame []expressions.Row
			for j, row := range rows {
				if inFrame(i, j) {
					frame = append(frame, row)
				}
			}
			assert.Equal(t, aggregateParts(t, f, input, frame), got[i], "row %d", i)
		}
	})
}

func windowValues(c *expressions.Compiler, rows []expressions.Row, e *expressions.WindowExpression) ([]any, error) {
	valueAt, err := c.CompileWindow(e)(rows)
	values := make([]any, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		values[i], err = valueAt(i)
	}
	return values, err
}

func TestWindowStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	c := expressions.NewCompiler(nil, expressions.Env{Context: ctx})
	_, err := windowValues(c, []expressions.Row{{}}, &expressions.WindowExpression{
		Function: expressions.NewAggregateExpression(expressions.NewCount(expressions.Lit(1))),
		Spec:     &expressions.WindowSpecDefinition{Frame: expressions.RunningFrame(expressions.RowFrame)},
	})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestGroupingsComeInSparksOrder(t *testing.T) {
	columns := intColumns("a", "b")
	a, b := columns[0], columns[1]
	selected := func(kind expressions.GroupingKind) [][]expressions.Expression {
		return (&expressions.GroupingAnalytics{Kind: kind, Sets: [][]int{{0}, {1}}, Args: expressions.List(columns)}).Selected()
	}
	assert.Equal(t, [][]expressions.Expression{{a, b}, {a}, nil}, selected(expressions.Rollup))
	assert.Equal(t, [][]expressions.Expression{{a, b}, {a}, {b}, nil}, selected(expressions.Cube))
}
